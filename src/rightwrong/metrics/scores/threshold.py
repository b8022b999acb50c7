"""Find the best threshold for two classes, where `probability >= threshold` predicts the positive one.

Any threshold between two neighbouring scores does the same, so the roundest is given. Of equally good
ones, that nearest to 0.5 wins. Each function gives None where its figure is 0/0.
"""

import numpy as np

from rightwrong.metrics.cutpoints import roundest
from rightwrong.metrics.scores.curves import Point, Sweep
from rightwrong.support.array_types import Floats, Ints

_USUAL = 0.5


def best_accuracy(swept: Sweep) -> Point | None:
    if not swept.positives + swept.negatives:
        return None
    return best_by(swept, swept.hits - swept.false_alarms)


def best_f_beta(swept: Sweep, beta: float = 1.0) -> Point | None:
    if not swept.positives:
        return None
    hits, taken = swept.hits[1:], (swept.hits + swept.false_alarms)[1:]
    return best_by(swept, np.append([0], hits / (beta**2 * swept.positives + taken)))


def for_recall(swept: Sweep, recall: float) -> Point | None:
    """Find the threshold with the fewest false positives that reaches at least this recall."""
    if not swept.positives:
        return None
    enough = swept.hits / swept.positives >= min(recall, 1)
    # More hits break a tie in false alarms.
    return best_by(swept, np.where(enough, swept.hits / (swept.positives + 1) - swept.false_alarms, -np.inf))


def best_by(swept: Sweep, merits: Ints | Floats) -> Point:
    """Find the threshold with the highest merit, given one for each threshold of the sweep."""
    # No threshold up to 1 leaves out a row whose probability is 1.
    first = int(swept.thresholds[1] >= 1)
    places = first + np.flatnonzero(merits[first:] == merits[first:].max())
    highs = np.minimum(swept.thresholds[places], 1)
    lows = np.append(swept.thresholds, [-np.inf])[places + 1]
    holds_usual = (lows < _USUAL) & (highs >= _USUAL)
    if holds_usual.any():
        return swept.at(_USUAL)
    nearest = np.argmin(np.maximum(lows - _USUAL, _USUAL - highs))
    # From the next number that the scores' precision can hold, so that rounding takes in no further row.
    low, high = highs.dtype.type(max(lows[nearest], 0)), highs[nearest]
    return swept.at(roundest(float(np.nextafter(low, high)), float(high)))
