"""Read another review file, a changes file or exported rows, for an import."""

from collections import defaultdict
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rightwrong.dataset.arrow import from_texts, in_one_piece, to_mask
from rightwrong.dataset.cells import as_text, canonical, encode, take, trimmed
from rightwrong.dataset.dataset import Dataset
from rightwrong.dataset.stored.table import loaded_table
from rightwrong.errors import InputError
from rightwrong.export.changes import MERGED, SET_ASIDE
from rightwrong.export.changes_labels import read_labels
from rightwrong.export.destination import is_same_file
from rightwrong.export.format1_key_cells import find_format1_lines
from rightwrong.export.key_cells import find_keys
from rightwrong.export.table_import import (
    as_changes,
    exported_columns,
    have_moved,
    people_in_table,
    rows_by_number,
)
from rightwrong.export.writers.formulas import unescaped
from rightwrong.export.writers.output_table import filled
from rightwrong.reading.formats.common.table import FormatOptions
from rightwrong.reading.tables.table_reader import read_table
from rightwrong.review.identity.row_hashes import hash_bytes
from rightwrong.review.identity.row_keys import RowKeys
from rightwrong.review.importing import Incoming, incoming_names, read_review
from rightwrong.review.model.row_state import STATUS_NAMES, Status
from rightwrong.review.model.tags import tag_name
from rightwrong.review.model.team.person_answers import Origin, PersonAnswers, labels_of
from rightwrong.review.review import Review
from rightwrong.review.storage.review_file import SUFFIX
from rightwrong.support.array_types import MISSING, Ints, Mask, recode
from rightwrong.support.formatting import listed, one_line, quoted
from rightwrong.support.progress import Progress

_STATUSES = (*STATUS_NAMES, MERGED, "")
_TEXTS = (
    "id", "row", "old_label", "new_label", "status", "note", "flagged", "file", "key", "tags", "source",
    "reviewer", "row_text",
)  # fmt: skip
_SQLITE = b"SQLite format 3\0"


def read_decisions(
    path: Path, review: Review, progress: Progress | None = None, trust_ids: bool = False
) -> Incoming:
    """What another review file or a changes file says of the review's rows. Any thread may call this.

    With `trust_ids`, a decision that fits no row goes to the row that has its id.
    """
    progress = progress or Progress()
    # Before the file is opened: closing it again would let go of this review's lock.
    if review.file.path and is_same_file(path, review.file.path):
        raise InputError(
            f"{one_line(path.name)} is the review that is open. Choose another, or a changes file."
        )
    if path.is_file() and (path.suffix == SUFFIX or _starts_as_sqlite(path)):
        return read_review(path, review, progress, trust_ids)
    table = read_table(path, FormatOptions(header=True), progress)
    cells = loaded_table(table.table)
    given = dict(zip(map(str.lower, cells.column_names), cells.columns, strict=True))
    rows = exported_columns(cells, review.dataset)
    given, are_rows = rows or given, bool(rows)
    if "new_label" not in given or not given.keys() & {"id", "row" if are_rows else "key"}:
        raise InputError(
            f"{table.name} is neither a review file nor a changes file, which has the columns new_label and "
            f"id or key, nor exported rows, which have label and given_label. It has "
            f"{listed(table.table.column_names, 10)}."
        )
    columns = {}
    for name in _TEXTS:
        progress.report(f"Reading {table.name}")
        texts = as_text(given[name]) if name in given else pa.nulls(len(table.table), pa.string())
        texts = filled(in_one_piece(texts.cast(pa.string())))
        columns[name] = unescaped(texts) if table.separator else texts
    if are_rows:
        columns = as_changes(columns, review)
    return _incoming(path, table.name, columns, "old_label" in given, are_rows, review, progress, trust_ids)


def _starts_as_sqlite(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(len(_SQLITE)) == _SQLITE
    except OSError:
        return False  # reading it as a table says why


def _incoming(
    path: Path,
    name: str,
    columns: dict[str, pa.Array],
    has_old: bool,
    are_rows: bool,
    review: Review,
    progress: Progress,
    trust_ids: bool,
) -> Incoming:
    dataset, keys = review.dataset, review.keys
    columns, format1_rows, in_format1 = find_format1_lines(keys.spellings, columns, progress)
    statuses = pc.utf8_lower(pc.utf8_trim_whitespace(columns["status"]))
    set_aside = to_mask(pc.starts_with(statuses, SET_ASIDE))
    status = _status(name, pc.replace_substring(statuses, SET_ASIDE, ""))
    is_merge = status == _STATUSES.index(MERGED)
    lines = read_labels(columns["old_label"], columns["new_label"], is_merge, keys.spellings)
    old, new, merged = lines.old, lines.new, lines.merged

    rows, by_id, keyed = _find_rows(columns, new != old, keys, progress)
    by_number = are_rows and (dataset.ids is None or dataset.repeated_ids is not None)
    if by_number:
        by_id = _find_numbered(columns, dataset)
    rows, keyed = np.where(in_format1, format1_rows, rows), keyed | in_format1
    # A line without a key was typed by hand, and its id is all that it has.
    rows = np.where(keyed | set_aside, rows, by_id)
    given = np.append(dataset.labels, [MISSING])[rows]
    old = old if has_old else given
    # The data may hold the old label still, or the new one already.
    fits = (rows != MISSING) & ~is_merge & ((given == old) | (merged(given) == new) | (given == new))
    found_by_id = np.setdiff1d(by_id[~fits & ~is_merge & (by_id != MISSING)], rows[fits])
    if trust_ids := trust_ids or review.trusts_ids:
        rows = np.where(fits, rows, by_id)
        given, fits = np.append(dataset.labels, [MISSING])[rows], (rows != MISSING) & ~is_merge
    fits &= ~(set_aside & np.isin(rows, rows[fits & ~set_aside]))
    _refuse_repeats(name, rows, fits)
    relabelled = (new != MISSING) & ((new != merged(old)) | (status == Status.RELABELLED))
    relabelled |= (status == Status.KEPT) & (new != MISSING) & (new != merged(given))  # trusted ids
    decided = relabelled | (np.isin(status, (Status.KEPT, _STATUSES.index(""))) & (new != MISSING))
    absorbed = (given == new) & (given != old)
    unmerged, classes = lines.before_merges(given)
    labels = np.where(relabelled & ~absorbed, unmerged, given)
    flagged = to_mask(pc.match_substring_regex(columns["flagged"], r"(?i)^\s*(true|yes|1)\s*$"))
    names = incoming_names(dataset.classes, classes)
    codes, texts = labels_of(np.where(fits & decided, labels, MISSING), names, lines.sets)
    answers = PersonAnswers(Origin("", ""), rows, codes, texts, status == Status.EXCLUDED)
    return Incoming(
        name,
        list(people_in_table(path, columns, answers, fits)),
        rows[fits & flagged],
        _tags(columns["tags"], rows, fits),
        lines.renamed,
        int(np.count_nonzero(~fits & ~is_merge)),
        found_by_id=0 if trust_ids else len(found_by_id),
        is_table=True,
        exported=np.unique(rows[fits & (status != Status.UNCHECKED)]) if are_rows else None,
        by_number=by_number,
    )


def _status(name: str, cells: pa.Array) -> Ints:
    codes, texts = encode(cells)
    if unknown := [text for text in texts.to_pylist() if text not in _STATUSES]:
        raise InputError(
            f"{name} has the status {quoted(unknown[0])}. "
            f"Make it one of {listed(_STATUSES[:-1])}, or leave it empty."
        )
    return recode(codes, np.array([_STATUSES.index(text) for text in texts.to_pylist()], int))


def _find_rows(
    columns: dict[str, pa.Array], relabels: Mask, keys: RowKeys, progress: Progress
) -> tuple[Ints, Ints, Mask]:
    """Each line's row by its key, its row by its id, and whether it has a key that can be used."""
    rows, by_id = np.full((2, len(relabels)), MISSING)
    keyed = np.zeros(len(relabels), np.bool_)
    in_training = _in_training(columns)
    sources = trimmed(columns["source"]).drop_null().to_pylist()
    for part in keys.dataset.parts:
        own = np.flatnonzero(in_training == (part.role == "train"))
        cells = take(columns["key"], own)
        rows[own], keyed[own] = find_keys(keys, part, cells, sources, relabels[own], progress)
        ids = from_texts(list(map(canonical, take(columns["id"], own).to_pylist())))
        by_id[own] = keys.rows_with_ids(part, hash_bytes(ids))
    return rows, by_id, keyed


def _find_numbered(columns: dict[str, pa.Array], dataset: Dataset) -> Ints:
    """Each line's row by its number in its file, unless its text shows that the data was reordered."""
    rows, in_training = np.full(len(columns["row"]), MISSING), _in_training(columns)
    for part in dataset.parts:
        own = np.flatnonzero(in_training == (part.role == "train"))
        rows[own] = rows_by_number(take(columns["row"], own), part.start, len(part))
    return np.where(have_moved(columns["row_text"], rows, dataset), MISSING, rows)


def _in_training(columns: dict[str, pa.Array]) -> Mask:
    return to_mask(pc.match_substring_regex(columns["file"], r"(?i)^\s*train\s*$"))


def _tags(cells: pa.Array, rows: Ints, fits: Mask) -> dict[str, Ints]:
    codes, texts = encode(cells)
    tags = defaultdict(list)
    for code, text in enumerate(texts.to_pylist()):
        for tag in (tag_name(own) for own in text.split(",") if own.strip("# ")):
            tags[tag].append(rows[fits & (codes == code)])
    return {tag: np.concatenate(own) for tag, own in tags.items()}


def _refuse_repeats(name: str, rows: Ints, fits: Mask) -> None:
    counts = np.bincount(rows[fits])
    if counts.max(initial=0) > 1:
        first, second = np.flatnonzero(fits & (rows == counts.argmax()))[:2] + 1
        raise InputError(
            f"Entries {first:,} and {second:,} of {name} are about the same row. Remove one of them."
        )
