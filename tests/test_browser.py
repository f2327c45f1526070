"""The explorer, the form and the page's width, in a real browser."""

import os
import re
import shutil

import numpy as np
import pandas as pd
import pytest
from helpers import SAMPLES, T2, T2_DIFFERENCE, T2_WITHIN, analyse, cli, write
from playwright.sync_api import sync_playwright
from pytest import approx

CHROMIUM = os.environ.get("CHROMIUM") or next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
pytestmark = pytest.mark.skipif(
    not CHROMIUM and not os.environ.get("CI"), reason="needs Chromium on the PATH, or in $CHROMIUM"
)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def visit(browser):
    """Opens a file, and afterwards checks that the page asked for nothing else and raised no error."""
    page, events = browser.new_page(), []
    page.on(
        "request",
        lambda request: (
            request.is_navigation_request() or request.url.startswith("data:") or events.append(request.url)
        ),
    )
    page.on("pageerror", lambda error: events.append(error))
    page.on("console", lambda entry: events.append(entry.text))

    def open_file(path):
        page.goto(path.as_uri())
        return page

    yield open_file
    page.close()
    assert events == []


def move(page, **controls):
    for name, value in controls.items():
        page.get_by_label(name.replace("_", " ").capitalize(), exact=True).fill(str(value))
    return [page.inner_text(f"#{name}") for name in ("direction", "separation", "ratio", "class")]


def tilt(page):
    """Positive when the ellipses are longer along the rising diagonal, and 0 for circles."""
    ellipse = page.locator("#group-0 ellipse").first
    return np.sign(float(ellipse.get_attribute("rx")) - float(ellipse.get_attribute("ry")))


def test_the_explorers_experiment(visit, tmp_path):
    cli("explore", "-o", tmp_path / "page.html")
    page = visit(tmp_path / "page.html")
    assert move(page, correlation=0.5, shrinkage=0, probe_x=1, probe_y=0) == ["(0.894, -0.447)", "5.333", "2.667", "1"]
    assert move(page, probe_x=0, probe_y=1)[2:] == ["-1.333", "0"]
    assert tilt(page) == 1
    assert move(page, correlation=-0.5)[0] == "(0.894, 0.447)"
    assert tilt(page) == -1
    assert move(page, shrinkage=1)[:2] == ["(1.000, 0.000)", "4.000"]
    assert tilt(page) == 0


def test_the_explorer_starts_from_data(visit, tmp_path):
    data = write(tmp_path / "data.csv", T2.to_csv(index=False))
    cli(
        "explore",
        data,
        write(tmp_path / "spec.yaml", "group: g"),
        "--x",
        "x1",
        "--y",
        "x2",
        "-o",
        tmp_path / "page.html",
    )
    page = visit(tmp_path / "page.html")
    assert float(page.input_value("#correlation")) == approx(0.696, abs=5e-4)
    assert float(move(page)[1]) == approx(T2_DIFFERENCE @ np.linalg.solve(T2_WITHIN / 6, T2_DIFFERENCE), abs=1e-3)


@pytest.mark.parametrize(
    "keys",
    [
        {"preprocess": ["box_cox", "standardize"], "costs": {"iron": 20}},
        {"preprocess": ["impute", "log"], "classifier": "regularized", "priors": "size"},
        {"preprocess": ["standardize", "yeo_johnson"], "classifier": "separate", "mean_substitution": True},
        {"preprocess": ["sqrt", "inverse"], "classifier": "quadratic"},
        {"classifier": "cuckoo", "groups": ["iron", "chronic"]},
    ],
)
def test_the_form_agrees_with_predict(visit, tmp_path, keys):
    data = pd.read_csv(SAMPLES / "anaemia.csv").rename(columns={"cause": "g"}).assign(ward=list("abbc" * 55))
    results = analyse(data, categorical=["ward"], report={"detail": "summary"}, **keys)
    results.write(tmp_path / "report.html")
    patients = data.drop(columns=["g", "patient"]).head(10).copy()
    patients.loc[0, "mcv"], patients.loc[1, "ferritin"], patients.loc[2, "crp"] = 140, -3, None
    page = visit(tmp_path / "report.html")
    page.get_by_text("Classify a new patient").click()
    for _, expected in results.model.predict(patients).iterrows():
        page.select_option("[name=ward]", expected["ward"])
        for name in patients.columns[:-1]:
            page.fill(f"[name={name}]", "" if pd.isna(expected[name]) else str(expected[name]))
        assert page.inner_text("#patient-group") == ""
        page.get_by_role("button", name="Classify").click()
        shown = [
            float(item.get_attribute("data-probability")) for item in page.locator("#patient-probabilities li").all()
        ]
        assert shown == approx(list(expected.filter(regex="^p_").dropna()), abs=1e-6)
        assert page.inner_text("#patient-note") == expected["note"]
        assert re.sub("^The rule says: ", "", page.inner_text("#patient-group")) == (
            "" if pd.isna(expected["predicted"]) else expected["predicted"]
        )


@pytest.mark.parametrize("width", [360, 1280])
def test_the_report_never_scrolls_sideways(visit, recommended, tmp_path, width):
    recommended.write(tmp_path / "report.html")
    page = visit(tmp_path / "report.html")
    page.set_viewport_size({"width": width, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.evaluate(
        "[...document.querySelectorAll('#summary .scroll')].every(e => e.scrollWidth <= e.clientWidth + 1)"
    )
