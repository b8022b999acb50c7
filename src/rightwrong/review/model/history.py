"""Hold a review's steps in order. Those read from its file are arrays, so that a long log is cheap."""

import copy
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol, overload

import numpy as np

from rightwrong.review.model.steps import PEOPLE, Action, AnswerMeaning, Edit, How, Merge, Step, StepKind
from rightwrong.support.array_types import MISSING, Ints, Mask

ACTIONS = tuple(Action)
"""An action's code in an array is its position here. No file holds these codes."""
HeaderField = Literal["id", "kind", "how", "time", "reviewer"]


class StepHeader(Protocol):
    """What is known of a saved step without reading its edits."""

    @property
    def id(self) -> str: ...
    @property
    def kind(self) -> str: ...
    @property
    def time(self) -> str: ...
    @property
    def how(self) -> str: ...
    @property
    def model(self) -> str | None: ...
    @property
    def reviewer(self) -> str | None: ...


class CodedField(NamedTuple):
    """One field of many steps, as its distinct values in order of appearance and a code for each step."""

    values: list[Any]
    codes: Ints

    def each(self) -> list[Any]:
        return list(np.array(self.values, object)[self.codes].tolist())

    def among(self, *wanted: str) -> Mask:
        return np.take(np.array([value in wanted for value in self.values], np.bool_), self.codes)


class StepHeaders(Protocol):
    """The saved steps' headers. One field of all of them costs far less than each header in turn."""

    def __len__(self) -> int: ...
    def __getitem__(self, place: int, /) -> StepHeader: ...
    def coded(self, name: HeaderField) -> CodedField: ...


@dataclass(frozen=True)
class EditOutline:
    """An edit without its rows. Its texts are a stretch of `SavedEdits.texts`."""

    action: Action
    rows: int
    texts: range


@dataclass(frozen=True, eq=False)
class StepOutline:
    """A step without its rows or header, which most steps of a long log share with many others."""

    edits: tuple[EditOutline, ...]
    merges: tuple[Merge, ...]
    meanings: tuple[AnswerMeaning, ...]
    detail: Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class SavedEdits:
    """An entry for each row of each edit of the saved steps, in order."""

    starts: Ints
    """Each step's first entry, then the number of entries."""
    actions: Ints
    texts: Sequence[str]
    text_of: Ints
    """MISSING for an action that has no text."""
    rows: Ints
    """Each entry's row today, or MISSING where it is set aside."""

    def doing(self, *actions: Action) -> Mask:
        doing: Mask = np.array([action in actions for action in ACTIONS])[self.actions]
        return doing


@dataclass(frozen=True, eq=False)
class SavedSteps:
    """The steps that a review file's undo and redo can reach. Each becomes a Step when it is first needed."""

    headers: StepHeaders
    outlines: Sequence[StepOutline]
    outline_of: Ints
    edits: SavedEdits
    _made: dict[int, Step] = field(default_factory=dict)
    _having: dict[str, Mask] = field(default_factory=dict)
    _coded: dict[str, CodedField] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.headers)

    def step(self, number: int) -> Step:
        if number not in self._made:
            header, outline = self.headers[number], self.outlines[self.outline_of[number]]
            edits, start = [], int(self.edits.starts[number])
            for edit in outline.edits:
                edits.append(self._edit(edit, slice(start, start + edit.rows)))
                start += edit.rows
            kind, how = StepKind(header.kind), How(header.how)
            parts = tuple(edits), outline.merges, outline.detail, header.time, header.reviewer, header.id
            self._made.setdefault(number, Step(kind, how, header.model, *parts, outline.meanings))
        return self._made[number]

    def is_step(self, number: int, step: Step) -> bool:
        return self._made.get(number) is step

    def merges(self, count: int) -> list[Merge]:
        """The merges and renames of the first steps, in order."""
        outlines = (self.outlines[number] for number in self.outline_of[self.merging(count)].tolist())
        return [merge for outline in outlines for merge in outline.merges]

    def merging(self, count: int) -> Ints:
        """Which of the first steps merge or rename classes."""
        merges = np.array([bool(outline.merges) for outline in self.outlines], np.bool_)
        return np.flatnonzero(merges[self.outline_of[:count]])

    def having(self, key: str) -> Mask:
        """Mark the steps whose detail has a key."""
        if key not in self._having:
            has_key = np.array([key in outline.detail for outline in self.outlines], np.bool_)
            self._having[key] = has_key[self.outline_of]
        return self._having[key]

    def coded(self, name: HeaderField) -> CodedField:
        if name not in self._coded:
            self._coded[name] = self.headers.coded(name)
        return self._coded[name]

    def _edit(self, outline: EditOutline, entries: slice) -> Edit:
        rows, texts = self.edits.rows[entries], outline.texts
        placed = rows != MISSING
        if not texts:
            return Edit(outline.action, rows[placed])
        codes = self.edits.text_of[entries][placed]
        if codes.max(initial=0) >= texts.stop:  # the data has taken up a later merge, under a name of its own
            return Edit.naming(outline.action, rows[placed], self.edits.texts, codes)
        own = tuple(self.edits.texts[texts.start : texts.stop])
        return Edit(outline.action, rows[placed], own, codes - texts.start)


class StepHistory(Sequence[Step]):
    """The steps in force: the first `saved_count` of the saved ones, then those made since."""

    def __init__(self, saved: SavedSteps) -> None:
        self.saved, self.saved_count = saved, 0
        self._added: list[Step] = []

    def __len__(self) -> int:
        return self.saved_count + len(self._added)

    @overload
    def __getitem__(self, place: int) -> Step: ...
    @overload
    def __getitem__(self, place: slice) -> list[Step]: ...
    def __getitem__(self, place: int | slice) -> Step | list[Step]:
        if isinstance(place, slice):
            return [self[number] for number in range(len(self))[place]]
        number = range(len(self))[place]
        return (
            self.saved.step(number) if number < self.saved_count else self._added[number - self.saved_count]
        )

    def append(self, step: Step) -> None:
        if not self._added and self.saved.is_step(self.saved_count, step):
            self.saved_count += 1
        else:
            self._added.append(step)

    def pop(self) -> Step:
        if self._added:
            return self._added.pop()
        self.saved_count -= 1
        return self.saved.step(self.saved_count)

    def copy(self) -> "StepHistory":
        other = copy.copy(self)
        other._added = list(self._added)
        return other

    def each(self, name: HeaderField) -> list[Any]:
        """One field of every step, without making the steps."""
        saved = self.saved.coded(name).each()[: self.saved_count]
        return saved + [getattr(step, name) for step in self._added]

    def header(self, number: int) -> StepHeader:
        """One step's header, without making the step."""
        saved = self.saved_count
        return self.saved.headers[number] if number < saved else self._added[number - saved]

    def noting(self) -> dict[int, StepHeader]:
        """For each row, the last step in which a person here wrote its note."""
        edits = self.saved.edits
        entries = np.flatnonzero(edits.doing(Action.NOTE)[: edits.starts[self.saved_count]])
        numbers = np.searchsorted(edits.starts, entries, side="right") - 1
        noted = list(zip(edits.rows[entries].tolist(), numbers.tolist(), strict=True))
        for number, step in enumerate(self._added, self.saved_count):
            noted += [(row, number) for e in step.edits if e.action is Action.NOTE for row in e.rows.tolist()]
        imported = self.having(PEOPLE)
        return {row: self.header(number) for row, number in noted if row != MISSING and not imported[number]}

    def having(self, key: str) -> Mask:
        """Mark the steps whose detail has a key."""
        added = np.array([key in step.detail for step in self._added], np.bool_)
        return np.append(self.saved.having(key)[: self.saved_count], added)

    def merging(self) -> Iterator[Step]:
        """The steps that merge or rename classes."""
        yield from map(self.saved.step, self.saved.merging(self.saved_count).tolist())
        yield from (step for step in self._added if step.merges)

    def imported_files(self) -> frozenset[str]:
        """The names of the files whose decisions were imported."""
        outlines = self.saved.outlines
        in_force = np.flatnonzero(np.bincount(self.saved.outline_of[: self.saved_count])).tolist()
        details = (*(outlines[place].detail for place in in_force), *(step.detail for step in self._added))
        return frozenset(detail["source"] for detail in details if "source" in detail)
