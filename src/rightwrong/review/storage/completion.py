"""Replace the provisional keys of steps that were saved before a large file had been read."""

import json
import threading
from contextlib import closing, suppress
from pathlib import Path

import numpy as np

from rightwrong.errors import InputError
from rightwrong.review.identity.evidence import Evidence
from rightwrong.review.identity.provisional import provisional_version
from rightwrong.review.identity.row_keys import RowKeys
from rightwrong.review.storage.log.records import StepRecord, pack_entries, unpack_entries
from rightwrong.review.storage.review_file import ReviewFile
from rightwrong.support.progress import Progress


def incomplete_steps(file: ReviewFile, keys: RowKeys) -> list[int]:
    """The places in the log of the steps that have provisional keys for the open data."""
    names = [name for name in _provisional_names(keys) if name in file.contents.versions]
    if not names:
        return []
    details, detail_of = file.records.coded("detail")
    is_incomplete = np.array([any(name in detail for name in names) for detail in details], np.bool_)
    return list(np.flatnonzero(is_incomplete[detail_of]).tolist())


def complete_steps(file: ReviewFile, keys: RowKeys) -> None:
    """Give those steps full keys, in one transaction. This reads the data, unless `keys.read_all` has."""
    if places := incomplete_steps(file, keys):
        evidence = {
            name: keys.evidence(keys.files[role].part) for name, role in _provisional_names(keys).items()
        }
        keys.note_stamps(file.view)
        records = {place: _completed(file.records[place], evidence) for place in places}
        file.rewrite(records, [own.version for own in evidence.values()])


def complete_after_closing(path: Path, keys: RowKeys) -> threading.Thread:
    """Complete a closed review's steps on a thread, which the program waits for before it ends."""

    def complete() -> None:
        with suppress(InputError):  # the steps then stay as they are, until the review is next open
            keys.read_all(Progress())
            with closing(ReviewFile(path)) as file:
                complete_steps(file, keys)

    thread = threading.Thread(target=complete, name="Recognising rows", daemon=False)
    thread.start()
    return thread


def _provisional_names(keys: RowKeys) -> dict[str, str]:
    """Each large file's role, by the name of its provisional version."""
    return {provisional_version(own).name: role for role, own in keys.files.items() if own.part.on_disk}


def _completed(record: StepRecord, evidence: dict[str, Evidence]) -> StepRecord:
    detail = json.loads(record.detail)
    entries = unpack_entries([record], [sum(edit["rows"] for edit in detail["edits"])]).copy()
    for number, name in enumerate(detail["versions"]):
        if name in evidence:
            own = entries["version"] == number
            keys = evidence[name].keys(entries["key"]["position"][own].astype(np.int64))
            keys["picture"] = entries["key"]["picture"][own]
            entries["key"][own], detail["versions"][number] = keys, evidence[name].version.name
    return record._replace(detail=json.dumps(detail), entries=pack_entries(entries))
