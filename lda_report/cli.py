"""The command line. Each command imports what it needs when it runs, so that --help is instant."""

import gc
import io
import os
import signal
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from lda_report.errors import Finding, InputError
from lda_report.version import __version__

FILE = click.Path(path_type=Path)
WARNED, INTERRUPTED = 3, 130


class Refusal(click.ClickException):
    exit_code = 2


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise Refusal(str(error)) from None
        except MemoryError:
            raise Refusal("There is not enough memory for this. Use fewer rows or predictors.") from None
        except KeyboardInterrupt:
            click.echo("\nInterrupted. No output was changed.", err=True)
            sys.exit(INTERRUPTED)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="lda-report")
def commands() -> None:
    """Discriminant analysis with SPSS's tables, a validated accuracy and a first page for clinicians.

    \b
    Start with:  lda-report init data.csv --group diagnosis -o spec.yaml
                 lda-report run data.csv spec.yaml -o report.pdf
    """


def main() -> None:
    # Stopping by an exception lets half-written files be removed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    # Most of the matrices are small, and BLAS's threads would spin on the cores that ours and make -j need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A run makes millions of objects and almost no cycles, so collecting, at exit too, only costs time.
    gc.disable()
    try:
        commands()
    finally:
        gc.freeze()


def reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """The keys of a spec's `read`, for the commands that take no spec."""
    helps = {
        "columns": "Comma-separated names for a file without a header.",
        "sheet": "The workbook's sheet.",
        "encoding": "The text encoding, such as cp1251.",
        "decimal": "The decimal mark.",
        "separator": "The character between cells, or 'tab'.",
    }
    for name, text in helps.items():
        command = click.option(f"--{name}", help=text)(command)
    return command


def _read_keys(given: dict[str, str | None]) -> dict[str, Any]:
    return {key: value.split(",") if key == "columns" else value for key, value in given.items() if value is not None}


def _tell(findings: list[Finding], quiet: bool = False) -> None:
    for finding in findings:
        if finding.severity == "warning" or not quiet:
            click.echo(f"{finding.severity}: {finding.message}", err=True)


def _wrote(*paths: Path | None) -> None:
    click.echo(f"Wrote {', '.join(click.format_filename(path) for path in paths if path)}")


@commands.command()
@click.argument("data", type=FILE)
@click.argument("spec", type=FILE, required=False)
@click.option(
    "-o",
    "--output",
    "outputs",
    type=FILE,
    multiple=True,
    help="A .html, .pdf, .json, .docx or .xlsx file; may be repeated. [default: DATA-report.html]",
)
@click.option("--group", metavar="COLUMN", help="The group column, in place of the spec's.")
@click.option("--detail", type=click.Choice(["summary", "standard", "full"]), help="How much the report holds.")
@click.option("--save-model", type=FILE, help="Save the first analysis, for predict.")
@click.option("--save-cases", type=FILE, help="Save the rows as CSV, with their classes, probabilities and scores.")
@click.option("--strict", is_flag=True, help="Exit with status 3 if there is a warning.")
@click.option("-q", "--quiet", is_flag=True, help="Print only warnings and errors.")
def run(
    data: Path,
    spec: Path | None,
    outputs: tuple[Path, ...],
    group: str | None,
    detail: Any,
    save_model: Path | None,
    save_cases: Path | None,
    strict: bool,
    quiet: bool,
) -> None:
    """Analyse DATA as SPEC says, and write the report."""
    from lda_report.api.cases_csv import check_csv_name
    from lda_report.api.outputs import check_outputs
    from lda_report.api.results import analyse, check_formats

    if not (outputs or save_model or save_cases):
        outputs = (Path(f"{data.stem}-report.html"),)
    check_formats(outputs)
    if save_cases:
        check_csv_name(save_cases)
    check_outputs([*outputs, *filter(None, [save_model, save_cases])], filter(None, [data, spec]))
    results = analyse(data, spec, group=group, detail=detail, progress=not quiet)
    results.write(*outputs, model=save_model, cases=save_cases, progress=not quiet)
    _tell(results.findings, quiet)
    if not quiet:
        click.echo(results)
        _wrote(*outputs, save_model, save_cases)
    if strict and any(finding.severity == "warning" for finding in results.findings):
        sys.exit(WARNED)


@commands.command()
@click.argument("data", type=FILE)
@click.option("--group", metavar="COLUMN", help="The group column; its number, in a file without a header.")
@click.option("--from-syntax", "syntax", type=FILE, help="An SPSS syntax file with a DISCRIMINANT command.")
@click.option("-o", "--output", type=FILE, help="The spec to write, which must not exist. [default: standard output]")
@reading_options
def init(data: Path, group: str | None, syntax: Path | None, output: Path | None, **read: str | None) -> None:
    """Write a commented spec that fits DATA."""
    from lda_report.api.tasks import write_spec

    if (group is None) == (syntax is None):
        raise click.UsageError("Give one of --group and --from-syntax.")
    text, findings = write_spec(data, group, syntax, _read_keys(read), output)
    _tell(findings)
    if output is None:
        click.echo(text.encode(), nl=False)
    else:
        _wrote(output)


@commands.command()
@click.argument("model", type=FILE)
@click.argument("data", type=FILE)
@click.option("-o", "--output", type=FILE, required=True, help="The CSV file to write.")
@reading_options
def predict(model: Path, data: Path, output: Path, **read: str | None) -> None:
    """Classify the rows of DATA with a MODEL from run --save-model."""
    from lda_report.api.predictions import write_predictions
    from lda_report.api.tasks import read_options

    summary, findings = write_predictions(model, data, read_options(_read_keys(read)), output)
    _tell(findings)
    click.echo(summary)
    _wrote(output)


@commands.command()
@click.argument("folder", type=FILE, default="demo")
@click.pass_context
def demo(context: click.Context, folder: Path) -> None:
    """Write the WDBC data, its spec and its report to FOLDER (default: demo)."""
    from lda_report.api.tasks import copy_demo

    data, spec = copy_demo(folder)
    context.invoke(run, data=data, spec=spec, outputs=(folder / "report.html", folder / "report.pdf"))


@commands.command()
@click.argument("labels", type=FILE)
@click.option("-o", "--output", type=FILE, required=True, help="The CSV file to write.")
@click.option(
    "--wavelet",
    "wavelets",
    multiple=True,
    help="A PyWavelets name; may be repeated. [default: db4, haar, bior4.4, sym8, dmey]",
)
@click.option(
    "--level", type=click.IntRange(1, 12), default=4, show_default=True, help="The level of the decomposition."
)
@click.option(
    "--band",
    type=click.Choice(["approximation", "horizontal", "vertical", "diagonal"]),
    default="approximation",
    show_default=True,
    help="The coefficients to describe.",
)
@click.option("-q", "--quiet", is_flag=True, help="Print only errors.")
def features(labels: Path, output: Path, wavelets: tuple[str, ...], level: int, band: str, quiet: bool) -> None:
    """Turn the images listed in LABELS into a table of wavelet statistics.

    LABELS has a column 'file', the group, and optionally 'x', 'y' and 'radius' for a region.
    """
    from lda_report.api.tasks import write_features

    write_features(labels, output, wavelets, level, band, progress=not quiet)
    if not quiet:
        _wrote(output)


@commands.command()
@click.argument("data", type=FILE, required=False)
@click.argument("spec", type=FILE, required=False)
@click.option("--x", metavar="COLUMN", help="The variable across.")
@click.option("--y", metavar="COLUMN", help="The variable up.")
@click.option("--group", metavar="COLUMN", help="The group column, in place of the spec's.")
@click.option("-o", "--output", type=FILE, required=True, help="The HTML page to write.")
def explore(
    data: Path | None, spec: Path | None, x: str | None, y: str | None, group: str | None, output: Path
) -> None:
    """Write an offline page for trying LDA on two variables, from DATA if it is given."""
    from lda_report.api.tasks import write_explorer

    if any([data, x, y, group]) and not (data and x and y and (spec or group)):
        raise click.UsageError("To start from data, give DATA, a SPEC or --group, and both --x and --y.")
    write_explorer(data, spec, group, (x or "", y or ""), output)
    _wrote(output)


@commands.command()
def schema() -> None:
    """Print the spec's JSON Schema, for editors."""
    from lda_report.spec.load import json_schema

    click.echo(json_schema(), nl=False)
