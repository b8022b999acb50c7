"""Compare sets of classes: hits, misses and extras, their matrix, and the multi-label metrics."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from rightwrong.metrics.confusion import Counts
from rightwrong.metrics.statistics import Rate, share
from rightwrong.support.array_types import MISSING, Amounts, Ints, ranges

Members = tuple[Ints, Ints]
"""Rows, ascending, and a class for each."""

_BLOCK_MEMBERS = 1 << 21


class ClassSets(Protocol):
    """A table of sets of classes that codes point into, such as a dataset's `LabelSets`."""

    def sizes(self, codes: Ints) -> Ints: ...

    def pairs(self, codes: Ints) -> Members: ...


@dataclass(frozen=True, eq=False)
class Overlap:
    """The classes that some rows' labels and predictions share, and those that only one of the two has."""

    length: int
    size: int
    """The number of classes, which is also the code of "none" in `cells`."""
    hits: Members
    misses: Members
    extras: Members

    @classmethod
    def of(cls, sets: ClassSets, labels: Ints, predictions: Ints, size: int) -> "Overlap":
        (rows, true), (their_rows, predicted) = sets.pairs(labels), sets.pairs(predictions)
        keys, their_keys = rows * size + true, their_rows * size + predicted
        places = np.searchsorted(their_keys, keys)
        hit = np.append(their_keys, [-1])[places] == keys
        extra = np.ones(len(their_keys), np.bool_)
        extra[places[hit]] = False
        hits, misses = (rows[hit], true[hit]), (rows[~hit], true[~hit])
        return cls(len(labels), size, hits, misses, (their_rows[extra], predicted[extra]))

    @classmethod
    def in_blocks(
        cls, sets: ClassSets, labels: Ints, predictions: Ints, size: int
    ) -> Iterator[tuple[slice, "Overlap"]]:
        """Compare a block of rows at a time, so that large sets take no more memory than small ones."""
        work = np.cumsum((sets.sizes(labels) + 1) * (sets.sizes(predictions) + 1))
        ends = np.flatnonzero(np.diff(work // _BLOCK_MEMBERS)) + 1
        for start, stop in zip([0, *ends], [*ends, len(labels)], strict=True):
            yield slice(start, stop), cls.of(sets, labels[start:stop], predictions[start:stop], size)

    def count(self, members: Members) -> Ints:
        """Count each row's hits, misses or extras."""
        return np.bincount(members[0], minlength=self.length)

    def cells(self) -> tuple[Ints, Ints, Ints]:
        """Return a row, a true class and a predicted class for each count in the matrix.

        A hit is on the diagonal. Each miss is paired with each extra of its row, or with "none".
        """
        (missing, missed), (adding, added) = self.misses, self.extras
        extras = self.count(self.extras)
        each = extras[missing]
        partners = added[ranges((np.cumsum(extras) - extras)[missing], each)]
        only_missed, only_added = each == 0, self.count(self.misses)[adding] == 0
        none = [np.full(np.count_nonzero(mask), self.size) for mask in (only_missed, only_added)]
        return (
            np.concatenate([self.hits[0], missing.repeat(each), missing[only_missed], adding[only_added]]),
            np.concatenate([self.hits[1], missed.repeat(each), missed[only_missed], none[1]]),
            np.concatenate([self.hits[1], partners, none[0], added[only_added]]),
        )


@dataclass(frozen=True, eq=False)
class SetCounts:
    """What the multi-label metrics are made of. `Figures` takes it as it takes a confusion matrix."""

    hits: Ints
    """For each class, the rows that have it in both label and prediction."""
    support: Ints
    predicted: Ints
    rows: Amounts
    """`rows[i]` rows have `shared[i]` classes in common, and `sizes[i]` in label and prediction together."""
    shared: Ints
    sizes: Ints
    partly_right: int
    """The rows that are no exact match, but have a hit."""
    scored_classes: int
    """How many classes the model is asked about."""

    @cached_property
    def rate(self) -> Rate:
        """The exact matches."""
        return Rate(self.rows[2 * self.shared == self.sizes].sum().item(), self.rows.sum().item())

    @property
    def mistakes(self) -> float:
        """The misses and the extras."""
        mistakes: float = (self.rows @ (self.sizes - 2 * self.shared)).item()
        return mistakes

    @property
    def micro_f1(self) -> float | None:
        return share(2 * float(self.rows @ self.shared), float(self.rows @ self.sizes))

    def micro_f1_of_always(self, classes: list[int]) -> float | None:
        """The micro F1 of a model that gives every row these classes."""
        answered = len(classes) * self.rate.total
        return share(2 * float(self.support[classes].sum()), float(self.support.sum()) + answered)

    @property
    def samples_f1(self) -> float | None:
        """The mean of each row's own F1, where two empty sets score 1."""
        own = np.where(self.sizes == 0, 1, 2 * self.shared / np.maximum(self.sizes, 1))
        return float(self.rows @ own) / self.rate.total if self.rate.total else None

    @property
    def hamming_loss(self) -> float | None:
        return share(self.mistakes, self.rate.total * self.scored_classes)


@dataclass(frozen=True, eq=False)
class SetMatrix(Counts):
    """The matrix of sets. A row can be in several cells, so its totals are counted apart from them."""

    label_totals: Ints
    """Each class's support, and for "none" the rows with an extra and no miss."""
    prediction_totals: Ints
    exact: Rate

    @cached_property
    def support(self) -> Ints:
        return self.label_totals

    @cached_property
    def predicted(self) -> Ints:
        return self.prediction_totals

    @cached_property
    def rate(self) -> Rate:
        return self.exact

    @classmethod
    def with_totals(cls, cells: Counts, support: Ints, predicted: Ints, exact: Rate) -> "SetMatrix":
        return cls(cells.size, cells.labels, cells.predictions, cells.rows, support, predicted, exact)

    def only(self, codes: Ints) -> "SetMatrix":
        """Keep some rows and columns, in this order."""
        if np.array_equal(codes, np.arange(self.size)):
            return self
        places = np.full(self.size, MISSING)
        places[codes] = np.arange(len(codes))
        labels, predictions = places[self.labels], places[self.predictions]
        kept = (labels != MISSING) & (predictions != MISSING)
        cells = Counts.of(len(codes), labels[kept], predictions[kept], self.rows[kept])
        return self.with_totals(cells, self.support[codes], self.predicted[codes], self.rate)


def count_cells(
    sets: ClassSets, labels: Ints, predictions: Ints, size: int, weights: Amounts | None = None
) -> Counts:
    """Count the matrix of some rows, with "none" as one more class."""
    blocks = []
    for block, own in Overlap.in_blocks(sets, labels, predictions, size):
        rows, true, predicted = own.cells()
        blocks.append(Counts.of(size + 1, true, predicted, None if weights is None else weights[block][rows]))
    parts = zip(*((own.labels, own.predictions, own.rows) for own in blocks), strict=True)
    return Counts.of(size + 1, *map(np.concatenate, parts))
