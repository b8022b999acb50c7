"""Map the dataset's classes, and those that a reviewer added, to their names after merges and renames.

A raw code is a class of the dataset, or a later one that a decision brought in. A shown code is a
position in `ClassMap.names`. Decisions hold raw codes, so a merge rewrites no row.
"""

from bisect import insort
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property

import numpy as np

from rightwrong.dataset.cells import class_order
from rightwrong.dataset.dataset import Dataset
from rightwrong.support.array_types import MISSING, Ints, Mask, recode
from rightwrong.support.formatting import look_alike_groups
from rightwrong.support.short_names import ShortNames


class ClassMap:
    """The current class names, and the translation from raw codes to shown codes."""

    def __init__(
        self,
        dataset: Dataset,
        raw_names: Sequence[str],
        added: Collection[int] = (),
        later_names: Sequence[str] = (),
        order: Sequence[str] = (),
    ) -> None:
        """`raw_names` is the shown name of each raw code; `added` are the later codes that a row holds.

        `later_names` are the first names of all later codes. An `order` lists first names.
        """
        self._dataset = dataset
        self.given = dataset.classes
        self.raw_names = tuple(raw_names)
        self.added = frozenset(added)
        self._later_names = tuple(later_names)
        self.order = self._shown_order(order)
        """The order that was asked for, in shown names. It may lack classes, and name some that are none."""
        self.untouched = not added and self.raw_names[: len(self.given)] == self.given
        if self.untouched:
            self.names = self.given
        else:
            names = dict.fromkeys(raw_names[raw] for raw in [*range(len(self.given)), *sorted(added)])
            last = [] if dataset.unread is None else [self.given[dataset.unread]]
            real = [name for name in names if name not in last]
            ordered = real if dataset.classes_ordered else _in_order(set(real), self.given[: dataset.unread])
            self.names = (*ordered, *last)
        self.unordered = self.names
        """The names as they would stand without an order."""
        if order:
            places = {name: place for place, name in enumerate(self.order)}
            end = len(self.names) - (dataset.unread is not None)
            real = sorted(self.names[:end], key=lambda name: places.get(name, len(places)))
            self.names = (*real, *self.names[end:])
            self.untouched = self.untouched and self.names == self.given
        self.unread = None if dataset.unread is None else len(self.names) - 1
        """The shown code that unread answers share, if there are any. It is the last."""
        self.real = self.names[: self.unread]
        """The names that a row can have as its label: all but that of the unread answers."""
        self.codes = {name: code for code, name in enumerate(self.names)}
        self._shown = np.array([self.codes.get(name, MISSING) for name in raw_names], np.int32)

    def __len__(self) -> int:
        return len(self.names)

    def shown(self, raw: Ints) -> Ints:
        """Translate raw codes to shown codes. The result may be `raw` itself: never write to it."""
        return raw if self.untouched else self.of_any(raw)

    def of_any(self, raw: Ints) -> Ints:
        """Translate raw codes as `shown` does, including codes that no row holds any more."""
        return recode(raw, self._shown)

    def name(self, code: int) -> str:
        return "" if code == MISSING else self.names[code]

    def first_named(self, name: str) -> int | None:
        """The shown code of the class that had a name before any rename or merge, or else has it now."""
        return self.codes.get(self._shown_names.get(name, name))

    def first_names(self, name: str) -> list[str]:
        """The first names of the classes that are shown under a name, or for none that name itself."""
        return self._first_names.get(name, [name])

    def first_name(self, code: int) -> str:
        """The first name that stands for a shown class: its own if it has kept one."""
        firsts = self.first_names(name := self.names[code])
        return name if name in firsts else firsts[0]

    @cached_property
    def ranks(self) -> Ints:
        """Each class's place in `order`, or MISSING."""
        places = {name: place for place, name in enumerate(self.order)}
        ranks = np.array([places.get(name, MISSING) for name in self.names], np.int64)
        ranks[len(self.real) :] = MISSING
        return ranks

    @cached_property
    def _shown_names(self) -> dict[str, str]:
        return dict(reversed([*zip((*self.given, *self._later_names), self.raw_names, strict=False)]))

    @cached_property
    def _first_names(self) -> dict[str, list[str]]:
        firsts = defaultdict(list)
        for first, shown in reversed(self._shown_names.items()):
            firsts[shown].append(first)
        return dict(firsts)

    def _shown_order(self, order: Sequence[str]) -> tuple[str, ...]:
        """A merged class stands where the one whose name it keeps stood, or else where its first did."""
        shown = [self._shown_names.get(first, first) for first in order]
        kept = {name for first, name in zip(order, shown, strict=True) if first == name}
        placed = (name for first, name in zip(order, shown, strict=True) if first == name or name not in kept)
        return tuple(dict.fromkeys(placed))

    def are_merged(self, one: str, other: str) -> bool:
        """Whether two of the dataset's classes are shown as one."""
        return self.renamed.get(one, one) == self.renamed.get(other, other)

    def merging(self, names: Sequence[str], into: str) -> tuple[str, ...]:
        """Return the classes that merging `names` into a class would join. Empty if nothing changes."""
        merged = tuple(dict.fromkeys([*names, *([into] if into in self.codes else [])]))
        return () if merged == (into,) else merged

    @cached_property
    def short(self) -> ShortNames:
        """Shortens a class's name so that it still differs from the others."""
        return ShortNames(self.names)

    @cached_property
    def expected(self) -> Mask:
        """The classes that some given label, a score column or --classes vouches for."""
        raw = self._dataset.count_classes(self._dataset.labels) > 0
        raw[list(self._dataset.declared)] = True
        expected = np.zeros(len(self), np.bool_)
        expected[self.shown(np.flatnonzero(raw))] = True
        expected[len(self.real) :] = True  # unread answers have a warning of their own
        return expected

    @cached_property
    def similar(self) -> list[tuple[str, ...]]:
        """Groups of names that look alike, as Cat and cat do."""
        return look_alike_groups(self.real)

    @cached_property
    def renamed(self) -> dict[str, str]:
        """The dataset's classes that a merge or a rename shows under another name."""
        if self.untouched:
            return {}
        return {old: new for old, new in zip(self.given, self.raw_names, strict=False) if old != new}


def _in_order(names: Collection[str], given: Sequence[str]) -> list[str]:
    """The given classes are in order already, so only the new names are compared."""
    ordered = [name for name in given if name in names]
    for name in set(names).difference(given):
        insort(ordered, name, key=class_order)
    return ordered
