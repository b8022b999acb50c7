"""Carry rows and classes over to today's dataset from the one that the first release read.

Keys of format 1 hash cells as that release read them. Where a reader has been mended since, they are
matched against the old reading, and what they find is carried over.
"""

from collections import defaultdict
from functools import cached_property

import numpy as np

from rightwrong.dataset.cells import canonical, class_order
from rightwrong.dataset.dataset import FirstReading
from rightwrong.dataset.label_sets import parse_set_text, set_text
from rightwrong.review.identity.class_spellings import ClassSpellings
from rightwrong.review.identity.format1.row_keys import Format1Keys, HashIndex
from rightwrong.review.identity.matches import Matches
from rightwrong.review.identity.row_hashes import mix
from rightwrong.support.array_types import MISSING, Ints, recode
from rightwrong.support.progress import Progress


def format1_keys(today: ClassSpellings, progress: Progress) -> tuple[Format1Keys, "MendedReading | None"]:
    """The rows to match keys of format 1 against, and the way to today's if those are not today's."""
    first = today.dataset.first_reading and today.dataset.first_reading(progress)
    mended = MendedReading(first, today) if first else None
    return mended.keys if mended else Format1Keys(today), mended


class MendedReading:
    """What each row and class of the first release's reading is today."""

    def __init__(self, first: FirstReading, today: ClassSpellings) -> None:
        self._first, self.today, self.old = first, today, ClassSpellings(first.dataset)
        self.keys, self._places = Format1Keys(self.old), first.places

    def move(self, matches: Matches, excluding: Ints, progress: Progress) -> Ints:
        """Move matches from old rows to today's, and return the old row of each that has a row today.

        `excluding` are the keys that exclude a row.
        """
        was, old = matches.rows.copy(), self._first.dataset
        self._places = self._with_copies(was, np.setdiff1d(was, was[excluding]), progress)
        matches.rows[:] = recode(was, self._places)
        lost = np.flatnonzero((was != MISSING) & (matches.rows == MISSING))
        for number, cause in enumerate(self._first.causes):
            matches.give_cause(lost[old.part_numbers(was[lost]) == number], cause)
        self._keep_one_line(matches, was, excluding)
        return np.where(matches.rows == MISSING, MISSING, was)

    def classes(self, name: str) -> list[str]:
        """Today's labels for an old class: several if they were read as one. Any other name is itself."""
        return self._classes.get(name) or [self._label_of(name)]

    def _label_of(self, text: str) -> str:
        """In multi-label data, a class such as "a|b" is today a set."""
        if self.today.dataset.sets is None:
            return text
        form, names = self.today.dataset.parts[0].set_form, parse_set_text(text)
        if names is None:
            names = text.split(form.separator) if form and form.separator else [text]
        return set_text(self.today.class_name(name) for name in map(canonical, names) if name)

    def class_on(self, row: int, name: str) -> str | None:
        """What an old class means on an old row: "" for no label, and None if it may be several classes.

        The row's own label, or its prediction, is the one that it has today.
        """
        code, now = self.old.codes_by_name.get(name) if name else MISSING, self.today.dataset
        for old_codes, codes in self._class_columns if name else self._class_columns[:1]:
            if old_codes[row] == code:
                own = codes[self._places[row]]
                return "" if own == MISSING else now.label_texts[own]
        return None if len(self.classes(name)) > 1 else self.classes(name)[0]

    @cached_property
    def renames_classes(self) -> bool:
        """Whether some old label is today not the class that its spelling leads to."""
        if self.today.dataset.sets is not None:
            return True
        names = ["", *self.today.dataset.classes]
        spelled = ["", *(self.today.class_name(self.old.spelling(name)) for name in self.old.dataset.classes)]
        return any(spelled[old + 1] != names[now + 1] for old, now in self._pairs)

    @cached_property
    def _class_columns(self) -> list[tuple[Ints, Ints]]:
        """The labels, and each model's column of predictions: then and today."""
        before, now = self._first.dataset, self.today.dataset
        today = {model.name: model.predictions for model in now.models}
        models = [(model.predictions, model.name.strip('"')) for model in before.models if model.column]
        return [(before.labels, now.labels), *((old, today[name]) for old, name in models if name in today)]

    @cached_property
    def _pairs(self) -> set[tuple[int, int]]:
        rows = np.flatnonzero(self._first.places != MISSING)
        places = self._first.places[rows]
        sides = ((old[rows].tolist(), now[places].tolist()) for old, now in self._class_columns)
        return {pair for old, now in sides for pair in zip(old, now, strict=True)}

    @cached_property
    def _classes(self) -> dict[str, list[str]]:
        then, today = (own.dataset.parts[0].label_column or "" for own in (self.old, self.today))
        if then.strip('"') != today:  # what another column's value means may differ from row to row
            return {name: list(self.today.dataset.label_texts) for name in self.old.dataset.classes}
        found = defaultdict(list)
        for old, now in self._pairs:
            if MISSING not in (old, now):
                found[self.old.dataset.classes[old]].append(self.today.dataset.label_texts[now])
        unused = {
            name: [self._label_of(self.today.class_name(self.old.spelling(name)))]
            for name in self.old.dataset.classes
        }
        return unused | {name: sorted(own, key=class_order) for name, own in found.items()}

    def _keep_one_line(self, matches: Matches, was: Ints, excluding: Ints) -> None:
        """Of the old lines that are one row today, let the first that was decided speak for it.

        Excluding only some of them may have been about a model, and not about the row.
        """
        places, rows = self._first.places, matches.rows
        lines = np.bincount(places[places != MISSING], minlength=len(self.today.dataset))
        excluded = np.unique(was[excluding][rows[excluding] != MISSING])
        left = lines - np.bincount(places[excluded], minlength=len(lines))
        partly = excluded[left[places[excluded]] > 0]
        matches.set_aside(
            np.flatnonzero(np.isin(was, partly)), "only some models' lines of its row were excluded"
        )
        found = np.flatnonzero(rows != MISSING)
        _, first, row_of = np.unique(rows[found], return_index=True, return_inverse=True)
        others = found[was[found] != was[found[first]][row_of]]
        matches.set_aside(others, "its row has the decisions on another model's line instead")

    def _with_copies(self, decided: Ints, never_excluded: Ints, progress: Progress) -> Ints:
        """Each old row's place. A copy that is no longer read takes that of the one row that it equals.

        It does not if that row has decisions of its own, or if the copy was excluded, perhaps as a repeat.
        """
        places, old = self._first.places.copy(), self._first.dataset
        lost = never_excluded[never_excluded != MISSING]
        lost = lost[places[lost] == MISSING]
        for number, part in enumerate(old.parts):
            copies = lost[old.part_numbers(lost) == number] - part.start
            if len(copies) and (index := self.keys.index(part, *self.keys.columns(part), progress)):
                hashes = index.hashes ^ mix(old.labels[part.rows].astype(np.uint64))
                present = np.flatnonzero(places[part.rows] != MISSING)
                originals = HashIndex(hashes[present])
                found, first = np.unique(originals.find(hashes[copies]), return_index=True)
                rows = recode(found, present + part.start)
                sure = np.append(originals.unique, [False])[found] & ~np.isin(rows, decided)
                places[copies[first[sure]] + part.start] = places[rows[sure]]
        return places
