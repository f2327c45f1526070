import pandas as pd
import pytest
from helpers import SAMPLES, WDBC
from sklearn.datasets import load_iris

import lda_report


@pytest.fixture(scope="session")
def paper():
    return lda_report.analyse(WDBC, SAMPLES / "wdbc_paper.yaml")


@pytest.fixture(scope="session")
def recommended():
    return lda_report.analyse(WDBC, SAMPLES / "wdbc.yaml")


@pytest.fixture
def wdbc():
    return pd.read_csv(WDBC).rename(columns={"diagnosis": "g"})


@pytest.fixture
def iris():
    source = load_iris()
    return pd.DataFrame(source.data, columns=["sl", "sw", "pl", "pw"]).assign(g=source.target_names[source.target])
