"""Compute precision-recall and ROC curves for one class against the rest.

The rows of a point are those with `scores >= threshold`.
"""

from bisect import bisect_left
from dataclasses import dataclass
from typing import cast

import numpy as np

from rightwrong.metrics.statistics import share
from rightwrong.support.array_types import Amounts, Floats, Mask, ratios

_POINTS = 1000


@dataclass(frozen=True)
class Point:
    """The true and false positives at one threshold, with the precision and recall that follow."""

    threshold: float
    hits: float
    """Rows, or under sampling weights their weight, as are the three below."""
    false_alarms: float
    positives: float
    negatives: float

    @property
    def precision(self) -> float | None:
        return share(self.hits, self.hits + self.false_alarms)

    @property
    def recall(self) -> float | None:
        return share(self.hits, self.positives)

    @property
    def false_alarm_rate(self) -> float | None:
        return share(self.false_alarms, self.negatives)

    @property
    def accuracy(self) -> float | None:
        return share(self.hits + self.negatives - self.false_alarms, self.positives + self.negatives)


@dataclass(frozen=True, eq=False)
class Sweep:
    """The true and false positives at every distinct score, from the highest down.

    The first threshold is infinity, which takes no row.
    """

    thresholds: Floats
    hits: Amounts
    false_alarms: Amounts

    @property
    def positives(self) -> float:
        return cast(float, self.hits[-1].item())

    @property
    def negatives(self) -> float:
        return cast(float, self.false_alarms[-1].item())

    def at(self, threshold: float) -> Point:
        """Look up the counts at a threshold by binary search, quickly enough to follow a drag."""
        ascending = self.thresholds[::-1]
        place = len(ascending) - 1 - bisect_left(ascending, ascending.dtype.type(threshold))
        hits, false_alarms = self.hits[place].item(), self.false_alarms[place].item()
        return Point(threshold, hits, false_alarms, self.positives, self.negatives)


@dataclass(frozen=True, eq=False)
class Curve:
    """The points of a curve to draw, by falling threshold. There are none where an axis would be 0/0."""

    x: Floats
    y: Floats
    thresholds: Floats


def sweep(scores: Floats, positive: Mask, weights: Floats | None = None) -> Sweep:
    """Count or weigh true and false positives at every threshold of a class's scores, leaving out NaN."""
    counted = ~np.isnan(scores)
    if weights is not None:
        counted &= weights > 0
        distinct, places = np.unique(scores[counted], return_inverse=True)
        sides = (
            np.bincount(places, (weights * own)[counted], len(distinct)) for own in (positive, ~positive)
        )
        hit_weights, alarm_weights = (np.append([0], side[::-1].cumsum()) for side in sides)
        return Sweep(np.append(scores.dtype.type(np.inf), distinct[::-1]), hit_weights, alarm_weights)
    ordered, own = np.sort(scores[counted]), np.sort(scores[counted & positive])
    firsts = np.flatnonzero(np.append([len(ordered) > 0], ordered[1:] != ordered[:-1]))
    levels = np.append(ordered[firsts], scores.dtype.type(np.inf))
    hits = len(own) - own.searchsorted(levels)
    taken = len(ordered) - np.append(firsts, [len(ordered)])
    return Sweep(levels[::-1], hits[::-1], (taken - hits)[::-1])


def precision_recall(swept: Sweep, points: int = _POINTS) -> Curve:
    """Build the precision-recall curve.

    Recall along x, precision along y. It starts at recall 0 with the precision of the top score.
    """
    precision = ratios(swept.hits, swept.hits + swept.false_alarms)
    precision[0] = precision[:2][-1]
    return thinned(ratios(swept.hits, swept.hits[-1:]), precision, swept.thresholds, points)


def roc(swept: Sweep, points: int = _POINTS) -> Curve:
    """Build the ROC curve: the false positive rate along x, recall along y."""
    false_alarms = ratios(swept.false_alarms, swept.false_alarms[-1:])
    return thinned(false_alarms, ratios(swept.hits, swept.hits[-1:]), swept.thresholds, points)


def thinned(x: Floats, y: Floats, thresholds: Floats, points: int = _POINTS) -> Curve:
    """Keep points evenly along the line, and both ends of every jump, so that its shape stays."""
    if np.isnan(x[-1] + y[-1]):
        return Curve(x[:0], y[:0], thresholds[:0])
    if len(x) <= points:
        return Curve(x, y, thresholds)
    travelled = np.cumsum(np.abs(np.diff(x)) + np.abs(np.diff(y)))
    steps = travelled.searchsorted(np.linspace(0, travelled[-1], points // 2 - 1))
    kept = np.unique(np.concatenate([[0, len(x) - 1], steps, steps + 1]))
    return Curve(x[kept], y[kept], thresholds[kept])
