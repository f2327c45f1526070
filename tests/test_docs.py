"""The docs' examples run, their links lead somewhere, and they leave no key, id or option out."""

import re
import shlex
import shutil
from typing import get_args

import msgspec
import pytest
from helpers import ROOT, SAMPLES, cli, write

from lda_report.cli import commands
from lda_report.spec.types import ClassifierName, Criterion, FigureId, Spec, TableId

PAGES = {path: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
EXAMPLES = [path for path, text in PAGES.items() if "```sh" in text]


@pytest.mark.parametrize("page", EXAMPLES, ids=lambda path: path.name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    """A block that names a file in its first line is saved as that file, and a text block is the last output."""
    shutil.copytree(SAMPLES, tmp_path / "sample_data")
    monkeypatch.chdir(tmp_path)
    for language, block in re.findall(r"^```(\w+)\n(.*?)^```", PAGES[page], re.DOTALL | re.MULTILINE):
        if language == "sh":
            output = "".join(cli(*shlex.split(line)[1:]).stdout for line in block.splitlines())
        elif language == "text":
            assert block in output
        elif language == "python":
            exec(block, {})
        elif language in ("yaml", "html", "spss"):
            path = tmp_path / re.search(r"[\w/]+\.\w+", block)[0]
            path.parent.mkdir(exist_ok=True)
            write(path, block)
            if language == "yaml":
                data = "wdbc.csv" if "group: diagnosis" in block else "anaemia.csv"
                cli("run", SAMPLES / data, path, "-o", "checked.json")


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", PAGES[page]):
        headings = re.findall(r"^#+ (.*)", (page.parent / file if file else page).read_text("utf-8"), re.MULTILINE)
        assert anchor in ["", *(heading.lower().replace(" ", "-") for heading in headings)]


def test_every_key_id_and_option_is_documented():
    def absent(names, *pages):
        code = " ".join(re.findall("`([^`\n]+)`", " ".join(PAGES[ROOT / "docs" / page] for page in pages)))
        return set(names) - set(re.findall(r"[\w-]+", code))

    keys = [key for section in msgspec.json.schema(Spec)["$defs"].values() for key in section["properties"]]
    options = [name for each in commands.commands.values() for p in each.params for name in p.opts if "--" in name]
    assert absent([*keys, *get_args(ClassifierName), *get_args(Criterion)], "spec.md") == set()
    assert absent([*get_args(TableId), *get_args(FigureId)], "report.md") == set()
    assert absent([*options, *commands.commands], "commands.md", "wavelets.md") == set()
