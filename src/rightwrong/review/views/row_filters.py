"""Turn a scope or a search into a mask of rows."""

from collections.abc import Callable, Hashable, Iterable
from functools import partial

import numpy as np

from rightwrong.dataset.cells import canonical
from rightwrong.dataset.conditions import ScopeCondition, rows_meeting
from rightwrong.dataset.dataset import ALL, SPLIT_NAMES, Dataset, Model
from rightwrong.errors import InputError, Message, WayOut
from rightwrong.review.views.search_columns import rows_holding
from rightwrong.review.views.search_terms import Term
from rightwrong.review.views.view import Scope
from rightwrong.support.array_types import MISSING, Floats, Ints, Mask
from rightwrong.support.formatting import listed, quoted
from rightwrong.support.progress import Progress

_KEPT_MASKS = 8


class RowFilters:
    """Resolves the names of models and splits, and caches row masks, which no decision changes."""

    def __init__(self, dataset: Dataset) -> None:
        self._dataset = dataset
        self._masks: dict[Hashable, Mask] = {}
        self._term_masks: dict[Hashable, Mask] = {}
        """Those of the latest search, however many terms it has, and of a few earlier terms."""
        self._sort_keys: dict[int, Floats] = {}

    def with_models_of(self, dataset: Dataset) -> "RowFilters":
        """Return filters for the same rows with other models, which keep the cached masks."""
        filters = RowFilters(dataset)
        filters._masks, filters._term_masks = self._masks, self._term_masks
        filters._sort_keys = self._sort_keys
        return filters

    def model(self, name: str | None) -> Model | None:
        """Return the model with this name, or the first for None."""
        models = self._dataset.models
        if name is None:
            return models[0] if models else None
        for model in models:
            if model.name == name:
                return model
        known = f"The models are {listed([m.name for m in models], 20)}." if models else "None was given."
        raise InputError(f"There is no model named {quoted(name)}. {known}")

    def split(self, name: str | None) -> str:
        """Return a split's name as the dataset spells it, or "all"."""
        known = self._dataset.split_names
        if name is None:
            return self._dataset.default_split
        for spelling in (name, canonical(name), SPLIT_NAMES.get(name.strip().lower()), name.lower()):
            if spelling is not None and (spelling in known or spelling == ALL):
                return spelling
        way_out = Message("Give ", WayOut("split"), f" one of {listed([*known, ALL], 20)}.")
        if not known:
            way_out = Message(
                "It has no splits: name their column with ",
                WayOut("split_column"),
                ", or add ",
                WayOut("train", typed=" FILE"),
                ".",
            )
        raise InputError(f"{self._dataset.parts[0].name} has no split {quoted(name)}. ", way_out)

    def split_code(self, name: str | None) -> int | None:
        """Return a split's position in `Dataset.split_names`, or None for all rows."""
        split = self.split(name)
        return None if split == ALL else self._dataset.split_names.index(split)

    def meeting(self, conditions: tuple[ScopeCondition, ...]) -> Mask | None:
        """Mark the rows that meet the conditions. None if there are no conditions."""
        return (
            self._kept(conditions, partial(rows_meeting, conditions, self._dataset)) if conditions else None
        )

    def in_scope(self, scope: Scope) -> Mask:
        def find() -> Mask:
            code, meeting = self.split_code(scope.split), self.meeting(scope.conditions)
            rows = np.ones(len(self._dataset), np.bool_) if code is None else self._dataset.splits == code
            return rows if meeting is None else rows & meeting

        return self._kept(scope, find)

    def holding(self, terms: Iterable[Term], model: Model | None, progress: Progress) -> list[Mask]:
        """Mark, for each term of a search, the rows whose cells hold it."""
        known, masks = self._term_masks, list[tuple[Hashable, Mask]]()
        for term in terms:
            key = _term_key(term, model)
            mask = known[key] if key in known else rows_holding(self._dataset, term, model, progress)
            mask.flags.writeable = False
            masks.append((key, mask))
        latest = dict(masks)
        earlier = [item for item in known.items() if item[0] not in latest]
        self._term_masks = dict(earlier[-_KEPT_MASKS:]) | latest
        return [mask for _, mask in masks]

    def sort_keys(self, place: int, progress: Progress) -> Floats:
        """Return a column's sort keys. The latest are kept if they took a pass over the disk."""
        column = self._dataset.columns[place]
        keys = self._sort_keys.get(place)
        keys = column.sort_keys(progress) if keys is None else keys
        self._sort_keys = {place: keys} if column.on_disk else {}
        return keys

    def repeating(self, scope: Scope) -> Mask | None:
        """Mark the rows in scope that share an id within their split. None if no id repeats."""
        codes = self._dataset.repeated_ids

        def find(codes: Ints) -> Mask:
            counted = self.in_scope(scope) & (codes != MISSING)
            repeated = np.bincount(codes[counted], minlength=codes.max() + 1) > 1
            return np.asarray(counted & repeated[codes])

        return None if codes is None else self._kept(("repeating", scope), lambda: find(codes))

    def has(self, conditions: tuple[ScopeCondition, ...], terms: Iterable[Term], model: Model | None) -> bool:
        """Whether the masks for some conditions and a search's terms are cached already."""
        has_terms = all(_term_key(term, model) in self._term_masks for term in terms)
        return has_terms and (not conditions or conditions in self._masks)

    def _kept(self, key: Hashable, find: Callable[[], Mask]) -> Mask:
        mask = self._masks.get(key)
        mask = find() if mask is None else mask
        mask.flags.writeable = False
        # A new dict each time, since other threads may be reading the old one.
        others = [item for item in self._masks.items() if item[0] != key]
        self._masks = dict([*others[-_KEPT_MASKS:], (key, mask)])
        return mask


def _term_key(term: Term, model: Model | None) -> Hashable:
    return term, model.name if model and term.field == "answer" else None
