"""The command as a process: exit statuses, untouched files, identical bytes."""

import os
import shutil
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pytest
from helpers import SAMPLES, T2, WDBC, cli, write

PROGRAM = str(Path(sys.executable).with_name("lda-report"))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "data.csv", T2.to_csv(index=False))
    write(tmp_path / "spec.yaml", "group: g\n")
    write(tmp_path / "bad.yaml", "group: g\nmethod: sideways\n")
    write(tmp_path / "old.html", "earlier report")
    return tmp_path


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("absent.csv spec.yaml", "absent.csv"),
        ("data.csv absent.yaml", "absent.yaml"),
        ("data.csv --group gg", "no column 'gg'. Did you mean 'g'?"),
        ("data.csv bad.yaml", "bad.yaml, line 2"),
        ("data.csv", "--group"),
        ("data.csv spec.yaml -o r.txt", "extension"),
        ("data.csv spec.yaml -o absent/r.pdf", "does not exist"),
        ("data.csv spec.yaml --save-cases ./data.csv", "is an input"),
        ("data.csv spec.yaml -o r.json --save-model r.json", "two outputs"),
    ],
)
def test_a_refusal_is_one_message_and_changes_nothing(folder, arguments, words):
    before = contents(folder)
    result = cli("run", *arguments.split(), "-o", "old.html", status=2)
    assert words in result.stderr
    assert (result.stdout, result.stderr.count("\n")) == ("", 1)
    assert contents(folder) == before


def test_streams_strict_and_quiet(folder):
    result = cli("run", "data.csv", "spec.yaml")
    assert "8 cases" in result.stdout
    assert "warning: " in result.stderr
    assert (folder / "data-report.html").exists()
    assert cli("run", "data.csv", "spec.yaml", "-q", "--strict", "-o", "r.json", status=3).stdout == ""
    assert (folder / "r.json").exists()
    assert (
        "warning"
        not in cli("run", SAMPLES / "anaemia.csv", SAMPLES / "anaemia.yaml", "--strict", "-o", "r.json").stderr
    )


@pytest.mark.parametrize(
    ("library", "output", "words"), [("docx", "r.docx", 'pip install ".[word]"'), ("xlsxwriter", "r.xlsx", "[excel]")]
)
def test_a_missing_extra_gets_its_command(folder, monkeypatch, library, output, words):
    monkeypatch.setitem(sys.modules, library, None)
    assert words in cli("run", "data.csv", "spec.yaml", "-o", "old.html", "-o", output, status=2).stderr
    assert (folder / "old.html").read_text() == "earlier report"


def test_without_pango_html_works_and_pdf_says_what_to_install(folder):
    # WeasyPrint raises OSError on import when it cannot load Pango.
    write(folder / "weasyprint.py", "raise OSError('cannot load library')")
    html, pdf = (
        subprocess.run(
            [PROGRAM, "run", "data.csv", "spec.yaml", "-o", name],
            capture_output=True,
            text=True,
            env=os.environ | {"PYTHONPATH": "."},
        )
        for name in ("r.html", "r.pdf")
    )
    assert (html.returncode, pdf.returncode) == (0, 2)
    assert "apt-get install libpango" in pdf.stderr


def test_two_runs_give_identical_bytes(tmp_path):
    for seed in "12":
        (tmp_path / seed).mkdir()
        outputs = [f"-or.{suffix}" for suffix in ("html", "pdf", "json", "docx", "xlsx")]
        command = [
            PROGRAM,
            "run",
            SAMPLES / "anaemia.csv",
            SAMPLES / "anaemia.yaml",
            *outputs,
            "--save-model=m.json",
            "--save-cases=c.csv",
        ]
        subprocess.run(
            command, cwd=tmp_path / seed, env=os.environ | {"PYTHONHASHSEED": seed}, check=True, capture_output=True
        )
    first, second = contents(tmp_path / "1"), contents(tmp_path / "2")
    assert len(first) == 7
    assert [name for name in first if first[name] != second[name]] == []


def test_help_imports_nothing_heavy():
    code = "import sys, lda_report.cli; print(sorted({'numpy', 'pandas', 'jinja2', 'msgspec'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_no_partial_file(folder, stop):
    before = contents(folder)
    command = [PROGRAM, "run", WDBC, "--group", "diagnosis", "-o", "old.html", "-o", "r.pdf"]
    # A test run in the background inherits an ignored SIGINT.
    listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=listen) as process:
        while len(list(folder.glob(".*.tmp"))) < 2 and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(stop)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == 130
    assert contents(folder) == before


def test_the_demo_keeps_a_spec_that_was_edited(tmp_path):
    write(tmp_path / "wdbc.yaml", "mine")
    assert "differs" in cli("demo", tmp_path, status=2).stderr
    assert contents(tmp_path) == {"wdbc.yaml": b"mine"}


def test_the_sample_makefile_builds_in_parallel_and_only_what_changed(tmp_path):
    samples = shutil.copytree(SAMPLES, tmp_path / "samples", ignore=shutil.ignore_patterns("reports"))

    def make(*options):
        command = ["make", "-j2", f"LDA_REPORT={PROGRAM}", *options]
        return subprocess.run(command, cwd=samples, check=True, capture_output=True, text=True).stdout

    make()
    assert len(list(samples.glob("reports/*.pdf"))) == 5
    assert PROGRAM not in make()
    (samples / "skewed.yaml").touch()
    assert [line.split()[-1] for line in make("-n").splitlines() if PROGRAM in line] == ["reports/skewed.pdf"]
