"""Judge whether a review is about a large file from a few of the file's rows, without hashing it.

The answer only decides whether the review is offered. Opening it matches every key in full.
"""

import json
import math
import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from rightwrong.dataset.arrow import from_numpy, from_texts, to_mask
from rightwrong.dataset.cells import as_text, take
from rightwrong.review.identity.file_version import (
    LABEL_SLOT,
    REST_SLOT,
    EvidenceColumn,
    EvidenceKind,
    FileVersion,
    KeyArray,
    cut_to_slot,
    slot_values,
)
from rightwrong.review.identity.hashed_file import HashedFile
from rightwrong.review.identity.matches import Matches
from rightwrong.review.identity.reconcile import reconcile
from rightwrong.review.identity.row_hashes import hash_cells
from rightwrong.review.identity.row_keys import RowKeys, saved_stamps
from rightwrong.review.identity.scanning.score_hashes import hash_score_lists, is_float_list
from rightwrong.review.storage.database import ReviewContents, damaged
from rightwrong.review.storage.review_file import ReviewFile
from rightwrong.review.storage.serialization import DecodedLog, decode_log
from rightwrong.support.array_types import MISSING, Ints, blocks
from rightwrong.support.progress import Progress

_CHECKED_ROWS, _MOST_RENAMED = 8, 20
_MOST_RELABELLED = 0.1
_WHOLE_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,18}")


def likely_rows(review: ReviewFile, keys: RowKeys, progress: Progress) -> Ints | None:
    """Return the likely row of each entry in force, or MISSING. None if only a full match can tell."""
    if (contents := review.contents).format1 is not None:
        return None
    try:
        log = decode_log(contents.records, keys.spellings)
        versions, ids = [contents.versions[name] for name in log.versions], _saved_ids(log)
    except (LookupError, TypeError, ValueError, OSError, pa.ArrowException) as error:
        raise damaged(review.path, f"a step cannot be read: {error}") from error
    matches = Matches.of_none(len(log.keys))
    for number, version in enumerate(versions):
        progress.report("Reading the review")
        own = np.flatnonzero(log.version_of == number)
        if (file := keys.files.get(version.role)) is None:
            continue
        if (places := _places(contents, version, log.keys[own], ids[own], file)) is not None:
            matches.rows[own] = np.where(places == MISSING, MISSING, places + file.part.start)
        elif _may_be_reordered(version, file):
            return None
    steps = log.steps
    merges = steps.merges(log.done)
    fitting = reconcile(
        keys.spellings, steps.edits, log.given, matches, log.version_of, merges, log.ambiguous
    ).edits
    return fitting.rows[: fitting.starts[log.done]]


def _places(
    contents: ReviewContents,
    version: FileVersion,
    saved: KeyArray,
    ids: NDArray[np.object_],
    file: HashedFile,
) -> Ints | None:
    """Find some keys of one version by their ids, their positions, or where an export put them."""
    positions = saved["position"].astype(np.int64)
    if version.rows == file.rows:
        if file.stamp == saved_stamps(contents.view).get(version.digest, version.digest):
            return positions
    elif not _shares_a_column(version, file):
        return None
    if version.is_provisional:
        return None
    if file.dataset.ids is not None:
        places = _rows_with(file.dataset.ids[file.part.rows], ids.tolist())
        if _are_the_rows(version, saved, places, file, _has_labels_of(version, file), by_id=True):
            return places
    layouts = [(version, positions)] + [
        (export.written, export.sources[version.name].places(positions))
        for export in contents.exports
        if version.name in export.sources
    ]
    for layout, places in layouts:
        places = np.where(places < file.rows, places, MISSING)
        if _are_the_rows(version, saved, places, file, _has_labels_of(layout, file), by_id=False):
            return places
    return None


def _saved_ids(log: DecodedLog) -> NDArray[np.object_]:
    """Return each entry's id as text, or None."""
    ids: list[str | None] = []
    for record, count in zip(log.records, np.diff(log.steps.edits.starts).tolist(), strict=True):
        ids += json.loads(record.row_ids) if record.row_ids else [None] * count
    return np.array(ids, object).reshape(len(log.keys))


def _rows_with(ids: pa.ChunkedArray, wanted: Sequence[str | None]) -> Ints:
    """Return a row that has each wanted id, or MISSING."""
    texts = [text for text in wanted if text]
    if pa.types.is_integer(ids.type):
        numbers = [int(text) for text in texts if _WHOLE_NUMBER.fullmatch(text)]
        known = from_numpy(np.array([number for number in numbers if abs(number) < 2**63], np.int64))
    else:
        known = from_texts(texts).cast(ids.type)
    rows = np.flatnonzero(to_mask(pc.is_in(ids, known))) if len(known) else np.empty(0, np.int64)
    found = dict(zip(as_text(take(ids, rows)).to_pylist(), rows.tolist(), strict=True))
    return np.array([found.get(text, MISSING) for text in wanted], np.int64)


def _are_the_rows(
    version: FileVersion, saved: KeyArray, places: Ints, file: HashedFile, has_labels: bool, by_id: bool
) -> bool:
    """Whether the first few places hold what their keys say. Each column counts by the rows it tells apart.

    Where the columns are too coarse to tell, `has_labels` decides.
    """
    rows, first = np.unique(places, return_index=True)
    # The first, since a far row may cost a pass over a file that is one row group.
    saved, rows = saved[first[rows != MISSING][:_CHECKED_ROWS]], rows[rows != MISSING][:_CHECKED_ROWS]
    if not len(rows):
        return False
    known = {name for column in version.columns for name in column.names} | {file.part.label_column}
    renamed = [name for name in file.columns if name not in known][:_MOST_RENAMED]
    same_bits = other_bits = 0.0
    for column in version.columns:
        if column.kind is EvidenceKind.ID and by_id and column.rare:
            same_bits += math.log2(column.distinct)
        elif column.kind is EvidenceKind.CONTENT and column.slot != REST_SLOT and not column.counter:
            is_here = column.names[0] in file.columns
            if any(_agrees(column, saved, rows, file, own) for own in (column.names if is_here else renamed)):
                same_bits += math.log2(column.distinct)
            elif is_here:
                other_bits += math.log2(column.distinct)
    return same_bits >= other_bits and (has_labels or same_bits >= math.log2(version.rows / 2))


def _agrees(saved: EvidenceColumn, keys: KeyArray, rows: Ints, file: HashedFile, name: str) -> bool:
    """Whether a column of today has a saved column's values in most of some rows."""
    column = file.columns[name]
    cells = column.take(rows + file.part.start)
    by_bits = saved.by_bits and is_float_list(column.type)
    hashes = hash_score_lists(cells) if by_bits else hash_cells(cells, column.decimal_comma)
    return bool(np.mean(cut_to_slot(hashes, saved.slot) == slot_values(keys, saved.slot)) > 0.5)


def _has_labels_of(version: FileVersion, file: HashedFile) -> bool:
    """Whether nearly all of a version's sampled rows still have their labels at their positions."""
    if not len(sample := version.sample[version.sample["position"] < file.rows]):
        return False
    today = cut_to_slot(file.labels_at(sample["position"].astype(np.int64)), LABEL_SLOT)
    return bool(np.mean(today != slot_values(sample, LABEL_SLOT)) <= _MOST_RELABELLED)


def _shares_a_column(version: FileVersion, file: HashedFile) -> bool:
    """Whether the file has the name of a version's id or of one of its features."""
    kinds = (EvidenceKind.ID, EvidenceKind.CONTENT)
    return any(name in file.columns for own in version.columns if own.kind in kinds for name in own.names)


def _may_be_reordered(version: FileVersion, file: HashedFile) -> bool:
    """Whether the file has exactly a version's labels, in another order."""
    if version.rows != file.rows or not _shares_a_column(version, file) or _has_labels_of(version, file):
        return False
    sums = (cut_to_slot(file.labels_at(rows), LABEL_SLOT).sum(dtype=np.uint64) for rows in blocks(file.rows))
    total = sum(map(int, sums))
    return any(own.slot == LABEL_SLOT and own.sums.values == total for own in version.columns)
