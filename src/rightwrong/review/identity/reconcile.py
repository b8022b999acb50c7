"""Decide whether each saved decision still fits the row that its key found, whose label may now differ."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from rightwrong.dataset.label_sets import classes_in, set_text
from rightwrong.review.identity.class_spellings import ClassSpellings
from rightwrong.review.identity.matches import Matches
from rightwrong.review.model.history import SavedEdits
from rightwrong.review.model.steps import Action, Merge
from rightwrong.support.array_types import MISSING, Ints, Mask, recode
from rightwrong.support.formatting import quoted

_NO_SUCH_CLASS = -2
_MOST_NAMED_LABELS = 100


@dataclass(frozen=True, eq=False)
class GivenLabels:
    """The label that each entry's row had when the entry was made, as its file spelled it."""

    spellings: Sequence[str]
    spelling_of: Ints


@dataclass(frozen=True, eq=False)
class Reconciled:
    """What became of each saved entry."""

    edits: SavedEdits
    """With the rows of the entries that fit."""
    matches: Matches
    absorbed: Mask
    """Whether the data now has the label that the entry chose."""

    @property
    def fits(self) -> Mask:
        return np.asarray(self.edits.rows != MISSING)


def reconcile(
    spellings: ClassSpellings,
    edits: SavedEdits,
    given: GivenLabels,
    matches: Matches,
    version_of: Ints,
    merges: Sequence[Merge],
    ambiguous: Mask,
) -> Reconciled:
    """`merges` are those in force. `ambiguous` marks the entries whose class might mean either of two."""
    dataset, matches = spellings.dataset, matches.copy()
    rows, found = matches.rows, matches.rows != MISSING
    today = np.append(dataset.labels, [MISSING])[rows]
    names = [spellings.label_name(spelling) for spelling in given.spellings]
    codes = [spellings.codes_by_label.get(name, _NO_SUCH_CLASS if name else MISSING) for name in names]
    fits = found & (np.array(codes, np.int32)[given.spelling_of] == today)
    absorbed = np.zeros(len(rows), np.bool_)
    if not np.array_equal(fits, found):
        merged = _MergedClasses(merges, dataset.sets is not None)
        now = recode(today, merged.codes(dataset.label_texts))
        unchanged = fits | (found & (merged.codes(names)[given.spelling_of] == now))
        chosen = np.where(
            edits.doing(Action.LABEL), recode(edits.text_of, merged.codes(edits.texts)), MISSING
        )
        agreeing = found & ~fits & (chosen == now) & (chosen != MISSING)
        if merges:
            # The data has the chosen class under the name that a later merge gave it.
            text_of = np.where(agreeing, today + len(edits.texts), edits.text_of)
            edits = replace(edits, texts=[*edits.texts, *dataset.label_texts], text_of=text_of)
        absorbed = agreeing & ~unchanged
        settled = np.zeros(len(dataset) + 1, np.bool_)
        settled[rows[absorbed]] = True
        fits = unchanged | settled[rows]
        _name_new_labels(matches, np.flatnonzero(found & ~fits), today, dataset.label_texts)
        # Only their labels vouch for the places of equal rows, so one that differs puts all in doubt.
        twins = matches.by_position
        moved = twins & np.isin(version_of, version_of[twins & found & ~fits])
        matches.set_aside(
            np.flatnonzero(moved), "labels have changed, and nothing else tells equal rows apart"
        )
        fits &= ~moved
    matches.give_cause(np.flatnonzero(ambiguous), "its class's name now belongs to another index")
    return Reconciled(replace(edits, rows=np.where(fits & ~ambiguous, rows, MISSING)), matches, absorbed)


def _name_new_labels(matches: Matches, entries: Ints, today: Ints, classes: Sequence[str]) -> None:
    matches.give_cause(entries, "its label has changed")
    for code in np.unique(today[entries])[:_MOST_NAMED_LABELS].tolist():
        cause = "its label is now empty" if code == MISSING else f"its label is now {quoted(classes[code])}"
        matches.give_cause(entries[today[entries] == code], cause)


class _MergedClasses:
    """Numbers the classes so that those which the review's merges bring together have one number."""

    def __init__(self, merges: Sequence[Merge], are_sets: bool) -> None:
        self._are_sets = are_sets
        self._merges = [(set(merge.names), merge.into) for merge in merges]
        self._numbers = {"": MISSING}

    def codes(self, names: Sequence[str]) -> Ints:
        if self._are_sets and self._merges:
            names = [text and set_text(self._merged(classes_in(text))) for text in names]
        else:
            names = self._merged(names)
        return np.array([self._numbers.setdefault(name, len(self._numbers)) for name in names], int)

    def _merged(self, names: Sequence[str]) -> Sequence[str]:
        for merged, into in self._merges:
            names = [into if name in merged else name for name in names]
        return names
