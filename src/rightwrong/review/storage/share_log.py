"""Rewrite a share's log as if its steps had been made on the whole data, so that it imports as any other."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from rightwrong.dataset.cells import take
from rightwrong.dataset.label_sets import classes_in
from rightwrong.review.identity.file_version import LABEL_SLOT, FileVersion, cut_to_slot, slot_values
from rightwrong.review.identity.match_rows import match_keys
from rightwrong.review.identity.row_keys import RowKeys
from rightwrong.review.identity.saved_keys import SavedKeys
from rightwrong.review.model.steps import How, StepKind
from rightwrong.review.storage.database import ReviewContents, damaged
from rightwrong.review.storage.log.records import StepRecord, pack_entries, unpack_entries
from rightwrong.review.storage.log.step_log import StepLog
from rightwrong.review.storage.review_file import ReviewFile
from rightwrong.review.storage.share import ShareRecord
from rightwrong.support.array_types import MISSING
from rightwrong.support.progress import Progress

_CHANGED_LABEL = "(another label)"


def file_to_import(path: Path, today: RowKeys, ours: ShareRecord | None, progress: Progress) -> ReviewFile:
    """Read another's review file. A share's log comes back in memory, with the keys of the whole data.

    `ours` is the share that the open review is, if it is one.
    """
    file = ReviewFile(path)
    share = ShareRecord.of(file.contents)
    if share is None or not file.records:
        return file
    # An equal file need not have the digest that it had when the share was written.
    if (ours and share.digest == ours.digest) or share.digest == today.files["data"].digest(progress):
        return file  # two copies of one share
    try:
        whole = ReviewFile(None)
        whole.contents = _ShareLog(share, file.contents, today, progress).rewritten()
    except (LookupError, TypeError, ValueError) as error:
        raise damaged(path, f"its list of the share's rows cannot be read: {error}") from error
    return whole


class _ShareLog:
    """Finds each row of a share in today's data, and puts that row's key in the share's steps."""

    def __init__(
        self, share: ShareRecord, contents: ReviewContents, today: RowKeys, progress: Progress
    ) -> None:
        self._share, self._contents, self._today = share, contents, today
        self._versions = [contents.versions[name] for name in share.origins]
        self._keys = np.concatenate([version.sample for version in self._versions])
        self._version_of = np.repeat(np.arange(len(self._versions)), [len(v.sample) for v in self._versions])
        self._own = {name for name, version in contents.versions.items() if share.has_version(version)}
        self._labels = np.full(len(self._keys), _CHANGED_LABEL, object)
        self._place(progress)

    def _place(self, progress: Progress) -> None:
        """Give the rows that are found today's keys. The others keep theirs, and will be set aside."""
        today, keys, dataset = self._today, self._keys, self._today.dataset
        saved = SavedKeys(keys, self._versions, self._version_of, np.zeros(len(keys), np.bool_))
        rows = match_keys(today, saved, progress).rows
        for part in dataset.parts:
            found = np.flatnonzero((rows != MISSING) & (rows >= part.start) & (rows < part.rows.stop))
            then = slot_values(keys, LABEL_SLOT)[found]
            now = cut_to_slot(today.files[part.role].labels[rows[found] - part.start], LABEL_SLOT)
            # An answer that was given without seeing a label holds whatever the label is now.
            same = found[(then == 0) | (then == now)]
            spelled = take(today.spellings.in_file(part), dataset.labels[rows[same]] + 1)
            self._labels[same] = spelled.to_pylist()
            keys[found], self._version_of[found] = today.of(part, rows[found], progress), len(self._versions)
            self._versions.append(today.evidence(part).version)

    def rewritten(self) -> ReviewContents:
        contents, share = self._contents, self._share
        records = list(map(self._record, contents.records))
        if share.merges:
            merges = [
                {"classes": list(map(self._pair, old)), "into": self._pair(new)} for old, new in share.merges
            ]
            first = records[0]._replace(
                kind=StepKind.MERGE.value, how=How.BULK.value, row_ids="", entries=b""
            )
            records.insert(0, first._replace(id=f"{first.id}-merges", detail=json.dumps({"merges": merges})))
        versions: dict[str, FileVersion] = contents.versions | {own.name: own for own in self._versions}
        return ReviewContents(StepLog(records), versions, view=contents.view)

    def _record(self, record: StepRecord) -> StepRecord:
        detail: dict[str, Any] = json.loads(record.detail)
        if not self._own.issuperset(detail.get("versions", ())):
            return record  # it was made on other files, and its own keys say which rows it is about
        for merge in detail.get("merges", ()):
            merge["classes"] = [self._pair(name) for name, _ in merge["classes"]]
            merge["into"] = self._pair(merge["into"][0])
        for edit in detail.get("edits", ()):
            if "classes" in edit:
                edit["classes"] = [self._label_pair(text) for text, _ in edit["classes"]]
        if not (size := sum(edit["rows"] for edit in detail.get("edits", ()))):
            return record._replace(detail=json.dumps(detail))
        entries = unpack_entries([record], [size]).copy()
        places = entries["key"]["position"].astype(np.int64)
        labels, entries["label"] = np.unique(self._labels[places], return_inverse=True)
        entries["key"], entries["version"] = self._keys[places], self._version_of[places]
        detail["labels"], detail["versions"] = labels.tolist(), [own.name for own in self._versions]
        return record._replace(detail=json.dumps(detail), entries=pack_entries(entries))

    def _pair(self, name: str) -> list[str]:
        return [name, self._share.spellings.get(name, name)]

    def _label_pair(self, text: str) -> list[str]:
        if self._today.dataset.sets is None:
            return self._pair(text)
        return [text, json.dumps([self._pair(name)[1] for name in classes_in(text)], ensure_ascii=False)]
