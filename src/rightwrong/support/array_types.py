"""The NumPy array types that all layers share, and small helpers for missing values."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rightwrong.support.threads import for_each

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Amounts = NDArray[Any]
"""Numbers of rows, or under sampling weights the sums of their weights."""
Mask = NDArray[np.bool_]

MISSING = -1
"""The code of a label, prediction, split or value that a row lacks."""
BLOCK_ROWS = 2**16
THREADED_ROWS = 2**19
"""Work on fewer rows ends before threads pay off."""


def blocks(count: int) -> Iterator[slice]:
    """Cut some rows into runs whose temporary arrays stay in the processor's cache."""
    return (slice(start, min(start + BLOCK_ROWS, count)) for start in range(0, count, BLOCK_ROWS))


def evenly_spaced(rows: int, most: int) -> Ints:
    """Return up to `most` positions at equal steps, from the first to the last. Saved keys rest on these."""
    return np.arange(rows) if rows <= most else np.linspace(0, rows - 1, most).astype(np.int64)


def look_up(table: Ints, codes: Ints) -> Ints:
    """Return `table[codes]`, several times as fast for millions of codes."""
    if len(codes) <= BLOCK_ROWS:
        return table[codes]
    found = np.empty(codes.shape, table.dtype)

    def fill(rows: slice) -> None:
        found[rows] = table.take(codes[rows])

    for_each(fill, blocks(len(codes)), threaded=len(codes) > THREADED_ROWS)
    return found


def count_codes(codes: Ints, size: int) -> Ints:
    """Count the rows that hold each of `size` codes, leaving out MISSING, without a wide copy of them."""
    counts = np.zeros(size + 1, np.int64)
    for rows in blocks(len(codes)):
        counts += np.bincount(np.add(codes[rows], 1, dtype=np.intp), minlength=size + 1)
    return counts[1:]


def recode(codes: Ints, table: Ints) -> Ints:
    """Look each code up in a table, leaving MISSING as it is."""
    return look_up(np.append(table, [MISSING]).astype(np.int32), codes)


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """Lay several ranges of whole numbers end to end."""
    shifts = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
    return np.asarray(shifts + np.arange(len(shifts)))


def ratios(parts: Ints | Floats, wholes: Ints | Floats) -> Floats:
    """Divide, with NaN for 0/0."""
    shape = np.broadcast_shapes(parts.shape, wholes.shape)
    shares: Floats = np.divide(parts, wholes, out=np.full(shape, np.nan), where=wholes != 0)
    return shares


def defined(value: float) -> float | None:
    """Convert a NumPy number for Python and JSON: a float, or None for NaN."""
    return None if np.isnan(value) else float(value)


def mean_of_defined(figures: Floats) -> float | None:
    known = figures[~np.isnan(figures)]
    return float(known.mean()) if len(known) else None
