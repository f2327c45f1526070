import numpy as np
import pytest
from helpers import analyse, codes, normal_groups


def test_data_that_meets_the_assumptions_raises_no_concern():
    for size in (60, 20_000):
        results = analyse(normal_groups([size, size], 4))
        assert set(results.table("assumptions")["Verdict"]) == {"No concern"}
        assert [code for code in codes(results) if code != "not-validated"] == []


@pytest.mark.parametrize(
    ("place", "spoil"),
    [
        (0, lambda d: d.iloc[:215]),
        (1, lambda d: d.assign(x1=d.x1.round().clip(-1, 2))),
        (2, lambda d: d.assign(x2=d.x1 + d.x2 / 30)),
        (3, lambda d: d.iloc[196:204]),
        (4, lambda d: d.assign(x1=d.x1 + 30 * (d.index % 25 == 0))),
        (5, lambda d: d.mul(1 + d.g, axis=0)),
        (6, lambda d: d.assign(x1=np.exp(d.x1))),
    ],
)
def test_each_assumption_notices_its_own_failure(place, spoil):
    table = analyse(spoil(normal_groups([200, 200], 4))).table("assumptions")
    assert table["Verdict"].iloc[place] == ("Doubtful" if place == 1 else "Not met")
    assert "'" in table["Remedy"].iloc[place]


def test_a_tiny_departure_in_a_huge_sample_is_no_concern():
    data = normal_groups([30_000, 30_000], 3)
    results = analyse(data.assign(x1=data.x1 * (1 + 0.1 * data.g)))
    assert results.table("box_m").iloc[-1, 0] < 1e-6
    assert results.table("assumptions")["Verdict"].iloc[5] == "No concern"
