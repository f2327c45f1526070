"""Array types, and ways through a large matrix that keep temporaries small.

A matrix of cases has a row for each case and is stored column by column, because most work is per variable.
"""

import ctypes
import os
import platform
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

# numpy's stubs lose the dtype in arithmetic, so these names are for the reader and not the type checker.
Floats = NDArray[Any]
Ints = NDArray[Any]
Bools = NDArray[Any]
Item = TypeVar("Item")
Result = TypeVar("Result")

BLOCK_CELLS = 200_000
THREADS_FROM = 3
# Each thread holds its own temporaries.
MOST_THREADS = 4


def blocks(count: int, cells_each: int) -> Iterator[slice]:
    """Slices over `count` rows or columns, each small enough to stay in the processor's cache."""
    step = max(1, BLOCK_CELLS // max(1, cells_each))
    return (slice(start, start + step) for start in range(0, count, step))


def on_all_cores(work: Callable[[Item], Result], items: Iterable[Item], most: int = MOST_THREADS) -> Iterator[Result]:
    """Results in order. Threads pay where the work is in large calls, which release the interpreter's lock."""
    with ThreadPoolExecutor(min(os.cpu_count() or 1, most)) as pool:
        yield from pool.map(work, items)


def _map_blocks(work: Callable[[slice], Result], count: int, cells_each: int) -> Iterator[Result]:
    parts = list(blocks(count, cells_each))
    return map(work, parts) if len(parts) < THREADS_FROM else on_all_cores(work, parts)


def each_block(work: Callable[[slice], None], count: int, cells_each: int) -> None:
    """Run `work` on every block, on several cores. It must write only to its own block."""
    list(_map_blocks(work, count, cells_each))


def sum_blocks(work: Callable[[slice], Floats], count: int, cells_each: int) -> Floats:
    """Added in order, so that the last digit does not depend on the number of cores."""
    return np.asarray(sum(_map_blocks(work, count, cells_each)))


def release_freed_memory() -> None:
    """glibc keeps what a large table's columns took, and cannot reuse it for a whole matrix."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def take_rows(values: Floats, rows: Ints) -> Floats:
    taken = np.empty((len(rows), values.shape[1]), values.dtype, order="F")

    def take(columns: slice) -> None:
        taken[:, columns] = np.take(values.T[columns], rows, axis=1).T

    each_block(take, values.shape[1], len(rows))
    return taken


def take_columns(values: Floats, columns: Ints) -> Floats:
    """The given columns, without a copy when that is all of them in order."""
    if len(columns) == values.shape[1] and (columns == np.arange(len(columns))).all():
        return values
    return values.T[columns].T


def complete_rows(values: Floats) -> Bools:
    return np.asarray(~np.isnan(values.sum(axis=1)))


def two_valued(values: Floats) -> Bools:
    """For each column, whether it holds at most two different values. NaN is not a value."""
    answer = np.ones(values.shape[1], dtype=bool)
    # The first rows settle nearly every column, so that few need a full pass.
    for part in (values[:50], values):
        open_columns = part[:, answer]
        low = np.fmin.reduce(open_columns, axis=0, initial=np.inf)
        high = np.fmax.reduce(open_columns, axis=0, initial=-np.inf)
        answer[answer] = ~((open_columns > low) & (open_columns < high)).any(axis=0)
    return answer
