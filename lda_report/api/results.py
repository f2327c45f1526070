"""`analyse`, and the results that it gives."""

import hashlib
import io
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd
from msgspec import structs

from lda_report.analysis.study import Study, run_study
from lda_report.api.cases_csv import check_csv_name, scored_csv
from lda_report.api.outputs import check_outputs, write_all
from lda_report.arrays import release_freed_memory
from lda_report.data.dataset import build_dataset
from lda_report.data.read import read_table
from lda_report.data.table import Table as Cells
from lda_report.document.blocks import Document
from lda_report.document.table import Table
from lda_report.errors import Finding, InputError, Problem, SpecError, require
from lda_report.model.file import encode_model
from lda_report.model.rules import Rule
from lda_report.model.scoring import Model
from lda_report.phrases import listing, nearest
from lda_report.report.build import build_document
from lda_report.report.results import analyses_data, results_json, terminal_summary
from lda_report.spec.load import Origin, load_spec
from lda_report.spec.types import Detail, Report, Spec

if TYPE_CHECKING:
    from lda_report.render.html import Pages

PathLike = str | os.PathLike[str]
FORMATS = (".html", ".pdf", ".json", ".docx", ".xlsx")
MAX_LOGO_BYTES = 2_000_000


def analyse(
    data: pd.DataFrame | PathLike,
    spec: Mapping[str, Any] | PathLike | None = None,
    *,
    group: str | None = None,
    detail: Detail | None = None,
    progress: bool = False,
) -> "Results":
    """Analyse a DataFrame or a data file as a spec says. `group` and `detail` override the spec's.

    Raises `InputError` when the data or the spec cannot be used.
    """
    if spec is None and group is None:
        raise InputError("Give a spec, or name the group column with --group.")
    source = data if isinstance(data, pd.DataFrame) else Path(data)
    with refusing():
        checked, origin = load_spec(spec or {} if spec is None or isinstance(spec, Mapping) else Path(spec), group)
    with refusing(origin), ThreadPoolExecutor(1) as pool:
        options, logo = _report_options(checked.report, origin, detail)
        dataset = build_dataset(read_for(checked, source), checked)
        release_freed_memory()
        checksum = pool.submit(_checksum, source) if isinstance(source, Path) else None
        study = run_study(dataset, checked, progress)
        checksums = {"data": checksum.result() if checksum else "", "spec": origin.checksum}
    inputs = [Path(path) for path in (source, origin.path, options.logo) if isinstance(path, Path | str)]
    inputs += Path(options.templates).rglob("*") if options.templates else []
    return Results(study, source, inputs, options, {name: value for name, value in checksums.items() if value}, logo)


def read_for(spec: Spec, source: Path | pd.DataFrame) -> Cells:
    return read_table(
        source, spec.read, [spec.group], [spec.group, *spec.categorical, *([spec.select.column] if spec.select else [])]
    )


@contextmanager
def refusing(origin: Origin | None = None) -> Iterator[None]:
    """Gives a spec's faults their line numbers, and turns a file that will not open into a refusal."""
    try:
        yield
    except SpecError as error:
        origin = origin or Origin()
        raise origin.refusal([origin.locate(problem) for problem in error.problems]) from None
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}.") from None


def check_formats(paths: Iterable[Path]) -> None:
    for path in paths:
        if path.suffix.lower() not in FORMATS:
            raise InputError(f"{path}: the extension picks the format, and must be one of {', '.join(FORMATS)}.")


@dataclass
class Results:
    """Everything that one run found. Tables are DataFrames of unrounded values."""

    study: Study = field(repr=False)
    source: Path | pd.DataFrame = field(repr=False)
    inputs: list[Path] = field(repr=False)
    options: Report = field(repr=False)
    checksums: dict[str, str]
    logo: bytes | None = field(repr=False)
    _undrawable: list[str] = field(default_factory=list, repr=False)

    def __str__(self) -> str:
        return terminal_summary(self.study)

    @property
    def model(self) -> Model[Rule]:
        """The first analysis, ready to classify new cases."""
        return self.study.model

    @property
    def analyses(self) -> list[dict[str, Any]]:
        """Each analysis's variables and its original, leave-one-out and validated measures, as in the results file."""
        return analyses_data(self.study)

    @property
    def findings(self) -> list[Finding]:
        if not self._undrawable:
            return self.study.findings
        message = f"No available font can draw {listing(dict.fromkeys(self._undrawable), 10)}, so these show as boxes."
        return [
            *self.study.findings,
            Finding("missing-glyphs", "warning", f"{message} Install a font such as Noto Sans CJK, or set 'labels'."),
        ]

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """The report's tables by id. Where several analyses have one, this is the first; see `table`."""
        first: dict[str, Table] = {}
        for table in self._document.tables:
            first.setdefault(table.id, table)
        return {name: _as_frame(table) for name, table in first.items()}

    def table(self, table_id: str, analysis: str | None = None) -> pd.DataFrame:
        """One table, by its id and the name of its analysis."""
        tables = [table for table in self._document.tables if analysis in (None, table.analysis)]
        for table in tables:
            if table.id == table_id:
                return _as_frame(table)
        where = f" for the analysis '{analysis}'" if analysis else ""
        raise KeyError(
            f"The report has no table '{table_id}'{where}. {nearest(table_id, [table.id for table in tables])}"
        )

    def write(
        self, *paths: PathLike, model: PathLike | None = None, cases: PathLike | None = None, progress: bool = False
    ) -> None:
        """Write the report to each path in the format of its extension, and the model and scored cases if asked."""
        reports = [Path(path) for path in paths]
        check_formats(reports)
        if cases is not None:
            check_csv_name(Path(cases))
        extras = [
            (Path(path), make)
            for path, make in ((model, self._model_file), (cases, self._cases_file))
            if path is not None
        ]
        check_outputs([*reports, *(path for path, _ in extras)], self.inputs)
        makers: dict[Path, Callable[[], Iterable[bytes]]] = dict(extras)
        write_all(makers | {path: partial(self._report_file, path.suffix.lower()) for path in reports}, progress)

    @cached_property
    def _document(self) -> Document:
        return build_document(self.study, self.options, self.checksums, self.logo)

    @cached_property
    def _pages(self) -> "Pages":
        from lda_report.render.html import Pages

        return Pages(self._document)

    def _report_file(self, suffix: str) -> Iterator[bytes]:
        # Each writer is imported on use, because together they take a second to load.
        undrawable: list[str] = []
        if suffix == ".json":
            content = results_json(self.study, self._document, self.checksums)
        elif suffix == ".html":
            content = self._pages.html().encode()
        elif suffix == ".pdf":
            from lda_report.render.pdf import render_pdf

            content, undrawable = render_pdf(self._pages.html(on_screen=False))
        elif suffix == ".docx":
            require("docx", "word")
            from lda_report.render.word import render_word

            content, undrawable = render_word(self._document)
        else:
            require("xlsxwriter", "excel")
            from lda_report.render.excel import render_excel

            content = render_excel(self._document)
        self._undrawable += undrawable
        yield content

    def _model_file(self) -> Iterator[bytes]:
        yield encode_model(self.model)

    def _cases_file(self) -> Iterator[bytes]:
        # Read again, which is cheaper than keeping a second copy of a large file through the whole analysis.
        table = read_for(self.study.spec, self.source)
        return scored_csv(table, self.model.score(table).added)


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _as_frame(table: Table) -> pd.DataFrame:
    def index(paths: list[list[str]]) -> "pd.Index[Any]":
        depth = max(map(len, paths), default=0)
        if depth <= 1:
            return pd.Index([path[0] if path else "value" for path in paths])
        return pd.MultiIndex.from_tuples([(*path, *[""] * (depth - len(path))) for path in paths])

    data = table.as_data()
    return pd.DataFrame(data["values"], index(data["rows"]), index(data["columns"]))


def _report_options(options: Report, origin: Origin, detail: Detail | None) -> tuple[Report, bytes | None]:
    """With paths taken from the spec's folder, and the logo read."""
    folder = origin.path.parent if origin.path else Path()
    logo, templates = (folder / name if name else None for name in (options.logo, options.templates))
    if templates and not templates.is_dir():
        raise SpecError(Problem("templates", None, f"{templates} is not a folder."))
    date, epoch = options.date, os.environ.get("SOURCE_DATE_EPOCH", "")
    if not date and epoch.isdecimal() and len(epoch) < 12:
        date = datetime.fromtimestamp(int(epoch), UTC).date().isoformat()
    paths = {"logo": logo and str(logo), "templates": templates and str(templates)}
    image = _read_logo(logo) if logo else None
    return structs.replace(options, detail=detail or options.detail, date=date, **paths), image


def _read_logo(path: Path) -> bytes:
    from PIL import Image

    try:
        if path.stat().st_size > MAX_LOGO_BYTES:
            raise SpecError(Problem("logo", None, f"{path} is larger than the limit of 2 MB."))
        content = path.read_bytes()
        Image.open(io.BytesIO(content), formats=["PNG", "JPEG"]).load()
    except (OSError, Image.DecompressionBombError):
        raise SpecError(Problem("logo", None, f"{path} is missing, or is not a PNG or JPEG image.")) from None
    return content
