"""Hold the distinct sets of classes of multi-label data, so that a row's set is one integer code."""

import itertools
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from rightwrong.dataset.arrow import from_numpy, from_texts, text_scalar
from rightwrong.support.array_types import MISSING, Ints, Mask, ranges

_Keys = NDArray[np.uint64]


@dataclass(frozen=True, eq=False)
class LabelSets:
    """Distinct sets of class codes, laid end to end. A set's code is its position."""

    starts: Ints
    """Where each set begins in `members`, then the number of members."""
    members: Ints
    """Ascending within a set."""
    keys: _Keys
    """What tells the sets apart: the sum of `_weights` over each one's members."""

    @classmethod
    def of_pairs(cls, rows: Ints, classes: Ints, length: int) -> tuple["LabelSets", Ints]:
        """Return the sets of `length` rows, and each row's code, where `rows[i]` has `classes[i]`.

        Order and repeats mean nothing, a MISSING class is left out, and a row in no pair has the empty set.
        """
        width = int(classes.max(initial=0)) + 1
        pairs = (rows.astype(np.int64) * width + classes)[classes != MISSING]
        if (np.diff(pairs) <= 0).any():
            pairs.sort(kind="stable")  # which is quick on rows that are nearly in order
            pairs = pairs[np.diff(pairs, prepend=-1) > 0]
        rows, classes = np.divmod(pairs, width)
        starts = np.append([0], np.bincount(rows, minlength=length).cumsum())
        sums = np.append(np.uint64(0), _weights(np.arange(width))[classes].cumsum())
        every = cls(starts, classes.astype(np.int32), np.diff(sums[starts]))
        keys, codes = np.unique(every.keys, return_inverse=True)
        example = np.empty(len(keys), np.int64)
        example[codes] = np.arange(length)
        return every._taken(example), codes.astype(np.int32)

    @classmethod
    def of_indicator(cls, indicator: Mask, classes: Ints) -> tuple["LabelSets", Ints]:
        """Return the sets and each row's code, from a column of true or false for each of `classes`."""
        keys = np.zeros(len(indicator), np.uint64)
        weights = _weights(classes)
        for first in range(0, len(classes), 8):  # one look-up adds the weights of eight classes
            own, pattern = weights[first : first + 8], np.zeros(len(indicator), np.uint8)
            for bit, column in enumerate(indicator[:, first : first + 8].T):
                pattern += column * np.uint8(1 << bit)
            keys += ((np.arange(256)[:, None] >> np.arange(len(own)) & 1).astype(np.uint64) @ own)[pattern]
        distinct, codes = np.unique(keys, return_inverse=True)
        example = np.empty(len(distinct), np.int64)
        example[codes] = np.arange(len(indicator))
        rows, columns = np.nonzero(indicator[example])
        sets, places = cls.of_pairs(rows, classes[columns], len(example))
        return sets, places[codes]

    @classmethod
    def of_lists(cls, lists: Sequence[Sequence[int]]) -> tuple["LabelSets", Ints]:
        rows = np.repeat(np.arange(len(lists)), [len(own) for own in lists])
        return cls.of_pairs(rows, np.array([code for own in lists for code in own], np.int64), len(lists))

    def __len__(self) -> int:
        return len(self.keys)

    def __getitem__(self, code: int) -> Ints:
        return self.members[self.starts[code] : self.starts[code + 1]]

    def extended(self, other: "LabelSets") -> tuple["LabelSets", Ints]:
        """Add the sets that are new. Returns the result, in which old codes hold, and the other's codes."""
        codes = np.full(len(other), MISSING, np.int32)
        if len(self):
            places = np.searchsorted(self.keys, other.keys, sorter=self._by_key).clip(max=len(self) - 1)
            nearest = self._by_key[places]
            codes = np.where(self.keys[nearest] == other.keys, nearest, MISSING).astype(np.int32)
        if not len(new := np.flatnonzero(codes == MISSING)):
            return self, codes
        added, codes[new] = other._taken(new), len(self) + np.arange(len(new))
        grown = LabelSets(
            np.append(self.starts, self.starts[-1] + added.starts[1:]),
            np.append(self.members, added.members),
            np.append(self.keys, added.keys),
        )
        if len(new) == 1 and len(self):  # a key press must not wait for every set to be sorted again
            place = np.searchsorted(self.keys, added.keys, sorter=self._by_key)
            vars(grown)["_by_key"] = np.insert(self._by_key, place, len(self))
        return grown, codes

    def sizes(self, codes: Ints) -> Ints:
        """The number of classes in each of some sets; 0 for MISSING."""
        return np.where(codes == MISSING, 0, self.starts[codes + 1] - self.starts[codes])

    def pairs(self, codes: Ints) -> tuple[Ints, Ints]:
        """For every member of some sets: its set's position in `codes`, and its class."""
        sizes = self.sizes(codes)
        return np.repeat(np.arange(len(codes)), sizes), self.members[ranges(self.starts[codes], sizes)]

    def first(self, codes: Ints) -> int:
        """Of some distinct sets, the one that comes first in class order."""
        for place in itertools.count():
            if len(codes) == 1:
                break
            ended = self.sizes(codes) <= place
            members = np.where(ended, MISSING, self.members[np.where(ended, 0, self.starts[codes] + place)])
            codes = codes[members == members.min()]
        return int(codes[0])

    def holding(self, classes: Ints) -> Mask:
        """Mark the sets that hold any of some classes. One more false at the end is for MISSING."""
        held = np.zeros(len(self) + 1, np.bool_)
        places = np.flatnonzero(np.isin(self.members, classes))
        held[np.searchsorted(self.starts, places, side="right") - 1] = True
        return held

    def count_classes(self, codes: Ints, size: int) -> Ints:
        """Count the rows that hold each of `size` classes."""
        rows = np.bincount(codes + 1, minlength=len(self) + 1)[1:]
        return np.bincount(self.members, np.repeat(rows, np.diff(self.starts)), size).astype(np.int64)

    def lists(self, codes: Ints, names: Sequence[str]) -> pa.Array:
        """Each set as a list of names, in class order; null for MISSING."""
        ends = np.append([0], self.sizes(codes).cumsum())
        texts = from_texts(names).cast(pa.large_string()).take(from_numpy(self.pairs(codes)[1]))
        return pa.LargeListArray.from_arrays(from_numpy(ends), texts, mask=from_numpy(codes == MISSING))

    def texts(self, codes: Ints, names: Sequence[str]) -> pa.Array:
        """Each set as `set_text` writes it; null for MISSING."""
        distinct = sorted(set(names))
        ranks = dict(zip(distinct, range(len(distinct)), strict=True))
        rows, members = self.pairs(codes)
        by_name = np.array([ranks[name] for name in names], np.int64)[members]
        ordered, own = LabelSets.of_pairs(rows, by_name, len(codes))
        lists = ordered.lists(np.arange(len(ordered)), [_json(name) for name in distinct])
        opening, comma, closing, nothing = (text_scalar(text, lists.values) for text in ("[", ", ", "]", ""))
        texts = pc.binary_join_element_wise(opening, pc.binary_join(lists, comma), closing, nothing)
        return texts.take(from_numpy(own, codes == MISSING))

    @cached_property
    def _by_key(self) -> Ints:
        return np.argsort(self.keys, kind="stable")

    def _taken(self, codes: Ints) -> "LabelSets":
        return LabelSets(np.append([0], self.sizes(codes).cumsum()), self.pairs(codes)[1], self.keys[codes])


def set_text(names: Iterable[str]) -> str:
    """Write a set of classes as steps and the changes file hold it: a JSON list, sorted by name."""
    return _json(sorted(set(names)))


def parse_set_text(text: str) -> list[str] | None:
    """Return the classes of a JSON list of names, or None for any other text."""
    try:
        names = json.loads(text) if text.startswith("[") else None
    except (ValueError, RecursionError):
        return None
    return names if isinstance(names, list) and all(isinstance(name, str) for name in names) else None


def classes_in(text: str) -> list[str]:
    """Return the classes of a label in multi-label data. Any text but a `set_text` is one class."""
    names = parse_set_text(text)
    return [text] if names is None else names


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _weights(classes: Ints) -> _Keys:
    """A bit for each of the first 64 classes, and for the others a SplitMix64 hash.

    Up to 64 classes the sums are exact. Beyond, two given sets share one with a chance of 2**-64.
    """
    codes = classes.astype(np.uint64)
    mixed = codes * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        mixed = (mixed ^ (mixed >> np.uint64(shift))) * np.uint64(factor)
    return np.where(classes < 64, np.uint64(1) << (codes & np.uint64(63)), mixed)
