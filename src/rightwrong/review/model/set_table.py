"""Give each set of classes a code that never changes, however many sets decisions and thresholds add."""

import threading

import numpy as np

from rightwrong.dataset.label_sets import LabelSets
from rightwrong.support.array_types import MISSING, Ints, Mask, recode


class SetTable:
    """A list of sets that only grows, so that every thread may use and extend the same one."""

    def __init__(self, sets: LabelSets | None = None) -> None:
        self.sets = LabelSets.of_lists([])[0] if sets is None else sets
        self._lock = threading.Lock()

    def add(self, sets: LabelSets, codes: Ints) -> Ints:
        """Return this table's codes for some codes into other sets."""
        with self._lock:
            self.sets, own = self.sets.extended(sets)
        return recode(codes, own)

    def add_indicator(self, indicator: Mask, classes: Ints) -> Ints:
        """Return each row's code, from a column of true or false for each of `classes`."""
        return self.add(*LabelSets.of_indicator(indicator, classes))

    def recoded(self, codes: Ints, classes: Ints, source: LabelSets | None = None) -> Ints:
        """Replace each member by its entry in `classes`, where MISSING drops it.

        `codes` point into `source`, or else into this table.
        """
        distinct, places = np.unique(codes, return_inverse=True)
        rows, members = (self.sets if source is None else source).pairs(distinct)
        own = self.add(*LabelSets.of_pairs(rows, classes[members], len(distinct)))
        return np.where(distinct == MISSING, np.int32(MISSING), own)[places]

    def joined(self, first: Ints, second: Ints) -> Ints:
        """Return the union of each row's two sets. MISSING counts as the empty set."""
        rows, members = map(np.concatenate, zip(self.sets.pairs(first), self.sets.pairs(second), strict=True))
        return self.add(*LabelSets.of_pairs(rows, members, len(first)))


class SetMap:
    """`SetTable.recoded` for one map of classes, worked out once for each set."""

    def __init__(self, source: SetTable, target: SetTable, classes: Ints, unchanged: int = 0) -> None:
        """The first `unchanged` sets are known to keep their codes."""
        self._source, self._target, self._classes, self._unchanged = source, target, classes, unchanged
        self._codes: Ints = np.append(np.arange(unchanged), [MISSING]).astype(np.int32)

    def __call__(self, codes: Ints) -> Ints:
        """The result may be `codes` itself: never write to it."""
        known, needed = self._codes, int(codes.max(initial=MISSING)) + 1
        if needed <= self._unchanged:
            return codes
        if needed >= len(known):
            new = self._target.recoded(np.arange(len(known) - 1, needed), self._classes, self._source.sets)
            known = self._codes = np.concatenate([known[:-1], new, known[-1:]])
        return known[codes]
