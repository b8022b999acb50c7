"""Turn percentages and logits into probabilities. A plain array is changed in place."""

import numpy as np

from rightwrong.metrics.scores.lazy_matrix import Matrix, blocks_of, converted
from rightwrong.support.array_types import Floats, Ints, Mask

ROUNDING = 1e-4
"""How far rounding may take a probability outside 0 to 1."""
_HUGE_LOGIT = 1e300
"""Stands in for infinity, from which nothing can be subtracted."""


def range_and_sums(values: Matrix) -> tuple[float, float, Floats, Mask]:
    """Return the lowest and the highest score, each row's sum, and the rows that have a NaN."""
    low = high = np.nan
    sums, gaps = np.empty(len(values)), np.zeros(len(values), np.bool_)
    with np.errstate(all="ignore"):
        for rows, block in blocks_of(values):
            low = np.fmin.reduce(block, axis=None, initial=low)
            high = np.fmax.reduce(block, axis=None, initial=high)
            sums[rows] = block.sum(axis=1)
            if np.isnan(sums[rows]).any():  # as is the sum of both infinities
                gaps[rows] = np.isnan(block).any(axis=1)
    return low, high, sums, gaps


def from_percent(values: Matrix) -> Matrix:
    return converted(values, lambda cells, _: np.divide(cells, 100, out=cells))


def clipped(values: Matrix) -> Matrix:
    return converted(values, lambda cells, _: np.clip(cells, 0, 1, out=cells))


def sigmoid(values: Matrix) -> Matrix:
    return converted(values, lambda cells, _: np.reciprocal(1 + np.exp(-cells), out=cells))


def softmax(values: Matrix) -> Matrix:
    highest, sums = np.empty((2, len(values)))

    def exponentiate(cells: Floats, rows: Ints) -> None:
        np.clip(cells, -_HUGE_LOGIT, _HUGE_LOGIT, out=cells)
        np.exp(np.subtract(cells, highest[rows], out=cells), out=cells)

    for rows, block in blocks_of(values):
        highest[rows] = block.max(axis=1).clip(-_HUGE_LOGIT, _HUGE_LOGIT)
    powers = converted(values, exponentiate)
    for rows, block in blocks_of(powers):
        sums[rows] = block.sum(axis=1)
    return converted(powers, lambda cells, rows: np.divide(cells, sums[rows], out=cells))
