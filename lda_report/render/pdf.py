"""The HTML page, with its print styles, to PDF."""

import contextlib
import io
import logging
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import matplotlib

from lda_report.errors import InputError
from lda_report.resources import resource

NO_PANGO = """PDF needs the Pango library, which was not found. HTML works without it. To install it:
  Debian, Ubuntu: sudo apt-get install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0
  Fedora:         sudo dnf install pango
  macOS:          brew install pango
  Windows, conda: conda install -c conda-forge pango"""

# The file, and the CSS that describes it. DejaVu, from matplotlib, has the signs that Liberation lacks.
FACES = {
    "LiberationSans-Regular.ttf": 'font-family: "Liberation Sans"',
    "LiberationSans-Bold.ttf": 'font-family: "Liberation Sans"; font-weight: bold',
    "LiberationSans-Italic.ttf": 'font-family: "Liberation Sans"; font-style: italic',
    "DejaVuSans.ttf": 'font-family: "DejaVu Sans"',
}


def render_pdf(html: str) -> tuple[bytes, list[str]]:
    """The PDF, and the characters in it that no font on this machine can draw."""
    try:
        # WeasyPrint prints advice of its own when Pango is missing.
        with contextlib.redirect_stdout(io.StringIO()):
            import weasyprint
    except OSError:
        raise InputError(NO_PANGO) from None
    from weasyprint.text.fonts import FontConfiguration
    from weasyprint.urls import URLFetcher, URLFetcherResponse

    class OwnFilesOnly(URLFetcher):  # type: ignore[misc]
        """The default fetcher would read any local file or address that a template names."""

        def fetch(self, url: str, headers: Any = None) -> Any:
            name = url.removeprefix("font:")
            if name not in FACES:
                return super().fetch(url, headers)
            ours = "Liberation" in name
            folder = resource("templates") / "fonts" if ours else Path(matplotlib.get_data_path()) / "fonts/ttf"
            return URLFetcherResponse(url, (folder / name).read_bytes())

    fetcher, fonts = OwnFilesOnly(allowed_protocols=["data"]), FontConfiguration()
    faces = "".join(f'@font-face {{ {face}; src: url("font:{name}") }}' for name, face in FACES.items())
    with _undrawable() as characters:
        sheet = weasyprint.CSS(string=faces, font_config=fonts, url_fetcher=fetcher)
        pdf: bytes = weasyprint.HTML(string=html, url_fetcher=fetcher).write_pdf(stylesheets=[sheet], font_config=fonts)
    return pdf, list(dict.fromkeys(characters))


@contextlib.contextmanager
def _undrawable() -> Iterator[list[str]]:
    """WeasyPrint tells of a missing glyph only in its log."""
    characters: list[str] = []

    def collect(record: logging.LogRecord) -> bool:
        if ".notdef" in (message := record.getMessage()):
            characters.extend(chr(int(point, 16)) for point in re.findall(r"U\+([0-9A-F]+)", message))
        return True

    logger = logging.getLogger("weasyprint")
    logger.addFilter(collect)
    try:
        yield characters
    finally:
        logger.removeFilter(collect)
