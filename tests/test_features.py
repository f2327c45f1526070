import numpy as np
import pandas as pd
import pytest
import pywt
from helpers import SAMPLES, cli, write
from PIL import Image
from pytest import approx
from test_classifiers import least_squares_ratio

import lda_report
from lda_report.images.wavelets import BANDS, WAVELETS, band_of

PIXELS = np.random.default_rng(0).integers(0, 256, (40, 57), dtype=np.uint8)


def features(folder, labels, *options):
    cli("features", write(folder / "labels.csv", labels), "-o", folder / "out.csv", *options)
    return pd.read_csv(folder / "out.csv")


def test_the_twelve_statistics_by_hand(tmp_path):
    # Haar's approximation of a flat 2 x 2 block is twice its value, so the coefficients are 2, 2, 6 and 102.
    Image.fromarray(np.kron([[1, 1], [3, 51]], np.ones((2, 2))).astype(np.uint8)).save(tmp_path / "a.png")
    row = features(tmp_path, "file,label\na.png,x\n", "--wavelet", "haar", "--level", "1").iloc[0]
    expected = {"mean": 28, "median": 4, "mode": 3, "max": 102, "min": 2, "range": 100, "sd": (7312 / 3) ** 0.5}
    expected |= {"median_ad": 2, "mean_ad": 37, "l1_norm": 112, "l2_norm": 10448**0.5, "max_norm": 102}
    assert row.to_dict() == approx(
        {"file": "a.png", "label": "x"} | {f"haar_{name}": value for name, value in expected.items()}
    )


@pytest.mark.filterwarnings("ignore:Level value")
@pytest.mark.parametrize("wavelet", WAVELETS)
def test_each_band_is_that_of_wavedec2(wavelet):
    approximation, details, *_ = pywt.wavedec2(PIXELS.astype(float), wavelet, "symmetric", 3)
    for band, expected in zip(BANDS, [approximation, *details], strict=True):
        assert band_of(PIXELS.astype(float), wavelet, 3, band) == approx(expected, abs=1e-9)


@pytest.mark.parametrize(
    ("pixels", "suffixes"), [(PIXELS, "pgm png tif"), (PIXELS.astype(np.uint16) * 200, "pgm png tif")]
)
def test_formats_and_depths(tmp_path, pixels, suffixes):
    for suffix in suffixes.split():
        Image.fromarray(pixels).save(tmp_path / f"a.{suffix}")
    table = features(tmp_path, "file,g\n" + "".join(f"a.{suffix},1\n" for suffix in suffixes.split()), "--level", "1")
    assert list(table["haar_max"]) == approx([pywt.dwt2(pixels.astype(float), "haar")[0].max()] * 3)


def test_a_region_is_the_square_around_its_centre(tmp_path):
    Image.fromarray(PIXELS).save(tmp_path / "whole.png")
    Image.fromarray(PIXELS[2:18, 22:38]).save(tmp_path / "part.png")
    table = features(tmp_path, "file,g,x,y,radius\nwhole.png,1,30,10,8\npart.png,1,,,\n")
    assert list(table.iloc[0, 1:]) == list(table.iloc[1, 1:])
    assert table.shape == (2, 62)


def test_every_unusable_image_is_named_and_nothing_is_written(tmp_path):
    Image.fromarray(PIXELS).save(tmp_path / "good.jpg")
    write(tmp_path / "text.png", "not an image")
    write(tmp_path / "cut.jpg", (tmp_path / "good.jpg").read_bytes()[:700])
    write(tmp_path / "huge.pgm", b"P5 9000 9000 255\n")
    labels = write(tmp_path / "labels.csv", "file,g\ngood.jpg,1\ntext.png,1\ncut.jpg,1\nhuge.pgm,1\nabsent.png,1\n")
    error = cli("features", labels, "-o", tmp_path / "out.csv", status=2).stderr
    assert [name for name in ("good.jpg", "text.png", "cut.jpg", "huge.pgm", "absent.png") if name not in error] == [
        "good.jpg"
    ]
    assert not (tmp_path / "out.csv").exists()


def test_the_sample_images_give_the_papers_two_tables(tmp_path):
    cli("features", SAMPLES / "synthetic_images/labels.csv", "-o", tmp_path / "wavelets.csv")
    data = pd.read_csv(tmp_path / "wavelets.csv").rename(columns={"label": "g"})
    for wavelet in WAVELETS:
        assert least_squares_ratio(data, "rough", predictors=[f"{wavelet}_*"]) < 1.01
    spec = write(
        tmp_path / "spec.yaml", (SAMPLES / "wavelets.yaml").read_text() + "validation: {folds: 3, repeats: 1}\n"
    )
    results = lda_report.analyse(tmp_path / "wavelets.csv", spec)
    assert list(results.table("comparison_counts").sum(axis=1)) == [80] * 10
    assert results.table("comparison_measures").shape == (10, 6)
