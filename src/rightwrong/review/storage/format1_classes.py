"""Rewrite the classes in steps of format 1 where a mended reader names or tells them apart otherwise."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np

from rightwrong.dataset.label_sets import classes_in, set_text
from rightwrong.errors import AmbiguousInput, WayOut
from rightwrong.review.identity.format1.mended_reading import MendedReading
from rightwrong.review.identity.matches import Matches
from rightwrong.review.model.steps import Action, Merge
from rightwrong.review.storage.log.records import pack_entries, unpack_entries
from rightwrong.review.storage.log.step_log import StepLog
from rightwrong.review.storage.serialization import decode_log
from rightwrong.support.array_types import MISSING, Ints
from rightwrong.support.formatting import listed, quoted


class MergedSets(AmbiguousInput):
    """A review of format 1 merges classes that are read as sets today, in a way that no merge of sets can."""


def with_todays_classes(
    log: StepLog, mended: MendedReading, old_rows: Ints, matches: Matches, converted: bool
) -> StepLog:
    """Return the log with today's classes in the entries that have an old row, and in format 1's merges.

    An entry that chose a class with no one meaning today is set aside in `matches`.
    """
    then, rewritten = decode_log(log, mended.old), {}
    edits, today = then.steps.edits, mended.today
    labelling, causes = edits.doing(Action.LABEL), dict[str, list[int]]()
    has_sets, renames = today.dataset.sets is not None, list[Merge]()
    merged = {merge.into for outline in then.steps.outlines for merge in outline.merges}

    def chosen(entry: int) -> str | None:
        name = edits.texts[edits.text_of[entry]]
        now = mended.class_on(old_rows[entry], name)
        if now or (now is None and name in merged):
            return _after(renames, now) if now and has_sets and now != set_text([name]) else now or name
        several = f"its class is now several: {listed(mended.classes(name))}"
        causes.setdefault(several if now is None else "its label is now empty", []).append(entry)
        return None

    def given(entry: int) -> str | None:
        name = mended.old.class_name(then.given.spellings[then.given.spelling_of[entry]])
        now = mended.class_on(old_rows[entry], name)
        return now and today.label_spelling(now)

    def pair(name: str) -> list[str]:
        return [name, today.spelling(name)]

    for number, record in enumerate(then.records):
        start, stop = edits.starts[number : number + 2].tolist()
        merges = (
            () if converted and not has_sets else then.steps.outlines[then.steps.outline_of[number]].merges
        )
        if not merges and (old_rows[start:stop] == MISSING).all():
            continue
        detail, entries = json.loads(record.detail), unpack_entries([record], [stop - start]).copy()
        for saved, merge in zip(detail.get("merges", ()), merges, strict=False):
            if has_sets:
                joined, target = _merge_of_sets(merge, mended)
                saved["classes"], saved["into"] = list(map(pair, joined)), pair(target)
                renames += [] if converted else [Merge(tuple(joined), target)]
                continue
            saved["classes"] = [pair(now) for name in merge.names for now in mended.classes(name)]
            into = mended.classes(merge.into)
            saved["into"] = pair(into[0] if len(into) == 1 else merge.into)
        if stop > start:
            labels = [None if old_rows[entry] == MISSING else given(entry) for entry in range(start, stop)]
            detail["labels"] = _replaced(detail["labels"], entries["label"], labels)
        first = start
        for edit in detail.get("edits", ()):
            own, first = range(first, first + edit["rows"]), first + edit["rows"]
            if own and labelling[own.start]:
                names = [None if old_rows[entry] == MISSING else chosen(entry) for entry in own]
                codes = entries["text"][own.start - start : own.stop - start]
                pairs = [name and (name, today.label_spelling(name)) for name in names]
                edit["classes"] = _replaced(list(map(tuple, edit["classes"])), codes, pairs)
        rewritten[record.id] = record._replace(detail=json.dumps(detail), entries=pack_entries(entries))
    for cause, lost in causes.items():
        matches.subjects[lost] = matches.rows[lost]  # so that a later decision on the row overrules it
        matches.set_aside(np.array(lost), cause)
    return StepLog(rewritten.get(record.id, record) for record in log)


def _after(merges: Sequence[Merge], label: str) -> str:
    """Rename the classes inside a set as some merges did, which in format 1 left "a|b" as it was."""
    names = classes_in(label)
    for merge in merges:
        names = [merge.into if name in merge.names else name for name in names]
    return set_text(names)


def _merge_of_sets(merge: Merge, mended: MendedReading) -> tuple[list[str], str]:
    """Return the classes and the target of a merge whose classes are sets today."""
    *sets, target = (classes_in(mended.classes(name)[0]) for name in (*merge.names, merge.into))
    if all(len(own) == 1 for own in (*sets, target)):
        return [name for (name,) in sets], target[0]
    if target and all(own == target for own in sets):  # as of "a|b" and "b|a", which leaves nothing to do
        return target[:1], target[0]
    raise MergedSets(
        f"The review merges {listed(merge.names)} as whole texts into {quoted(merge.into)}. Use ",
        WayOut("class_separator", "none"),
        ".",
    )


def _replaced(texts: Sequence[Any], codes: Ints, new: Sequence[Any]) -> list[Any]:
    """Give each entry its new text, unless that is None. Return the texts in use, and renumber `codes`."""
    numbers: dict[Any, int] = {}
    for entry, text in enumerate(new):
        codes[entry] = numbers.setdefault(texts[codes[entry]] if text is None else text, len(numbers))
    return list(numbers)
