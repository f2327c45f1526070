"""A pivot table flattened to rows of cells, once for every format, and split into panels that fit a page."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby
from typing import NamedTuple

import numpy as np
from PIL import ImageFont

from lda_report.document.formats import Format, Value
from lda_report.document.table import Heads, Table
from lda_report.resources import resource

# Widths are in ems of the table's font. The narrower paper, A4, has this many between its margins.
PAGE_WIDTH = 61.0
PADDING = 1.25
WIDEST_STUB = 34.0
WIDEST_TEXT = 27.0
WIDEST_HEAD_WORD = 11.0
SHORT_TEXT = 12.0
NARROWEST = 3.4
NARROWEST_TABLE = 30.0
# In a long run of rows the outer head comes again this often, so that a page never starts far from one.
HEAD_EVERY = 15


class Head(NamedTuple):
    text: str
    row: int
    column: int
    rows: int = 1
    columns: int = 1
    mark: str = ""


class Entry(NamedTuple):
    text: str
    mark: str
    value: Value
    format: Format


class Line(NamedTuple):
    """A row of the body. A head that repeats the one above has no text. `opens` marks a new run of rows."""

    heads: list[Head]
    entries: list[Entry]
    opens: bool


@dataclass(frozen=True)
class Grid:
    """`widths` covers the `stub` columns of row heads, and then the others."""

    head: list[list[Head]]
    body: list[Line]
    stub: int
    widths: list[float]

    @property
    def width(self) -> float:
        return sum(self.widths)

    def alignment(self, head: Head) -> str:
        """A column's own head is aligned as its cells are, and a spanner is centred."""
        if head.columns > 1 and head.column >= self.stub:
            return "center"
        return (
            "left"
            if head.column < self.stub or self.body[0].entries[head.column - self.stub].format.kind == "text"
            else "right"
        )


@cache
def _font() -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(
        resource("templates") / "fonts/LiberationSans-Regular.ttf", 100, layout_engine=ImageFont.Layout.BASIC
    )


@lru_cache(maxsize=4096)
def _character_width(character: str) -> float:
    # Scripts beyond this font come from some other one, whose letters may be a full em wide.
    return _font().getlength(character) / 100 if character < "\u2200" else 1.05


def text_width(text: str) -> float:
    return sum(map(_character_width, text))


def flatten(table: Table, page_width: float = PAGE_WIDTH) -> list[Grid]:
    """One grid, or several that repeat the row heads."""
    depth = max(len(table.stub), *(len(row.heads) for row in table.rows), 1)
    entries = [
        [Entry(style.text(value), mark, value, style) for value, style, mark in table.cells(row)] for row in table.rows
    ]
    heads = _row_heads(table, depth)
    stub_widths = _stub_widths(table, depth)
    widths = [_column_width(column.heads, [line[j] for line in entries]) for j, column in enumerate(table.columns)]
    paths = [column.heads for column in table.columns]
    widths = _widened_under_spanners(paths, widths)
    if table.wordy:
        shared = _share_page(table, entries, depth)
        stub_widths, widths = shared[:depth], shared[depth:]
    grids = []
    for panel in [slice(None)] if table.wordy else _panels(widths, page_width - sum(stub_widths)):
        body = [Line(names, line[panel], opens) for (names, opens), line in zip(heads, entries, strict=True)]
        # A split may leave a spanner over fewer columns than it was measured for.
        own = stub_widths + _widened_under_spanners(paths[panel], widths[panel])
        # A narrow table is stretched to carry its title and notes.
        stretch = min(max(sum(own), NARROWEST_TABLE, 1.3 * text_width(table.title) + 1), page_width) / sum(own)
        grids.append(
            Grid(_column_heads(table.stub, paths[panel], depth), body, depth, [stretch * width for width in own])
        )
    return grids


def _row_heads(table: Table, depth: int) -> list[tuple[list[Head], bool]]:
    lines: list[tuple[list[Head], bool]] = []
    above: Heads = ()
    run = 0
    for number, row in enumerate(table.rows):
        last = len(row.heads) - 1
        run = run + 1 if row.heads[:-1] == above[:-1] else 0
        again = run > 0 and run % HEAD_EVERY == 0
        heads = [
            Head(text if again or row.heads[: k + 1] != above[: k + 1] else "", number, k)
            for k, text in enumerate(row.heads[:last])
        ]
        heads.append(Head(row.heads[last], number, last, 1, depth - last, row.mark))
        lines.append((heads, number > 0 and run == 0))
        above = row.heads
    return lines


def _column_heads(stub: Heads, paths: Sequence[Heads], depth: int) -> list[list[Head]]:
    levels = max(*map(len, paths), 1 if any(stub) else 0)
    head: list[list[Head]] = [[] for _ in range(levels)]
    if levels:
        names = stub or ("",)
        head[0] = [Head(text, 0, k, levels, 1 if k < len(names) - 1 else depth - k) for k, text in enumerate(names)]
    for level in range(levels):
        for path, run in groupby(enumerate(paths), key=lambda item: item[1][: level + 1]):
            places = [place for place, _ in run]
            if len(path) > level or level == 0:
                down = levels - level if len(paths[places[0]]) <= level + 1 else 1
                head[level].append(Head(path[-1] if path else "", level, depth + places[0], down, len(places)))
    return head


def _longest_word(text: str) -> float:
    return min(max(map(text_width, re.split(r"(?<=[a-z]-)| ", text))), WIDEST_HEAD_WORD)


def _stub_widths(table: Table, depth: int) -> list[float]:
    widths = [_longest_word(name) for name in table.stub] + [0.0] * (depth - len(table.stub))
    paths = {(row.heads, row.mark) for row in table.rows}
    # The last head of a short path spans the remaining columns, so those come after the full paths.
    for path, mark in sorted(paths, key=lambda item: (-len(item[0]), item)):
        for k, text in enumerate(path):
            width = text_width(text) + (0.6 * len(mark) if k == len(path) - 1 else 0)
            spare = sum(widths[k + 1 :]) if k == len(path) - 1 else 0
            widths[k] = max(widths[k], width - spare)
    room = WIDEST_STUB if len(table.columns) < 4 else 0.7 * WIDEST_STUB
    cap = room
    while sum(min(width, cap) for width in widths) > room:
        cap -= 0.5
    return [min(width, cap) + PADDING for width in widths]


def _column_width(heads: Heads, entries: list[Entry]) -> float:
    longest = max((len(entry.text) for entry in entries), default=0)
    widest = max(
        (
            min(text_width(entry.text), WIDEST_TEXT) + 0.5 * len(entry.mark)
            for entry in entries
            if len(entry.text) >= longest - 1 or isinstance(entry.value, str)
        ),
        default=0.0,
    )
    # Room for the head in about two lines, which keeps a narrow column's head from becoming a tower.
    head = max(_longest_word(heads[-1]), min(0.58 * text_width(heads[-1]), 6.0)) if heads else 0.0
    return max(widest, head, NARROWEST - PADDING) + PADDING


def _widened_under_spanners(paths: Sequence[Heads], widths: list[float]) -> list[float]:
    widths = list(widths)
    for level in range(max(map(len, paths)) - 1):
        for path, run in groupby(enumerate(paths), key=lambda item: item[1][: level + 1]):
            places = [place for place, _ in run]
            if (
                len(path) > level
                and (short := _longest_word(path[level]) + PADDING - sum(widths[j] for j in places)) > 0
            ):
                for j in places:
                    widths[j] += short / len(places)
    return widths


def _share_page(table: Table, entries: list[list[Entry]], depth: int) -> list[float]:
    """Widths that fill the page: each column's longest word, and the rest where there is most text to wrap."""
    texts = [
        [*table.stub[k : k + 1], *(row.heads[k] for row in table.rows if k < len(row.heads))] for k in range(depth)
    ]
    texts += [[line[j].text for line in entries] for j in range(len(table.columns))]
    heads = [""] * depth + [column.heads[-1] if column.heads else "" for column in table.columns]
    least = np.array(
        [max(map(_longest_word, [head, *own])) + 2 * PADDING for head, own in zip(heads, texts, strict=True)]
    )
    most = np.maximum(least, [max(map(text_width, own)) + 2 * PADDING for own in texts])
    # A short text, such as a verdict or a figure with its range, is better not wrapped at all.
    if np.where(most < SHORT_TEXT, most, least).sum() < PAGE_WIDTH:
        least = np.where(most < SHORT_TEXT, most, least)
    if most.sum() > PAGE_WIDTH > least.sum():
        wish = np.sqrt(most - least)
        most = np.minimum(most, least + (PAGE_WIDTH - least.sum()) * wish / wish.sum())
    widths = least if least.sum() > PAGE_WIDTH else most
    return list(widths * PAGE_WIDTH / widths.sum())


def _panels(widths: list[float], room: float) -> list[slice]:
    """As few as fit, filled evenly."""

    def split(limit: float) -> list[slice]:
        starts, used = [0], 0.0
        for place, width in enumerate(widths):
            if used and used + width > limit:
                starts.append(place)
                used = 0.0
            used += width
        return [slice(start, stop) for start, stop in zip(starts, [*starts[1:], len(widths)], strict=True)]

    fewest = len(split(room))
    while fewest > 1 and len(split(room - 1)) == fewest and room > max(widths):
        room -= 1
    return split(room)
