"""Turn a step into a record of the review file, and the file's records into arrays."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rightwrong.dataset.arrow import from_numpy, text_scalar
from rightwrong.dataset.cells import as_text, take
from rightwrong.review.identity.class_spellings import ClassSpellings
from rightwrong.review.identity.file_version import FileVersion, KeyArray
from rightwrong.review.identity.reconcile import GivenLabels
from rightwrong.review.identity.row_keys import RowKeys
from rightwrong.review.model.history import ACTIONS, EditOutline, SavedEdits, SavedSteps, StepOutline
from rightwrong.review.model.steps import PEOPLE, Action, AnswerMeaning, Edit, How, Merge, Step, StepKind
from rightwrong.review.model.team.person_answers import ANSWER_ACTIONS, Origin
from rightwrong.review.storage.log.records import ENTRY, StepRecord, pack_entries, reachable
from rightwrong.review.storage.log.step_log import StepLog
from rightwrong.support.array_types import MISSING, Ints, Mask, ranges

_TEXT_KEYS = {Action.NOTE: "notes", Action.ANSWERED_NOTE: "notes", Action.TAG: "tags", Action.UNTAG: "tags"}
"""Where an edit's texts go, if they are not classes."""
_MANY_IDS = 1000
_AUDIT_EDITS = [Action.DRAWN, Action.DRAWN_WRONG, Action.KNOWN]


def encode_step(step: Step, keys: RowKeys) -> tuple[StepRecord, list[FileVersion]]:
    """The step's record, and the versions of the data files that it refers to."""
    spellings, dataset = keys.spellings, keys.dataset
    detail: dict[str, Any] = dict(step.detail)
    packed, row_ids, versions = b"", "", list[FileVersion]()
    if step.merges:
        detail["merges"] = [
            {"classes": _spelled(merge.names, spellings), "into": _spelled([merge.into], spellings)[0]}
            for merge in step.merges
        ]
    if step.meanings:
        detail["answers"] = [
            {"hash": key, "excerpt": excerpt, "class": label and _spelled([label], spellings)[0]}
            for key, excerpt, label in step.meanings
        ]
    if step.edits:
        rows = np.concatenate([edit.rows for edit in step.edits])
        entries, labels, parts = np.zeros(len(rows), ENTRY), list[str](), dataset.part_numbers(rows)
        entries["text"] = np.concatenate([e.codes if e.texts else np.zeros(len(e.rows)) for e in step.edits])
        for number, part in enumerate(dataset.parts):
            if (inside := parts == number).any():
                own = slice(None) if inside.all() else inside
                codes = dataset.labels[rows[own]] + 1
                used = np.bincount(codes) > 0
                own_keys, version = keys.for_step(part, rows[own])
                entries["key"][own], entries["version"][own] = own_keys, len(versions)
                entries["label"][own] = (np.cumsum(used) - 1)[codes] + len(labels)
                labels += take(spellings.in_file(part), np.flatnonzero(used)).to_pylist()
                versions.append(version)
        detail["edits"] = [_describe(edit, spellings) for edit in step.edits]
        detail["labels"], detail["versions"] = labels, [version.name for version in versions]
        packed = pack_entries(entries)
        row_ids = "" if dataset.ids is None else _as_json(as_text(take(dataset.ids, rows)))
    model, reviewer = (
        text and text.encode(errors="replace").decode() for text in (step.model, step.reviewer)
    )
    header = step.id, step.kind.value, step.time, step.how.value, model, reviewer
    return StepRecord(*header, json.dumps(detail), row_ids, packed), versions


def _as_json(ids: pa.Array) -> str:
    """Write ids as a JSON list. Arrow joins many that need no escapes far faster than Python."""
    if len(ids) > _MANY_IDS and not ids.null_count:
        whole = pa.LargeListArray.from_arrays(
            from_numpy(np.array([0, len(ids)])), ids.cast(pa.large_string())
        )
        text = pc.binary_join(whole, text_scalar('", "', whole.values))[0].as_py()
        if text.isascii() and text.isprintable() and "\\" not in text and text.count('"') == 2 * len(ids) - 2:
            return f'["{text}"]'
    return json.dumps(ids.to_pylist())


@dataclass(frozen=True, eq=False)
class DecodedLog:
    """The steps that undo and redo can reach, as arrays with an entry for each row of each edit."""

    records: StepLog
    done: int
    """How many of the steps are in force."""
    steps: SavedSteps
    """No entry has a row yet."""
    keys: KeyArray
    versions: Sequence[str]
    version_of: Ints
    given: GivenLabels
    ambiguous: Mask
    """Whether the entry's class has a name and a spelling that now belong to two different classes."""


def decode_log(log: StepLog, spellings: ClassSpellings) -> DecodedLog:
    """Raises ValueError, LookupError or TypeError for a log that makes no sense."""
    log = log.copy()  # the file's own goes on growing
    places, done = reachable(log.coded("kind").each())
    records = log if len(places) == len(log) else log.take(places)
    kinds = records.coded("kind")
    for kind, how in product(kinds.values, records.coded("how").values):
        StepKind(kind), How(how)
    details, outline_of = records.coded("detail")
    reader = _OutlineReader(spellings)
    outlines = [reader.read(json.loads(detail)) for detail in details]
    for outline in outline_of[kinds.among(StepKind.AUDIT)].tolist():
        if [edit.action for edit in outlines[outline].edits] != _AUDIT_EDITS:
            raise ValueError("an audit lacks its rows")

    edits = np.array(reader.edits, np.int64).reshape(-1, 4)
    spans = np.array(reader.spans, np.int64).reshape(-1, 7)[outline_of]
    sizes = spans[:, 0]
    entries = records.entries(sizes)
    actions, counts, first_texts, texts = edits[ranges(spans[:, 1], spans[:, 2])].T
    text_of = _within(entries["text"], first_texts, texts, counts)
    label_of = _within(entries["label"], spans[:, 3], spans[:, 4], sizes)
    version_of = np.array([*reader.version_of, MISSING])[
        _within(entries["version"], spans[:, 5], spans[:, 6], sizes)
    ]
    if (label_of == MISSING).any() or (version_of == MISSING).any():
        raise ValueError("a row has no label or version")
    starts, unplaced = np.append([0], np.cumsum(sizes)), np.full(len(entries), MISSING)
    saved = SavedEdits(starts, np.repeat(actions.astype(np.int8), counts), reader.texts, text_of, unplaced)
    return DecodedLog(
        records,
        done,
        SavedSteps(records, outlines, outline_of, saved),
        entries["key"],
        list(reader.versions),
        version_of,
        GivenLabels(reader.labels, label_of),
        np.array([*reader.ambiguous, False])[text_of],
    )


@dataclass(eq=False)
class _OutlineReader:
    """Reads the distinct `detail` texts of a log, and lays their lists end to end."""

    spellings: ClassSpellings
    texts: list[str] = field(default_factory=list)
    ambiguous: list[bool] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    versions: dict[str, int] = field(default_factory=dict)
    version_of: list[int] = field(default_factory=list)
    edits: list[tuple[int, int, int, int]] = field(default_factory=list)
    """Each edit's action and number of rows, and the start and length of its texts."""
    spans: list[tuple[int, ...]] = field(default_factory=list)
    """Each outline's number of entries, and the start and length of its edits, labels and versions."""

    def __post_init__(self) -> None:
        self._named, self._label = cache(self.spellings.class_today), cache(self.spellings.label_today)

    def read(self, detail: dict[str, Any]) -> StepOutline:
        first_edit, edits = len(self.edits), [self._edit(edit) for edit in detail.pop("edits", ())]
        labels, versions = detail.pop("labels", ()), detail.pop("versions", ())
        spans = first_edit, len(edits), len(self.labels), len(labels), len(self.version_of), len(versions)
        self.spans.append((sum(edit.rows for edit in edits), *spans))
        self.labels += map(str, labels)
        self.version_of += [self.versions.setdefault(name, len(self.versions)) for name in versions]
        merges = tuple(
            Merge(tuple(self._named(*pair) for pair in merge["classes"]), self._named(*merge["into"]))
            for merge in detail.pop("merges", ())
        )
        meanings = tuple(
            AnswerMeaning(str(own["hash"]), str(own["excerpt"]), own["class"] and self._named(*own["class"]))
            for own in detail.pop("answers", ())
        )
        for place, origin in enumerate(detail.get(PEOPLE, ())):
            Origin(**origin)
            if tuple(edit.action for edit in edits[3 * place : 3 * place + 3]) != ANSWER_ACTIONS:
                raise ValueError("an import lacks a person's answers")
        return StepOutline(tuple(edits), merges, meanings, detail)

    def _edit(self, saved: dict[str, Any]) -> EditOutline:
        action, start = Action(saved["action"]), len(self.texts)
        for text in saved.get(_TEXT_KEYS.get(action, "classes"), ()):
            today, ambiguous = (str(text), False) if action in _TEXT_KEYS else self._label(*map(str, text))
            self.texts.append(today)
            self.ambiguous.append(action in (Action.LABEL, Action.ANSWERED) and ambiguous)
        self.edits.append((ACTIONS.index(action), saved["rows"], start, len(self.texts) - start))
        return EditOutline(action, saved["rows"], range(start, len(self.texts)))


def _describe(edit: Edit, spellings: ClassSpellings) -> dict[str, Any]:
    described: dict[str, Any] = {"action": edit.action.value, "rows": len(edit.rows)}
    if edit.action in _TEXT_KEYS:
        return described | {_TEXT_KEYS[edit.action]: list(edit.texts)}
    labels = [[text, spellings.label_spelling(text)] for text in edit.texts]
    return described | ({"classes": labels} if labels else {})


def _spelled(names: Sequence[str], spellings: ClassSpellings) -> list[list[str]]:
    return [[name, spellings.spelling(name)] for name in names]


def _within(places: Ints, starts: Ints, lengths: Ints, counts: Ints) -> Ints:
    """Turn places within short lists into places in their concatenation; MISSING where the list is empty."""
    start, length = np.repeat(starts, counts), np.repeat(lengths, counts)
    if ((places < 0) | (places >= np.maximum(length, 1))).any():
        raise ValueError("a row has no text")
    return np.where(length == 0, MISSING, start + places)
