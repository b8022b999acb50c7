"""Find keys of format 1 among today's rows. A key that might mean another row finds none."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rightwrong.dataset.arrow import from_numpy, in_one_piece, to_mask, to_numpy
from rightwrong.dataset.dataset import Part
from rightwrong.review.identity.class_spellings import hash_labels
from rightwrong.review.identity.format1.dropped_rows import Descent, Verdicts, descend, heirs
from rightwrong.review.identity.format1.row_keys import FileLayout, Format1Keys, HashIndex, placed_sum
from rightwrong.review.identity.matches import Matches
from rightwrong.review.identity.row_hashes import Hashes, mix
from rightwrong.support.array_types import MISSING, Ints, Mask, recode
from rightwrong.support.formatting import listed, quoted
from rightwrong.support.progress import Progress


@dataclass(frozen=True, eq=False)
class _Earlier:
    """A layout's rows, all accounted for in today's file."""

    index: HashIndex
    places: Ints
    """Where each is today, or MISSING for one that was dropped."""
    dropped_by: Ints
    """The key that excluded each dropped one."""
    positions: Ints
    """Which of them each key of this layout or a later one speaks of, else MISSING."""


def match_format1_keys(
    keys: Format1Keys,
    saved: pa.Table,
    layouts: Sequence[FileLayout],
    layout_of: Ints,
    progress: Progress,
    verdicts: Verdicts | None = None,
) -> Matches:
    matches, dropped_by = Matches.of_none(len(saved)), np.full(len(saved), MISSING)
    rows, gone = matches.rows, matches.gone
    parts: dict[str, Part] = {part.role: part for part in keys.dataset.parts}
    unique, hashes, positions = to_mask(saved["unique"]), to_numpy(saved["hash"]), to_numpy(saved["position"])
    exported: dict[int, _Earlier] = {}
    for number, layout in enumerate(layouts):
        part, own = parts.get(layout.role), np.flatnonzero(layout_of == number)
        # If today's label was a data column then, the decisions are about another column.
        if part is None or part.label_column in layout.columns:
            another = f"the labels now come from {quoted(part.label_column or '')}" if part else None
            matches.set_aside(own, another or "its training file is not open")
            continue
        index = keys.index(part, layout.id_column, layout.columns, progress)
        if index is None:
            known = {column.name for column in keys.dataset.columns}
            absent = [name for name in (layout.id_column, *layout.columns) if name and name not in known]
            matches.set_aside(own, f"column {listed(absent[:1])} is gone")
            continue
        earlier, line = exported.pop(number, None), {}
        if index.starts_as(layout):
            earlier = _unmoved(index, layouts, number, layout_of, positions)
        elif not earlier and verdicts and len(index.hashes) < layout.rows:
            line = _before_exports(index, layouts, number, layout_of, saved, verdicts)
            earlier = line.pop(number, None)
        if earlier:
            twins_hold = _twins_hold(keys, part, layout, earlier, saved, own[~unique[own]])
            if twins_hold:  # else the later rounds may have been on some other file, and must stand alone
                exported |= line
            vouched, places = unique[own] | twins_hold, recode(positions[own], earlier.places)
            left = own[vouched & (places == MISSING)]
            gone[left], dropped_by[left] = True, earlier.dropped_by[positions[left]]
        else:
            places = index.find(hashes[own])
            vouched = unique[own] & np.append(index.unique, [False])[places]
        rows[own] = np.where(vouched & (places != MISSING), places + part.start, MISSING)
        lost = own[rows[own] == MISSING]
        gone[lost] |= _ids_left(keys, part, layout, saved["id"].take(from_numpy(lost)))
        matches.give_cause(lost, "its row was edited or removed")
        matches.give_cause(lost[~unique[lost]], "rows have moved, and others are equal to it")
        matches.give_cause(lost[gone[lost]], "its row has left the file")
    in_training = np.array([layout.role == "train" for layout in layouts], np.bool_)[layout_of]
    twins = np.where(unique, 0, positions + (layout_of.astype(np.int64) << 32) + 1) * 2
    subjects = mix(hashes ^ mix((twins + in_training).astype(np.uint64)))
    # An equal row has another place in each round of exports.
    matches.subjects[:] = np.where(dropped_by == MISSING, subjects, subjects[dropped_by])
    matches.by_position[:] = ~unique
    return matches


def _unmoved(
    index: HashIndex, layouts: Sequence[FileLayout], number: int, layout_of: Ints, positions: Ints
) -> _Earlier:
    layout = layouts[number]
    since = np.array([n >= number and other.role == layout.role for n, other in enumerate(layouts)])
    return _Earlier(
        HashIndex(index.hashes[: layout.rows]) if len(index.hashes) > layout.rows else index,
        np.arange(layout.rows),
        np.broadcast_to(MISSING, layout.rows),
        np.where(since[layout_of] & (positions < layout.rows), positions, MISSING),
    )


def _before_exports(
    index: HashIndex,
    layouts: Sequence[FileLayout],
    first: int,
    layout_of: Ints,
    saved: pa.Table,
    verdicts: Verdicts,
) -> dict[int, _Earlier]:
    """A layout and its heirs by number, if putting excluded rows back gives exactly the rows of each."""
    today, positions = len(index.hashes), to_numpy(saved["position"])
    line = heirs(layouts, first, layout_of, today)
    for numbers in (line, [first]) if len(line) > 1 else (line,):
        descent = descend({n: layouts[n].rows for n in numbers}, today, layout_of, positions, verdicts)
        if descent:
            restored = to_numpy(saved["hash"])[descent.dropped_by]
            restored[descent.today] = index.hashes
            found = {n: _in_descent(descent, n, restored, layout_of) for n in numbers}
            if all(found[n].index.starts_as(layouts[n]) for n in numbers):
                return found
    return {}


def _in_descent(descent: Descent, number: int, restored: Hashes, layout_of: Ints) -> _Earlier:
    def among(origins: Ints) -> Ints:
        places = np.full(len(restored), MISSING)
        places[origins] = np.arange(len(origins))
        return places

    rows = descent.rows[number]
    positions = np.where(layout_of >= number, recode(descent.origins, among(rows)), MISSING)
    return _Earlier(
        HashIndex(restored[rows]), among(descent.today)[rows], descent.dropped_by[rows], positions
    )


def _twins_hold(
    keys: Format1Keys, part: Part, layout: FileLayout, earlier: _Earlier, saved: pa.Table, own: Ints
) -> bool:
    """Whether equal rows are still in their places, as far as their labels can tell.

    Decided rows count with their old labels, since those are the ones that an export changes: first the
    rows decided under this layout, then also those decided since.
    """
    if not len(own):
        return True

    def old_labels(decided: Ints) -> Hashes:
        return hash_labels(saved["label"].take(from_numpy(decided)))

    twins = np.flatnonzero(~earlier.index.unique)
    present, dropped = twins[earlier.places[twins] != MISSING], twins[earlier.places[twins] == MISSING]
    labels = np.zeros(layout.rows, np.uint64)
    labels[present] = keys.label_hashes(part, earlier.places[present])
    labels[dropped] = old_labels(earlier.dropped_by[dropped])
    newest_first = np.flatnonzero(earlier.positions != MISSING)[::-1]
    for decided in (own, np.concatenate([newest_first, own])):
        labels[earlier.positions[decided]] = old_labels(decided)
        if placed_sum(labels[twins], twins) == layout.twin_labels:
            return True
    return False


def _ids_left(keys: Format1Keys, part: Part, layout: FileLayout, lost: pa.ChunkedArray) -> Mask:
    """Which of some ids the file no longer holds."""
    ids = keys.ids(part, layout.id_column) if len(lost) and layout.id_column else None
    if ids is None:
        return np.zeros(len(lost), np.bool_)
    present = pc.is_in(lost, in_one_piece(ids.cast(pa.large_string())))
    return ~to_mask(present) & to_mask(lost.is_valid())
