"""A document to one HTML file that loads nothing."""

import base64
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jinja2
from jinja2.sandbox import SandboxedEnvironment
from markupsafe import Markup, escape
from PIL import Image

from lda_report.document.blocks import Document, Figure
from lda_report.errors import InputError
from lda_report.render.grid import Grid, Line, flatten
from lda_report.render.pictures import picture
from lda_report.resources import resource

# Rows up to which a table, or one run of rows in it, is never broken across pages.
UNBROKEN_ROWS = 12


def environment(own: Path | None = None) -> jinja2.Environment:
    """Templates in `own` replace ours by name, and reach ours as lda-report/NAME to extend them."""
    ours = jinja2.FileSystemLoader(resource("templates"))
    loaders = [jinja2.FileSystemLoader(own)] if own else []
    # A spec may come from a colleague, so its templates must not be able to run code.
    return (SandboxedEnvironment if own else jinja2.Environment)(
        loader=jinja2.ChoiceLoader([jinja2.PrefixLoader({"lda-report": ours}), *loaders, ours]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def data_url(content: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


class Pages:
    """The page for the screen and the one for print, which share their figures."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self._sources: dict[int, str] = {}

    def html(self, on_screen: bool = True) -> str:
        document = self.document
        own = Path(document.options.templates) if document.options.templates else None
        templates = environment(own)
        helpers: dict[str, Any] = {
            "flatten": flatten,
            "source_of": self._source,
            "runs_of": _runs,
            "unbroken": UNBROKEN_ROWS,
        }
        templates.globals |= helpers
        templates.filters["kind"] = lambda block: type(block).__name__.lower()
        templates.filters["prose"] = _prose
        logo = document.logo and data_url(document.logo, _media_type(document.logo))
        try:
            return templates.get_template("report.html").render(
                document=document, logo=logo, form=document.form() if on_screen else None
            )
        except (jinja2.TemplateError, RecursionError, UnicodeError, TypeError, ArithmeticError) as error:
            if own is None:
                raise
            line = f", {error.name}, line {error.lineno}" if isinstance(error, jinja2.TemplateSyntaxError) else ""
            hint = ' To extend ours, write {% extends "lda-report/report.html" %}.' * isinstance(error, RecursionError)
            raise InputError(
                f"The templates in {own}{line} cannot be used: {type(error).__name__}: {error}.{hint}"
            ) from None

    def _source(self, figure: Figure) -> str:
        if id(figure) not in self._sources:
            self._sources[id(figure)] = data_url(picture(figure, "svg"), "image/svg+xml")
        return self._sources[id(figure)]


def _prose(text: str) -> Markup:
    """Pango would break a line after the point of a number such as .001."""
    return Markup(re.sub(r"(?<!\w)\.\d+", r'<span class="number">\g<0></span>', str(escape(text))))


def _media_type(image: bytes) -> str:
    return Image.MIME[Image.open(io.BytesIO(image)).format or ""]


def _runs(grid: Grid) -> Iterator[list[Line]]:
    """The rows under each outer head."""
    starts = [0] + [number for number, line in enumerate(grid.body) if line.opens]
    return (grid.body[start:stop] for start, stop in zip(starts, [*starts[1:], None], strict=True))
