"""List the rows that are most like one row."""

import numpy as np

from rightwrong.dataset.dataset import ALL
from rightwrong.review.views.snapshot import Snapshot
from rightwrong.similarity.neighbours import Neighbours, nearest
from rightwrong.similarity.vectors import row_vectors
from rightwrong.support.array_types import Ints
from rightwrong.support.progress import Progress

LISTED = 30


def similar_rows(
    snapshot: Snapshot, row: int, count: int, split: str | None, progress: Progress
) -> Neighbours:
    """Find a row's nearest rows in a split, or with None in all, whatever the scope and the decisions."""
    dataset, code = snapshot.dataset, snapshot.filters.split_code(ALL if split is None else split)
    among = None if code is None else dataset.splits == code
    return nearest(row_vectors(dataset, progress), row, count, among)


def rows_like(snapshot: Snapshot, row: int, progress: Progress) -> Ints:
    """List a row and the LISTED rows in scope that are most like it, nearest first. Empty if none is."""
    found = nearest(row_vectors(snapshot.dataset, progress), row, LISTED, snapshot.in_scope)
    alike = found.rows[found.similarities > 0]
    return np.append([row], alike) if len(alike) else alike
