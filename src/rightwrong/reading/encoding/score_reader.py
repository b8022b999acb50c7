"""Read a model's scores as numbers, in the order of the data's rows."""

from collections.abc import Iterable
from concurrent.futures import Executor, Future, ThreadPoolExecutor

import numpy as np
import pyarrow as pa

from rightwrong.dataset.cells import is_text
from rightwrong.errors import InputError, Notice
from rightwrong.metrics.scores.lazy_matrix import LazyMatrix, Matrix, at_rows, is_large, lazy, without_rows
from rightwrong.reading.profiling.numeric_columns import matrix_of, numbers_among
from rightwrong.reading.roles.guessing.prediction_columns import ModelColumns
from rightwrong.reading.roles.guessing.score_columns import ScoreColumns
from rightwrong.support.array_types import MISSING, THREADED_ROWS, Floats, Ints
from rightwrong.support.progress import Progress
from rightwrong.support.threads import for_each


class ScoreReader:
    """Reads scores as they are written. Parsing those that are text can begin before their join is known."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._begun: dict[ScoreColumns, Future[tuple[Floats, list[Notice]]]] = {}

    def begin(self, models: Iterable[ModelColumns], pool: Executor) -> None:
        """Parse the models' columns of text on another thread, while the join keeps just one core busy."""
        for scores in filter(None, (model.scores for model in models)):
            first = scores.columns[0]
            if is_text(first.stored.type) and not first.holds_lists:
                self._begun[scores] = pool.submit(self._from_columns, scores, None)

    def read(self, scores: ScoreColumns, rows: Ints | None, notices: list[Notice]) -> Matrix:
        """Return a row of scores for each of `rows`, and NaN at MISSING.

        The result is a new array, or else a lazy matrix, so converting it never changes the input.
        A warning about percent signs is added to `notices`.
        """
        if scores.columns[0].holds_lists:
            return _from_lists(scores, rows)
        if begun := self._begun.pop(scores, None):
            values, warnings = begun.result()
            values = values if rows is None else _reordered(values, rows)
        else:
            values, warnings = self._from_columns(scores, rows)
        notices += warnings[:1]
        return lazy(values) if values.dtype == np.float32 else values

    def _from_columns(self, scores: ScoreColumns, rows: Ints | None) -> tuple[Floats, list[Notice]]:
        columns, count = scores.columns, len(scores.columns)
        shape = len(columns[0].stored) if rows is None else len(rows), count
        narrow = is_large(*shape) and all(pa.types.is_float32(column.stored.type) for column in columns)
        values = np.empty(shape, np.float32 if narrow else np.float64, order="F")
        places = None if rows is None else rows.astype(np.intp)

        def fill(position: int) -> Notice | None:
            self._progress.report(f"Reading the scores in {columns[0].source.name}", position / count)
            numbers, warning = numbers_among(columns[position], columns)
            if places is None:
                values[:, position] = numbers
            else:  # with the default mode, NumPy would fill a second array first
                numbers.astype(values.dtype, copy=False).take(places, out=values[:, position], mode="wrap")
            return warning

        with ThreadPoolExecutor(2) as pool:
            warnings = list(filter(None, pool.map(fill, range(count))))
        if rows is not None:
            values[rows == MISSING] = np.nan
        return values, warnings


def _from_lists(scores: ScoreColumns, rows: Ints | None) -> Matrix:
    matrix = matrix_of(scores.columns[0])
    if matrix is None:
        raise InputError(scores.place, " should hold lists of numbers, all of one length. Write it again.")
    if isinstance(matrix, LazyMatrix):
        return matrix if rows is None else at_rows(matrix, rows)
    return matrix.copy() if rows is None else without_rows(matrix[rows], rows == MISSING)


def _reordered(values: Floats, rows: Ints) -> Floats:
    """Return `values[rows]` with NaN at MISSING, written over `values` if it has as many rows."""
    ordered = values if len(rows) == len(values) else np.empty((len(rows), values.shape[1]), order="F")
    places = rows.astype(np.intp)

    def move(position: int) -> None:
        ordered[:, position] = values[:, position].take(places, mode="wrap")

    for_each(move, range(values.shape[1]), threaded=values.size > THREADED_ROWS)
    ordered[rows == MISSING] = np.nan
    return ordered
