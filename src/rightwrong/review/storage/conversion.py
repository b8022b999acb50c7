"""Convert a log of format 1: give each entry whose row was found a key of format 2."""

import json
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from rightwrong.review.identity.class_spellings import hash_written_labels
from rightwrong.review.identity.file_version import ExportRecord
from rightwrong.review.model.row_state import Decisions, Status
from rightwrong.review.storage.database import FORMAT_VERSION, ReviewContents
from rightwrong.review.storage.export_records import export_record
from rightwrong.review.storage.format1 import FORMAT1_VERSIONS
from rightwrong.review.storage.log.records import pack_entries
from rightwrong.review.storage.log.step_log import StepLog
from rightwrong.review.storage.placed_log import PlacedLog
from rightwrong.support.array_types import MISSING
from rightwrong.support.progress import Progress


def converted(log: PlacedLog, decisions: Decisions) -> ReviewContents:
    """The log's file in format 2. If an entry is set aside, it keeps its old key, and the old log stays."""
    keys, contents, starts = log.keys, log.contents, log.steps.edits.starts
    rows, records = log.reconciled.edits.rows, log.decoded.records
    entries = records.entries(np.diff(starts)).copy()
    versions = [keys.evidence(part).version for part in keys.dataset.parts]
    for number, part in enumerate(keys.dataset.parts):
        own = (rows != MISSING) & (keys.dataset.part_numbers(rows) == number)
        entries["key"][own] = keys.of(part, rows[own])
        entries["version"][own] = len(FORMAT1_VERSIONS) + number
    names = [*FORMAT1_VERSIONS, *(version.name for version in versions)]
    rekeyed = {record.id: record for record in records}  # a merge too may have today's classes by now
    for record, start, stop in zip(records, starts[:-1].tolist(), starts[1:].tolist(), strict=True):
        if stop > start:
            detail = json.dumps(json.loads(record.detail) | {"versions": names})
            rekeyed[record.id] = record._replace(detail=detail, entries=pack_entries(entries[start:stop]))
    return replace(
        contents,
        records=StepLog(rekeyed.get(record.id, record) for record in contents.records),
        versions={version.name: version for version in versions},
        format1=contents.format1 if (rows == MISSING).any() else None,
        exports=list(_latest_export(log, decisions)),
        format=FORMAT_VERSION,
    )


def _latest_export(log: PlacedLog, decisions: Decisions) -> Iterator[ExportRecord]:
    """Describe the export that the decisions now give, which format 1 may have written unrecorded."""
    classes, kept = decisions.classes, decisions.status != Status.EXCLUDED
    names = list(map(log.keys.spellings.spelling, classes.names))
    for part in log.keys.dataset.parts:
        if not kept[part.rows].all():
            codes = decisions.registry.task.shown(decisions.labels[part.rows])
            labels = hash_written_labels(names, decisions.registry.task.sets, codes)
            yield export_record(log, part, kept[part.rows], labels, Progress())
