"""Compute the metrics that need scores: average precision, ROC AUC, log loss and top-k accuracy."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from rightwrong.metrics.sampling import PLAIN, Sampling
from rightwrong.metrics.scores.confidence import has_scores, label_ranks, score_of
from rightwrong.metrics.scores.curves import sweep
from rightwrong.metrics.scores.lazy_matrix import LazyMatrix, Matrix
from rightwrong.metrics.set_counts import ClassSets
from rightwrong.metrics.statistics import Rate
from rightwrong.support.array_types import MISSING, Floats, Ints, Mask, defined, mean_of_defined, ratios

_EPSILON = np.finfo(np.float64).eps
_TILE_CELLS, _TILE_COLUMNS, _BANDS = 1 << 15, 32, 32


@dataclass(frozen=True, eq=False)
class Ranking:
    """A model's average precision, ROC AUC, log loss and top-k accuracy."""

    rows: int
    """The labelled rows that have scores."""
    average_precision: Floats
    """For each class, against the rest; NaN without true rows."""
    auc: Floats
    """For each class, against the rest; NaN unless both have true rows."""
    mean_average_precision: float | None
    roc_auc: float | None
    log_loss: float | None
    top_k: Rate | None


def rank(
    values: Matrix,
    columns: Ints,
    labels: Ints,
    size: int,
    *,
    sum_to_one: bool,
    top_k: int | None,
    positive: int | None,
    listed_only: bool = False,
    sampling: Sampling = PLAIN,
) -> Ranking:
    """Compute the ranking metrics over the rows that have a label and scores, among `size` classes."""
    counted = has_scores(values) & (labels != MISSING)
    own = score_of(values, columns, labels)[counted]
    kept = slice(None) if counted.all() else counted
    if (weights := sampling[kept].weights) is None:
        average_precision, auc = _against_rest(values, kept, columns, labels[kept], own, size)
    else:
        average_precision, auc = _weighted_against_rest(values[kept], columns, labels[kept], weights, size)
    roc_auc = mean_of_defined(auc)
    if positive is not None and size == 2 and sum_to_one:
        # Both classes have the same curve, but the other's scores may be 1 - p, which rounds small p away.
        roc_auc = defined(auc[positive])
    hits = None
    if top_k is not None:
        ranks = label_ranks(values, columns, labels, listed_only)
        hits = sampling.rate(counted, (ranks != MISSING) & (ranks < top_k))
    log_loss = (
        _log_loss(own, weights) if sum_to_one and len(own) and (weights is None or weights.any()) else None
    )
    return Ranking(
        len(own), average_precision, auc, mean_of_defined(average_precision), roc_auc, log_loss, hits
    )


def rank_sets(
    values: Matrix, columns: Ints, sets: ClassSets, labels: Ints, size: int, weights: Floats | None = None
) -> Ranking:
    """Compute each class's average precision and AUC, where a label is a set. Unscored classes have none."""
    counted = has_scores(values) & (labels != MISSING)
    rows, members = sets.pairs(np.where(counted, labels, MISSING))
    order = np.argsort(members.astype(np.min_scalar_type(size)), kind="stable")
    by_class = np.split(rows[order], np.bincount(members, minlength=size).cumsum())
    average_precision, auc = np.full((2, size), np.nan)
    for code, scores in zip(columns, _columns(values), strict=True):
        if weights is not None:
            positive = np.bincount(by_class[code], minlength=len(labels)) > 0
            average_precision[code], auc[code] = _weighted_areas(
                scores[counted], positive[counted], weights[counted]
            )
        elif len(by_class[code]):
            average_precision[code], auc[code] = _areas(scores[by_class[code]], scores[counted])
    means = mean_of_defined(average_precision), mean_of_defined(auc)
    return Ranking(int(np.count_nonzero(counted)), average_precision, auc, *means, None, None)


def _against_rest(
    values: Matrix, kept: slice | Mask, columns: Ints, labels: Ints, own: Floats, size: int
) -> tuple[Floats, Floats]:
    support = np.bincount(labels, minlength=size)
    starts = np.cumsum(support) - support
    # A stable sort of 16-bit numbers is a radix sort.
    by_class = own[np.argsort(labels.astype(np.min_scalar_type(size)), kind="stable")]
    # A class without a column ties on every row, which ranks no better than chance.
    average_precision = np.where(support > 0, support / max(len(labels), 1), np.nan)
    auc = np.where((support > 0) & (support < len(labels)), 0.5, np.nan)
    for code, scores in zip(columns, _columns(values), strict=True):
        if support[code]:
            positives = by_class[starts[code] : starts[code] + support[code]]
            average_precision[code], auc[code] = _areas(positives, scores[kept])
    return average_precision, auc


def _weighted_against_rest(values: Matrix, columns: Ints, labels: Ints, weights: Floats, size: int) -> Floats:
    support = np.bincount(labels, weights, size)
    # A class without a column ties on every row, as without weights.
    areas = np.array([ratios(support, support.sum()), np.where(support < support.sum(), 0.5, np.nan)])
    areas[:, support == 0] = np.nan
    for code, scores in zip(columns, _columns(values), strict=True):
        if support[code]:
            areas[:, code] = _weighted_areas(scores, labels == code, weights)
    return areas


def _weighted_areas(scores: Floats, positive: Mask, weights: Floats) -> tuple[float, float]:
    swept = sweep(scores, positive, weights)
    if not swept.positives:
        return np.nan, np.nan
    hits, alarms = swept.hits, swept.false_alarms
    precision = float(np.diff(hits) @ (hits[1:] / (hits + alarms)[1:])) / swept.positives
    pairs = swept.positives * swept.negatives
    return precision, float(np.diff(alarms) @ (hits[1:] + hits[:-1])) / 2 / pairs if pairs else np.nan


def _areas(positives: Floats, scores: Floats) -> tuple[float, float]:
    """Average precision and AUC, from the scores of a class's rows and of all rows. Sorts both in place."""
    positives.sort()
    scores.sort()
    firsts = np.flatnonzero(np.append([True], positives[1:] != positives[:-1]))
    levels, tied = positives[firsts], np.diff(firsts, append=len(positives))
    below, up_to = scores.searchsorted(levels, "left"), scores.searchsorted(levels, "right")
    precision = (len(positives) - firsts) / (len(scores) - below)
    pairs = len(positives) * (len(scores) - len(positives))
    # Mann-Whitney: a tie is half a win, and the wins of the positives over each other are taken off.
    wins = (int((tied * (below + up_to)).sum()) - len(positives) ** 2) / 2
    return float((tied * precision).sum()) / len(positives), wins / pairs if pairs else np.nan


def _columns(values: Matrix) -> Iterator[Floats]:
    """A contiguous copy of each column, valid until the next is asked for."""
    if not isinstance(values, LazyMatrix) and values.strides[0] == values.itemsize:
        yield from (column.copy() for column in values.T)
        return
    # Reading a row-major array column by column would miss the cache on every cell.
    # A lazy matrix may be stored in a quarter of the width, so its band is kept to a small share of it.
    width = min(_TILE_COLUMNS, -(-values.shape[1] // (_BANDS if isinstance(values, LazyMatrix) else 1)))
    turned, step = np.empty((width, len(values)), values.dtype), _TILE_CELLS // width
    for first in range(0, values.shape[1], width):
        band = turned[: values.shape[1] - first]
        for start in range(0, len(values), step):
            band[:, start : start + step] = np.asarray(values[start : start + step, first : first + width]).T
        yield from band


def _log_loss(own: Floats, weights: Floats | None) -> float:
    return float(np.average(-np.log(np.clip(own, _EPSILON, 1 - _EPSILON, dtype=np.float64)), weights=weights))
