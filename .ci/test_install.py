"""Installed outside the checkout, with no extras, the demo finds its templates, fonts and data."""

import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_demo_runs_from_an_install(tmp_path, source):
    def run(*command):
        subprocess.run(command, cwd=tmp_path, check=True)

    run(sys.executable, "-m", "venv", "env")
    target = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        run("env/bin/pip", "wheel", "-q", "--no-deps", ROOT)
        (target,) = tmp_path.glob("*.whl")
    run("env/bin/pip", "install", "-q", "--no-compile", target)
    run("env/bin/lda-report", "demo")
    assert (tmp_path / "demo/report.pdf").read_bytes().startswith(b"%PDF")
    assert "Of 1,000 patients" in (tmp_path / "demo/report.html").read_text(encoding="utf-8")
