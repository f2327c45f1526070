"""What the commands other than `run` and `predict` do."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from msgspec import structs

from lda_report.api.cases_csv import check_csv_name, scored_csv
from lda_report.api.outputs import check_outputs, write_all
from lda_report.api.results import read_for, refusing
from lda_report.data.dataset import build_dataset
from lda_report.data.names import Names
from lda_report.data.read import read_table
from lda_report.data.roles import is_identifier
from lda_report.data.table import NoHeaderError, Table
from lda_report.errors import Finding, InputError, Problem, require
from lda_report.resources import resource
from lda_report.spec.load import load_spec, read_text
from lda_report.spec.types import Analysis, Read

DEMO_FILES = ("wdbc.csv", "wdbc.yaml")


def read_options(keys: Mapping[str, Any]) -> Read:
    return load_spec({"group": "any", "read": keys})[0].read


def write_spec(
    data: Path, group: str | None, syntax: Path | None, read: dict[str, Any], output: Path | None
) -> tuple[str, list[Finding]]:
    from lda_report.starter import from_spss, suggest

    if output is not None:
        check_outputs([output], filter(None, [data, syntax]))
        if output.exists():
            raise InputError(f"{output} exists, and may hold your own changes. Delete it, or choose another name.")
    findings: list[Finding] = []
    with refusing():
        if syntax is None:
            text = suggest.suggest_spec(*_table_and_group(data, group or "", read))
        else:
            command = from_spss.find_command(read_text(syntax))
            table = read_table(data, read_options(read), command.part("GROUPS").words[:1])
            keys, findings = from_spss.translate(command, table, read)
            load_spec(keys)
            text = from_spss.as_text(keys, findings)
    if output is not None:
        write_all({output: lambda: [text.encode()]})
    return text, findings


def _table_and_group(data: Path, group: str, read: dict[str, Any]) -> tuple[Table, str, dict[str, Any]]:
    """A number picks a column by its place, which lets a file without a header be given names."""
    try:
        table = read_table(data, read_options(read), [group], [group])
    except NoHeaderError as error:
        if not (group.isdecimal() and 1 <= int(group) <= error.width):
            raise
        unnamed = read_table(data, read_options(read | {"columns": [""] * error.width}), [group])
        names = [
            "id" if place == 0 and is_identifier(unnamed, name) else name for place, name in enumerate(unnamed.columns)
        ]
        names[int(group) - 1] = "group"
        return _table_and_group(data, "group", read | {"columns": names})
    problems: list[Problem] = []
    column = Names(table.columns, "column", problems).one("--group", group)
    if column is None and group.isdecimal() and 1 <= int(group) <= len(table.columns):
        return _table_and_group(data, table.columns[int(group) - 1], read)
    if column is None:
        raise InputError(f"{data}: {problems[0].message}")
    return table, column, read


def copy_demo(folder: Path) -> list[Path]:
    contents = {folder / name: (resource("sample_data") / name).read_bytes() for name in DEMO_FILES}
    with refusing():
        folder.mkdir(parents=True, exist_ok=True)
        for path, content in contents.items():
            if path.exists() and path.read_bytes() != content:
                raise InputError(f"{path} exists and differs from the demo's. Delete it, or give another folder.")
    write_all({path: [content].copy for path, content in contents.items()})
    return list(contents)


def write_features(labels: Path, output: Path, wavelets: Sequence[str], level: int, band: str, progress: bool) -> None:
    check_csv_name(output)
    require("pywt", "images")
    from lda_report.images.features import list_pictures, wavelet_features

    with refusing():
        table = read_table(labels, Read(), ["file"], ["file"])
    pictures, region = list_pictures(table, labels.parent)
    check_outputs([output], [labels, *(picture.path for picture in pictures)])
    added = wavelet_features(pictures, wavelets, level, band, progress)
    # The region's columns would be taken for predictors.
    write_all({output: lambda: scored_csv(table, added, without=region)})


def write_explorer(
    data: Path | None, spec_file: Path | None, group: str | None, axes: tuple[str, str], output: Path
) -> None:
    from lda_report.analysis.plane import WORKED_EXAMPLE, plane_of
    from lda_report.render.html import environment

    check_outputs([output], filter(None, [data, spec_file]))
    plane = WORKED_EXAMPLE
    if data is not None:
        with refusing():
            spec, origin = load_spec(spec_file or {}, group)
        pair = structs.replace(
            spec, predictors=None, exclude=[], categorical=[], analyses=[Analysis(predictors=list(axes))]
        )
        with refusing(
            replace(origin, lines={path: line for path, line in origin.lines.items() if "predictors" not in path})
        ):
            plane = plane_of(build_dataset(read_for(pair, data), pair))
    page = environment().get_template("explorer.html").render(plane=asdict(plane))
    write_all({output: lambda: [page.encode()]})
