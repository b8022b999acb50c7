"""Find the rows in scope that carry each tag, and those whose labels a model has had a hand in."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from rightwrong.review.model.row_state import Status
from rightwrong.review.model.steps import OFFERED, SUGGESTED
from rightwrong.review.views.live_counts import LiveCounts
from rightwrong.review.views.snapshot import Mark, Snapshot
from rightwrong.support.array_types import MISSING, Ints, Mask


@dataclass(frozen=True, eq=False)
class TaggedRows:
    """The rows in scope that have one tag, and the wrong ones among them."""

    tag: str
    rows: Ints
    wrong: Ints


@dataclass(frozen=True)
class SteeredRows:
    """How many scored rows came with no label, and were put forward for one or took the suggested one."""

    offered: int
    suggested: int


def decided_with(snapshot: Snapshot, key: str, rows: Ints) -> Mask:
    """Mark those of the rows whose status comes from a step with this key in its detail."""
    decisions = snapshot.decisions
    return np.append([False], decisions.steps.having(key))[decisions.decided_in[rows]]


def count_if_steered(snapshot: Snapshot, scored: int) -> SteeredRows | None:
    """Count the labels that the baseline has steered. None if they are under 2% of the scored rows."""
    if not scored or not any(snapshot.decisions.steps.having(key).any() for key in (OFFERED, SUGGESTED)):
        return None
    rows = np.flatnonzero(snapshot.decisions.status == Status.RELABELLED.value)
    rows = rows[snapshot.in_scope[rows] & (snapshot.dataset.labels[rows] == MISSING)]
    rows = rows[snapshot.marks(rows) <= Mark.RIGHT]
    offered, suggested = (decided_with(snapshot, key, rows) for key in (OFFERED, SUGGESTED))
    if np.count_nonzero(offered | suggested) < 0.02 * scored:
        return None
    return SteeredRows(int(offered.sum()), int(suggested.sum()))


def tagged_rows(snapshot: Snapshot) -> Iterator[TaggedRows]:
    for tag, everywhere in snapshot.decisions.rows_by_tag().items():
        if len(rows := everywhere[snapshot.in_scope[everywhere]]):
            yield TaggedRows(tag, rows, rows[snapshot.marks(rows) == Mark.WRONG])


def taken_from_model(snapshot: Snapshot) -> Ints:
    """The rows in scope that are right because a step on several rows gave them the predicted class.

    It goes by the outcome, so naming the class or dragging a cell of the matrix counts as P does. A set
    counts if it came nearer to the prediction, since that raises micro F1.
    """
    decisions = snapshot.decisions
    rows = np.flatnonzero(decisions.labelled_in_bulk & (decisions.status == Status.RELABELLED.value))
    rows = rows[snapshot.in_scope[rows]]
    labels = snapshot.labels(rows)
    taken = labels == snapshot.model.against(labels, rows)
    given = snapshot.task.shown(snapshot.dataset.labels[rows])
    if not snapshot.classes.untouched:  # a merge may have made the given label right as well
        taken &= labels != given
    return rows.compress(taken | snapshot.model.are_nearer(labels, given, rows))


def count_if_many_from_model(snapshot: Snapshot, live_counts: LiveCounts) -> int:
    """How many labels were taken from the model in bulk, or 0 if they are too few to matter."""
    rate = live_counts.rate

    def is_many(rows: int) -> bool:
        """Half of what would be the errors, or 2% of the rows; a handful of rows can be seen at a glance."""
        return rows >= max(3, rate.wrong) or rows >= max(10, 0.02 * rate.total)

    gaining = (
        live_counts.marks == Mark.RIGHT if snapshot.dataset.sets is None else live_counts.marks <= Mark.RIGHT
    )
    at_most = live_counts.count((live_counts.status == Status.RELABELLED) & gaining)
    if not is_many(at_most):  # which spares most key presses a pass over the rows
        return 0
    taken = len(taken_from_model(snapshot))
    return taken if is_many(taken) else 0
