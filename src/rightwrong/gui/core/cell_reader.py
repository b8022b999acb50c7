"""Give the window the texts of cells, and read those that are on disk in the background."""

import time
from collections import OrderedDict
from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import QObject, Signal

from rightwrong.dataset.column import Column
from rightwrong.dataset.stored.sampling import sampled_cells
from rightwrong.errors import InputError
from rightwrong.gui.core.background_jobs import JobRunner
from rightwrong.gui.widgets.wording import for_window
from rightwrong.support.array_types import Ints
from rightwrong.support.progress import Cancelled, Progress

PLACEHOLDER = "…"
"""Stands for a cell that is not yet read."""
_JOB = "Reading rows"
_MOST_WAITING = 48
"""An older request has mostly been scrolled past. If not, its widget makes it again."""
_MOST_CHARACTERS, _CHARACTERS_AN_ENTRY, _LEAST_KEPT = 2**25, 250, 1024
_JOB_SECONDS = 0.03

Requests = dict[tuple[Column, tuple[int, ...]], Ints]
"""Some rows of a column each, in the order in which they were asked for."""
Cells = dict[tuple[Column, int], str]


class CellReader(QObject):
    """A cache of cells that one job at a time fills: the current row, the newest request, then rows ahead.

    A column in memory bypasses it.
    """

    loaded = Signal()
    """Some cells have come while a placeholder was showing. Whoever still lacks any must ask again."""
    problem_changed = Signal()

    def __init__(self, runner: JobRunner, parent: QObject) -> None:
        super().__init__(parent)
        self._runner = runner
        self._kept: OrderedDict[tuple[Column, int], str] = OrderedDict()
        self._characters = 0
        self._urgent: Requests = {}
        self._in_sight: Requests = {}
        self._ahead: Requests = {}
        self._is_awaited = False
        self.problem = ""
        """Why no more cells are read, if a read has failed."""

    @property
    def is_busy(self) -> bool:
        return _JOB in self._runner.jobs

    def texts(self, column: Column, rows: Ints) -> list[str]:
        """Return the texts of some rows, with PLACEHOLDER for each that `loaded` will announce."""
        if not column.on_disk:
            return column.texts(rows)
        self.has(column, rows)
        return [self._kept.get((column, row), PLACEHOLDER) for row in rows.tolist()]

    def has(self, column: Column, rows: Ints) -> bool:
        """Whether some cells are at hand. If not, they are asked for."""
        missing = self._missing([column], rows)
        if missing:
            self._is_awaited = True
            self._in_sight = _with_newest(self._in_sight, missing)
            self._start()
        return not missing

    def has_row(self, columns: Iterable[Column], row: Ints) -> bool:
        """Whether the current row's cells are at hand. If not, they are read before any others."""
        missing = self._missing(columns, row)
        if missing:
            self._is_awaited, self._urgent = True, missing
            self._start()
        return not missing

    def read_ahead(self, columns: Iterable[Column], rows: Ints) -> None:
        """Read some cells once nothing in sight is waiting."""
        if missing := self._missing(columns, rows):
            self._ahead = _with_newest(self._ahead, dict(reversed(missing.items())))
            self._start()

    def try_again(self) -> None:
        """Go on reading after a failure, as when a file is back in its place."""
        if self.problem:
            self.problem = ""
            self.problem_changed.emit()
            self.loaded.emit()

    def _missing(self, columns: Iterable[Column], rows: Ints) -> Requests:
        missing: Requests = {}
        for column in (column for column in columns if column.on_disk):
            unread = []
            for place, row in enumerate(rows.tolist()):
                if (column, row) in self._kept:
                    self._kept.move_to_end((column, row))
                else:
                    unread.append(place)
            if unread:
                missing[column, tuple(rows[unread].tolist())] = rows[unread]
        return missing

    def _start(self) -> None:
        if self.problem or self.is_busy:
            return
        # Rows ahead get a job of their own, or they would hold back what is in sight.
        awaited = self._urgent or dict(reversed(self._in_sight.items()))
        if requests := awaited or dict(reversed(self._ahead.items())):
            read = partial(_read, list(requests.items()))
            self._runner.start(_JOB, read, self._keep, self._fail, quiet=True)

    def _keep(self, cells: Cells) -> None:
        for key, text in cells.items():
            if key not in self._kept:
                self._kept[key] = text
                self._characters += len(text) + _CHARACTERS_AN_ENTRY
        self._urgent, self._in_sight, self._ahead = (
            {key: rows for key, rows in own.items() if any((key[0], row) not in self._kept for row in key[1])}
            for own in (self._urgent, self._in_sight, self._ahead)
        )
        while self._characters > _MOST_CHARACTERS and len(self._kept) > max(_LEAST_KEPT, len(cells)):
            self._characters -= len(self._kept.popitem(last=False)[1]) + _CHARACTERS_AN_ENTRY
        if self._is_awaited:
            self._is_awaited = False
            self.loaded.emit()
        self._start()

    def _fail(self, error: Exception) -> None:
        cause = error.__cause__ if isinstance(error, Cancelled) else error
        # Reading stops, or each repaint would meet the same error.
        self.problem = for_window(cause) if isinstance(cause, InputError) else "The rows cannot be read."
        self._urgent, self._in_sight, self._ahead = {}, {}, {}
        self.problem_changed.emit()
        if not isinstance(error, Cancelled):
            raise error


def _with_newest(waiting: Requests, new: Requests) -> Requests:
    older = [item for item in waiting.items() if item[0] not in new]
    return dict([*older, *new.items()][-_MOST_WAITING:])


def _read(requests: list[tuple[tuple[Column, tuple[int, ...]], Ints]], progress: Progress) -> Cells:
    """Read the first requests, and stop soon enough for a newer one to come before the rest."""
    cells: Cells = {}
    end = time.monotonic() + _JOB_SECONDS
    for (column, listed), rows in requests:
        progress.report(_JOB)
        sampled_cells(column, 1)  # wording a cell takes its column's sample, as for a preamble
        cells |= zip(((column, row) for row in listed), column.texts(rows), strict=True)
        if time.monotonic() > end:
            break
    return cells
