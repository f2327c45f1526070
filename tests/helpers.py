"""Small data sets, and ways of running the tool, that the tests share."""

import html
import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
from click.testing import CliRunner

import lda_report
from lda_report.cli import commands

ROOT = Path(__file__).parent.parent
SAMPLES = ROOT / "sample_data"
WDBC = SAMPLES / "wdbc.csv"

T1 = pd.DataFrame({"g": list("AAABBB"), "x": [1, 2, 3, 4, 5, 6]})
T2 = pd.DataFrame({"g": list("AAAABBBB"), "x1": [1, 2, 3, 4, 5, 6, 7, 9], "x2": [2, 1, 4, 3, 3, 6, 4, 7]})
# By hand: the deviations in T2 give W11 = 5 + 8.75, W22 = 5 + 10 and W12 = 3 + 7.
T2_WITHIN = np.array([[13.75, 10], [10, 15]])
T2_DIFFERENCE = np.array([4.25, 2.5])
T2_EIGENVALUE = 2 * T2_DIFFERENCE @ np.linalg.inv(T2_WITHIN) @ T2_DIFFERENCE


def analyse(data, **keys):
    """Direct entry on the group column g, without validation, unless the keys say otherwise."""
    return lda_report.analyse(data, {"group": "g", "method": "direct", "validation": False} | keys)


def cli(*arguments, status=0):
    result = CliRunner().invoke(commands, list(map(str, arguments)), catch_exceptions=False)
    assert status in (None, result.exit_code), result.output
    return result


def write(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def write_spec(path, **keys):
    return write(path, json.dumps(keys))


def normal_groups(sizes, variables, distance=1.0, seed=0):
    """Groups 0, 1, ... of correlated normal variables, whose means differ at random by about `distance`."""
    random = np.random.default_rng(seed)
    group = np.repeat(np.arange(len(sizes)), sizes)
    values = random.normal(size=(len(group), variables)) + 0.5 * random.normal(size=(len(group), 1))
    values += distance * random.normal(size=(len(sizes), variables))[group]
    return pd.DataFrame(values, columns=[f"x{number + 1}" for number in range(variables)]).assign(g=group)


def noise(cases, variables, seed):
    values = np.random.default_rng(seed).normal(size=(cases, variables))
    return pd.DataFrame(values, columns=[f"x{number + 1}" for number in range(variables)]).assign(
        g=np.arange(cases) % 2
    )


def message(results, code):
    return next(finding.message for finding in results.findings if finding.code == code)


def codes(results):
    return [finding.code for finding in results.findings]


def eigenvalue(results):
    return results.table("eigenvalues")["Eigenvalue"].iloc[0]


def page_of(results, folder):
    results.write(folder / "report.html")
    return (folder / "report.html").read_text(encoding="utf-8")


def text_of(page):
    """What a reader sees in an HTML page."""
    visible = re.sub(r"<(style|script)\b.*?</\1>|</?span[^>]*>", "", page, flags=re.DOTALL)
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", visible)).split())


def summary_of(page):
    return text_of(re.search(r'<section id="summary">.*?</section>', page, re.DOTALL)[0])
