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
    if source == "git":
        # A repository of its own, so that the files as they stand are tested, committed or not.
        run("git", "init", "-q", "repository")
        git = ["git", "--git-dir=repository/.git", f"--work-tree={ROOT}", "-c", "user.name=CI", "-c", "user.email="]
        run(*git, "add", "--all")
        run(*git, "commit", "-qm", "Snapshot")
        target = f"git+{(tmp_path / 'repository').as_uri()}"
    else:
        run("env/bin/pip", "wheel", "-q", "--no-deps", ROOT)
        (target,) = tmp_path.glob("*.whl")
    run("env/bin/pip", "install", "-q", "--no-compile", target)
    run("env/bin/lda-report", "demo")
    assert (tmp_path / "demo/report.pdf").read_bytes().startswith(b"%PDF")
    assert "Of 1,000 patients" in (tmp_path / "demo/report.html").read_text(encoding="utf-8")
