"""Work out which rows a view lists, and in what order."""

from dataclasses import replace

import numpy as np

from rightwrong.dataset.answers import AnswerRule
from rightwrong.review.model.row_state import Status
from rightwrong.review.model.team.own_answers import disputed_rows
from rightwrong.review.views.search import found_rows, noted_rows, search_terms, tagged_rows
from rightwrong.review.views.snapshot import Mark, Snapshot
from rightwrong.review.views.view import ColumnSource, Focus, ModelColumn, Only, ReviewColumn, View
from rightwrong.support.array_types import Floats, Ints, Mask
from rightwrong.support.progress import Progress

_QUICK_CELLS = 200_000
_SCORES_A_CELL = 20
"""A sort by suspicion reads every score, though far faster than a search reads a cell."""
_MARKS = {
    Only.WRONG: Mark.WRONG,
    Only.RIGHT: Mark.RIGHT,
    Only.UNLABELLED: Mark.UNLABELLED,
    Only.UNPREDICTED: Mark.UNPREDICTED,
}


def list_rows(snapshot: Snapshot, progress: Progress | None = None) -> Ints:
    progress = progress or Progress()
    view = snapshot.view
    wanted = _in_focus(snapshot, progress)
    picked = view.focus.picked
    rows = np.flatnonzero(wanted) if picked is None else picked.rows[wanted[picked.rows]]
    if view.sort is None:
        return rows
    progress.report("Sorting")
    keys = _sort_keys(snapshot, view.sort.by, rows, progress)
    # NaN sorts last either way, and equal rows keep their order.
    return rows[np.argsort(-keys if view.sort.descending else keys, kind="stable")]


def is_quick(snapshot: Snapshot) -> bool:
    """Whether the rows can be listed and counted between two frames."""
    dataset, view, filters = snapshot.dataset, snapshot.view, snapshot.filters
    scores = snapshot.model.model.scores if snapshot.model.model and view.sort else None
    width = max(len(dataset.columns), 1, len(scores.classes) // _SCORES_A_CELL if scores else 0)
    is_small = len(dataset) * width <= _QUICK_CELLS
    if is_small and not any(column.on_disk for column in dataset.columns):
        return True
    return view.sort is None and filters.has(
        view.scope.conditions, search_terms(snapshot), snapshot.model.model
    )


def lists_alike(old: View, new: View) -> bool:
    """Whether only the threshold has moved, and the rows are listed without regard to marks or decisions."""
    is_plain = old.focus == Focus() and (old.sort is None or isinstance(old.sort.by, int))
    return is_plain and old.threshold != new.threshold and replace(old, threshold=new.threshold) == new


def count_checked(snapshot: Snapshot, rows: Ints) -> int:
    status = snapshot.decisions.status
    return int(np.count_nonzero(status if len(rows) == len(status) else status[rows]))


def _in_focus(snapshot: Snapshot, progress: Progress) -> Mask:
    focus, status = snapshot.view.focus, snapshot.decisions.status
    rows = snapshot.in_scope.copy()
    for only in focus.only - ({Only.RIGHT, Only.WRONG} if focus.one_class else set()):
        if only is Only.PARTLY_RIGHT:
            rows &= snapshot.partly_right()
        elif only in _MARKS:
            rows &= snapshot.marks() == _MARKS[only]
        elif only in (Only.EXTRACTED, Only.UNREAD):
            rows &= _answered(snapshot, only)
        elif only is Only.FLAGGED:
            rows &= snapshot.decisions.flagged
        elif only is Only.DISPUTED:
            rows &= np.bincount(disputed_rows(snapshot.decisions), minlength=len(rows)) > 0
        elif only is Only.NOTED:
            rows &= noted_rows(snapshot, bool)
        elif only is Only.CHECKED:
            rows &= status != Status.UNCHECKED
        else:
            rows &= status == Status[only.name]
    if any(name is not None for name in (focus.label, focus.prediction, focus.one_class)):
        rows &= (status != Status.EXCLUDED) & snapshot.model.in_focus(focus, snapshot.labels())
    if (tag := focus.tag) is not None:
        rows &= tagged_rows(snapshot, lambda name: name == tag.casefold())
    if focus.search:
        rows &= found_rows(snapshot, progress)
    return rows


def _answered(snapshot: Snapshot, only: Only) -> Mask:
    rules = snapshot.model.answer_rules
    if rules is None:
        return np.zeros(len(snapshot.dataset), np.bool_)
    return np.asarray(rules == AnswerRule.UNREAD if only is Only.UNREAD else rules > AnswerRule.UNREAD)


def _sort_keys(snapshot: Snapshot, by: ColumnSource, rows: Ints, progress: Progress) -> Floats | Ints:
    decisions = snapshot.decisions
    match by:
        case ReviewColumn.MARK:
            return 2 * snapshot.marks(rows) + snapshot.partly_right(rows)
        case ReviewColumn.LABEL | ReviewColumn.PREDICTION:
            codes = snapshot.labels(rows) if by is ReviewColumn.LABEL else snapshot.model.codes[rows]
            return snapshot.task.sort_keys(codes)
        case ModelColumn():
            codes = snapshot.codes_of(by.name)[rows]
            return snapshot.task.sort_keys(codes)
        case ReviewColumn.CONFIDENCE:
            figures = snapshot.confidence()
            return np.zeros(len(rows)) if figures is None else figures[rows]
        case ReviewColumn.SUSPICION:
            figures = snapshot.model.suspicion(snapshot.labels(), about=snapshot.view.focus.one_class)
            return np.zeros(len(rows)) if figures is None else figures[rows]
        case ReviewColumn.STATUS:
            return decisions.status[rows] * 2 + decisions.flagged[rows]
        case ReviewColumn.NOTE:
            ranks = {note: rank for rank, note in enumerate(sorted(set(decisions.notes.values())))}
            keys = np.full(len(snapshot.dataset), np.nan)
            keys[list(decisions.notes)] = [ranks[note] for note in decisions.notes.values()]
            return keys[rows]
        case ReviewColumn.TAGS:
            keys = np.full(len(snapshot.dataset), np.nan)
            for rank, tagged in reversed(list(enumerate(decisions.rows_by_tag().values()))):
                keys[tagged] = rank  # a row goes by its first tag
            return keys[rows]
        case ReviewColumn.ROW:
            return rows
    return snapshot.filters.sort_keys(by, progress)[rows]
