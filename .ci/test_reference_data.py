"""Checks on data that may not be redistributed, and so is kept beside the checkout in ../shared."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import lda_report

SHARED = Path(__file__).parents[2] / "shared"
# Each published file's options for init, its rows that have a group, and its groups.
REAL_FILES = {
    "wdbc.data": (["--group=2"], 569, 2),
    "processed.cleveland.data": (["--group=14"], 303, 5),
    "hcvdat0.csv": (["--group=Category"], 615, 5),
    "CTG.xls": (["--group=NSP", "--sheet=Raw Data"], 2126, 3),
    "penguins_raw.csv": (["--group=Species"], 344, 3),
    "iris.sav": (["--group=Species"], 150, 3),
    "electric.sav": (["--group=FIRSTCHD"], 240, 5),
    "khan.csv": (["--group=tumour"], 63, 4),
}


def cli(folder, *arguments):
    subprocess.run([sys.executable, "-m", "lda_report", *arguments], cwd=folder, check=True)


@pytest.mark.parametrize("syntax", sorted(SHARED.glob("spss_cases/*/syntax.sps")), ids=lambda path: path.parent.name)
def test_syntax_gives_a_spec_that_reproduces_its_case(tmp_path, syntax):
    for name in ("data.csv", "expected.json"):
        shutil.copy(syntax.with_name(name), tmp_path)
    cli(tmp_path, "init", "data.csv", "--from-syntax", syntax, "-o", "spec.yaml")
    compared = subprocess.run([sys.executable, SHARED / "compare_spss.py", tmp_path], capture_output=True, text=True)
    assert compared.returncode == 0, compared.stdout


@pytest.mark.parametrize("name", REAL_FILES)
def test_a_published_file_reaches_a_pdf_in_two_commands(tmp_path, name):
    (options, rows, groups), data = REAL_FILES[name], SHARED / "real_files" / name
    cli(tmp_path, "init", data, *options, "-o", "spec.yaml")
    cli(tmp_path, "run", data, "spec.yaml", "-o", "report.pdf", "-o", "report.json")
    validated = json.loads((tmp_path / "report.json").read_text())["analyses"][0]["validated"]
    # init imputes where missing values would cost more than a tenth of a group.
    assert 0.9 * rows <= validated["cases"] <= rows
    assert len(validated["hit_rates"]) == groups


def test_more_variables_than_cases():
    analyses = [{"shrinkage": "auto"}, {"method": "stepwise"}, {"method": "direct"}]
    results = lda_report.analyse(SHARED / "real_files/khan.csv", {"group": "tumour", "analyses": analyses})
    assert results.analyses[0]["validated"]["accuracy"] >= 0.95
    assert results.analyses[1]["variables"]
    assert any("Direct entry cannot be trusted" in finding.message for finding in results.findings)


def test_images_reach_a_pdf_in_two_commands(tmp_path):
    cli(tmp_path, "features", SHARED / "images/labels.csv", "-o", "features.csv")
    cli(tmp_path, "run", "features.csv", "--group=label", "-o", "report.pdf", "-o", "report.json")
    assert json.loads((tmp_path / "report.json").read_text())["analyses"][0]["validated"]["cases"] == 80
