"""Basic statistics: a proportion with its Wilson interval, McNemar's test, and how well values separate."""

import math
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from rightwrong.support.array_types import Floats, Ints, Mask

Z95 = 1.959963984540054
SIGNIFICANCE = 0.05
WEIGHT_ROUNDING = 1e-13
"""The share of a sum of weights that rounding may leave where a count would be 0."""
_LEAST_ROWS = 10
_NAMED_LOSS_APART, _ANY_LOSS_APART = 0.9, 0.99
"""The share of pairs of a wrong and a right row in which a loss is higher on the wrong one."""
NO_VARIANCE = 1e-20
"""A variance of a share that is below this is only rounding."""
_UNDERFLOW = 746
_COUNTABLE_ROWS = 3000


def share(part: float, whole: float) -> float | None:
    """Divide, with None for 0/0."""
    return part / whole if whole else None


def wilson(hits: float, total: float) -> tuple[float, float]:
    """Compute the 95% Wilson score interval."""
    centre = hits + Z95**2 / 2
    reach = Z95 * math.sqrt(hits * (total - hits) / total + Z95**2 / 4)
    low, high = (centre - reach) / (total + Z95**2), (centre + reach) / (total + Z95**2)
    return (low if hits else 0.0, high if hits < total else 1.0)


def few_draws_factor(freedom: float) -> float:
    """Return what shrinks a number of rows so that its 95% interval is Student's, and not the normal one."""
    from scipy.special import stdtrit  # late, as the import would slow every start

    return (Z95 / float(stdtrit(freedom, 0.975))) ** 2


def mcnemar(only_first: int, only_second: int) -> float:
    """Compute McNemar's exact two-sided p-value from the rows that just one of two models gets right."""
    fewer, more = sorted((int(only_first), int(only_second)))
    if more - fewer < 2:
        return 1.0
    # Importing SciPy takes longer than opening a small dataset, so the usual cases do without it.
    rows = fewer + more
    if (more - fewer) ** 2 > 2 * rows * _UNDERFLOW:
        return 0.0  # by Hoeffding's bound, it is less than the least float
    if rows <= _COUNTABLE_ROWS:
        ways = accumulate(range(fewer), lambda ways, k: ways * (rows - k) // (k + 1), initial=1)
        return sum(ways) / (1 << (rows - 1))
    from scipy.special import betainc

    return min(1.0, 2 * float(betainc(more, fewer + 1, 0.5)))


class Adjustment(NamedTuple):
    """What weights and groups make of a rate."""

    correct: float
    """The weight of the hits."""
    total: float
    interval_rows: float
    """How many independent rows of equal weight would give as wide an interval."""
    effective_rows: float
    """The same from the spread of the weights alone, as Kish defines it."""
    weighted: bool
    grouped: bool


class PairedTest(NamedTuple):
    """How far, in weight, one side is ahead of another on the same rows, and the chance of that by luck."""

    lead: float
    p_value: float


@dataclass(frozen=True)
class Rate:
    """A proportion kept as two counts, such as the right rows among the scored rows."""

    correct: int
    total: int
    adjusted: Adjustment | None = None
    """Set under weights or groups. The accuracy and the interval then come from it, and not the counts."""

    @classmethod
    def among(cls, rows: Mask, hits: Mask) -> "Rate":
        """Count the hits among some rows."""
        return cls(int(np.count_nonzero(rows & hits)), int(np.count_nonzero(rows)))

    def without(self, part: "Rate") -> "Rate":
        """The rate of the other rows. Under weights or groups it has no interval."""
        rest = Rate(self.correct - part.correct, self.total - part.total)
        if self.adjusted is None or not rest.total:
            return rest
        (correct, total), (less_correct, less_total) = self.amounts, part.amounts
        right, wrong = correct - less_correct, (total - correct) - (less_total - less_correct)
        # Subtracting sums of weights leaves a trace where there should be 0.
        right, wrong = (own if own > WEIGHT_ROUNDING * total else 0.0 for own in (right, wrong))
        adjusted = self.adjusted._replace(correct=right, total=right + wrong, interval_rows=0)
        return replace(rest, adjusted=adjusted)

    @property
    def is_weighted(self) -> bool:
        return self.adjusted is not None and self.adjusted.weighted

    @property
    def amounts(self) -> tuple[float, float]:
        """What the accuracy divides: the hits and the total, in rows or in weight."""
        own = self.adjusted if self.adjusted and self.adjusted.weighted else self
        return own.correct, own.total

    @property
    def wrong(self) -> int:
        return self.total - self.correct

    @property
    def accuracy(self) -> float | None:
        value = share(*self.amounts)
        # Nine of ten weights of 0.1 must meet a limit of 0.9, as nine of ten rows do.
        return round(value, 13) if value and self.is_weighted else value

    @property
    def interval(self) -> tuple[float, float] | None:
        if self.accuracy is None:
            return None
        if self.adjusted is None:
            return wilson(self.correct, self.total)
        rows = self.adjusted.interval_rows
        return wilson(self.accuracy * rows, rows) if rows else None

    def to_dict(self) -> dict[str, float | None]:
        return {"correct": self.correct, "total": self.total, "accuracy": self.accuracy}


def share_higher(values: Floats | Ints, others: Floats | Ints) -> float:
    """The share of pairs, one from each side, in which `values` is the higher. NaN is neither."""
    known = values[~np.isnan(values)]
    return float(np.sort(others).searchsorted(known).sum() / (len(values) * len(others)))


def reveals_outcome(
    on_right: Floats | Ints, on_wrong: Floats | Ints, are_numbers: bool, named_as_loss: bool = False
) -> bool:
    """Whether a column is a right/wrong flag or a loss. Its values are numbers, or else codes."""
    if min(len(on_right), len(on_wrong)) < _LEAST_ROWS:
        return False
    if len(np.unique(on_right)) == len(np.unique(on_wrong)) == 1:
        return not np.array_equal(on_right[:1], on_wrong[:1], equal_nan=True)
    return are_numbers and is_loss(on_right, on_wrong, named_as_loss)


def is_loss(on_right: Floats | Ints, on_wrong: Floats | Ints, named_as_loss: bool) -> bool:
    """Whether numbers are nearly always higher on the wrong rows.

    The name only lowers the bar: hearing_loss is a feature.
    """
    apart = share_higher(on_wrong, on_right)
    if named_as_loss:
        return apart >= _NAMED_LOSS_APART
    return bool(apart >= _ANY_LOSS_APART and (np.floor(on_wrong) < on_wrong).any())
