"""Read score columns as one matrix of numbers, all on one scale."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa

from rightwrong.errors import InputError, Notice
from rightwrong.metrics.scores.lazy_matrix import (
    LazyMatrix,
    Matrix,
    at_rows,
    is_large,
    lazy,
    without_rows,
)
from rightwrong.reading.profiling.column_profile import ColumnProfile
from rightwrong.reading.profiling.numeric_columns import matrix_of, written_numbers
from rightwrong.reading.profiling.percent_signs import ROUNDING
from rightwrong.reading.roles.guessing.score_columns import ScoreColumns
from rightwrong.support.array_types import MISSING, Floats, Ints
from rightwrong.support.progress import Progress


def read_score_values(
    scores: ScoreColumns, rows: Ints | None, notices: list[Notice], progress: Progress
) -> Matrix:
    """Return the scores as written, with a row for each of `rows` and NaN at MISSING.

    The result is a new array, or else a lazy matrix, so converting it never changes the input.
    A warning about percent signs is added to `notices`.
    """
    first = scores.columns[0]
    if not first.holds_lists:
        return _from_columns(scores, rows, notices, progress)
    matrix = matrix_of(first)
    if matrix is None:
        raise InputError(scores.place, " should hold lists of numbers, all of one length. Write it again.")
    if isinstance(matrix, LazyMatrix):
        return matrix if rows is None else at_rows(matrix, rows)
    return matrix.copy() if rows is None else without_rows(matrix[rows], rows == MISSING)


def _from_columns(
    scores: ScoreColumns, rows: Ints | None, notices: list[Notice], progress: Progress
) -> Matrix:
    source, count = scores.columns[0].source, len(scores.columns)
    shape = len(scores.columns[0].stored) if rows is None else len(rows), count
    narrow = is_large(*shape) and all(pa.types.is_float32(column.stored.type) for column in scores.columns)
    values = np.empty(shape, np.float32 if narrow else np.float64, order="F")
    absent = np.empty(0, np.intp) if rows is None else np.flatnonzero(rows == MISSING)
    places = None if rows is None else rows.astype(np.intp)

    def fill(position: int) -> Notice | None:
        progress.report(f"Reading the scores in {source.name}", position / count)
        numbers, warning = _on_shared_scale(scores.columns[position], scores)
        if places is None:
            values[:, position] = numbers
        else:  # with the default mode, NumPy would fill a second array first
            numbers.astype(values.dtype, copy=False).take(places, out=values[:, position], mode="wrap")
        values[absent, position] = np.nan
        return warning

    with ThreadPoolExecutor(2) as pool:
        notices += list(filter(None, pool.map(fill, range(count))))[:1]
    return lazy(values) if narrow else values


def _on_shared_scale(column: ColumnProfile, scores: ScoreColumns) -> tuple[Floats, Notice | None]:
    """Read one score column on the scale of them all, with a warning if its percent signs leave a doubt."""
    numbers, signs = written_numbers(column)
    others = (other for other in scores.columns if other is not column)
    if signs is None or (signs.unsigned_within(100) and any(map(_is_out_of_100, others))):
        return numbers, None
    if not (doubt := signs.doubt()):
        return signs.on_one_scale(), None
    message = (
        f"{column.place} has a % in only some cells, first in row {int(signs.signed.argmax()) + 1:,}. "
        f"{doubt} If that is wrong, write every cell the same way."
    )
    return signs.on_one_scale(), Notice("scores-as-percentages", message)


def _is_out_of_100(column: ColumnProfile) -> bool:
    """Whether a column goes past 1 with few percent signs or none, and so is not divided as it is read."""
    numbers = column.sample_numbers
    return numbers is not None and not column.in_percent and bool(1 + ROUNDING < np.nanmax(numbers) <= 100)
