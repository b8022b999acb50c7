"""Lay a review file's log over today's dataset: match its keys, and reconcile its labels."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from rightwrong.review.identity.file_version import ID_SLOT, slot_values, was_unique
from rightwrong.review.identity.format1.mended_reading import format1_keys
from rightwrong.review.identity.match_rows import match_keys
from rightwrong.review.identity.matches import Matches
from rightwrong.review.identity.reconcile import GivenLabels, Reconciled, reconcile
from rightwrong.review.identity.row_keys import RowKeys, saved_stamps
from rightwrong.review.identity.saved_keys import SavedKeys
from rightwrong.review.model.history import SavedSteps
from rightwrong.review.model.steps import Action
from rightwrong.review.storage.database import ReviewContents, damaged
from rightwrong.review.storage.format1 import FORMAT1_VERSIONS
from rightwrong.review.storage.format1_classes import with_todays_classes
from rightwrong.review.storage.review_file import ReviewFile
from rightwrong.review.storage.serialization import DecodedLog, decode_log
from rightwrong.support.array_types import MISSING, Ints, Mask
from rightwrong.support.progress import Progress


@dataclass(frozen=True, eq=False)
class PlacedLog:
    """A log as it was when its file was read, with each entry on its row or set aside."""

    keys: RowKeys
    contents: ReviewContents
    decoded: DecodedLog
    reconciled: Reconciled
    steps: SavedSteps
    in_training: Mask
    """Whether each entry is about a row of the training file."""

    def rows_by_id(self, entries: Ints) -> Ints:
        """The one row that has each entry's id today, or MISSING."""
        return _rows_by_id(self.keys, self.decoded, self.in_training, entries)


def place_log(file: ReviewFile, keys: RowKeys, progress: Progress, trust_ids: bool = False) -> PlacedLog:
    """With `trust_ids`, an entry that would be set aside goes to the row that has its id."""
    contents = file.contents
    if contents.records:
        progress.report("Reading the review")
    try:
        decoded = decode_log(contents.records, keys.spellings)
        versions = [
            None if name in FORMAT1_VERSIONS else contents.versions[name] for name in decoded.versions
        ]
    except (LookupError, TypeError, ValueError, OSError, pa.ArrowException) as error:
        raise damaged(file.path, f"a step cannot be read: {error}") from error
    is_training = [
        version.role == "train" if version else name == FORMAT1_VERSIONS[1]
        for name, version in zip(decoded.versions, versions, strict=True)
    ]
    in_training = np.array(is_training, np.bool_)[decoded.version_of]
    is_current = np.array([version is not None for version in versions], np.bool_)
    version_of = np.where(is_current, np.cumsum(is_current) - 1, MISSING)[decoded.version_of]
    saved = SavedKeys(
        decoded.keys,
        list(filter(None, versions)),
        version_of,
        _relabels(decoded, keys),
        contents.exports,
        saved_stamps(contents.view),
    )
    matches, groups = match_keys(keys, saved, progress), version_of
    if len(old := np.flatnonzero(version_of == MISSING)):
        if contents.format1 is None:
            raise damaged(file.path, "its keys of format 1 are gone")
        rows, mended = format1_keys(keys.spellings, progress)
        old_rows = np.full(len(version_of), MISSING)
        found, theirs, layouts, old_rows[old] = contents.format1.match(
            decoded.keys[old], rows, mended, progress
        )
        matches.adopt(old, found, theirs)
        if mended and mended.renames_classes:
            log = with_todays_classes(contents.records, mended, old_rows, matches, contents.format > 1)
            decoded = decode_log(log, keys.spellings)
        groups = version_of.copy()
        groups[old] = MISSING - layouts

    steps, edits, given = decoded.steps, decoded.steps.edits, decoded.given
    merges = steps.merges(decoded.done)

    def reconciled() -> Reconciled:
        return reconcile(keys.spellings, edits, given, matches, groups, merges, decoded.ambiguous)

    result = reconciled()
    trusting = edits.doing(Action.TRUST) & (np.arange(len(edits.rows)) < edits.starts[decoded.done])
    if trusting.any() and not result.fits.all():
        given = _follow_trusted(decoded, in_training, trusting, ~result.fits, matches)
        result = reconciled()
    if trust_ids and not result.fits.all():
        lost = np.flatnonzero(~result.fits)
        given = _take_by_id(keys, given, lost, _rows_by_id(keys, decoded, in_training, lost), matches)
        result = reconciled()
    return PlacedLog(keys, contents, decoded, result, replace(steps, edits=result.edits), in_training)


def _relabels(decoded: DecodedLog, keys: RowKeys) -> Mask:
    """Which entries give their row another label than it had."""
    edits, numbers = decoded.steps.edits, dict[str, int]()
    chosen = [numbers.setdefault(text, len(numbers)) for text in edits.texts]
    given = [numbers.get(keys.spellings.label_name(text), MISSING) for text in decoded.given.spellings]
    differs = np.array([*chosen, MISSING])[edits.text_of] != np.array(given, int)[decoded.given.spelling_of]
    return np.asarray(edits.doing(Action.LABEL) & differs)


def _follow_trusted(
    decoded: DecodedLog, in_training: Mask, trusting: Mask, lost: Mask, matches: Matches
) -> GivenLabels:
    """Let each lost entry go by the key of the latest later "apply by id" entry that has its id."""
    ids = slot_values(decoded.keys, ID_SLOT) ^ in_training
    newest_first = np.flatnonzero(trusting)[::-1]
    known, first = np.unique(ids[newest_first], return_index=True)
    entries = np.flatnonzero(lost & ~trusting & was_unique(decoded.keys, ID_SLOT))
    theirs = newest_first[first][np.searchsorted(known, ids[entries]).clip(max=len(known) - 1)]
    vouched = (ids[theirs] == ids[entries]) & (theirs > entries)
    matches.adopt(entries[vouched], matches, theirs[vouched])
    spelling_of = decoded.given.spelling_of.copy()
    spelling_of[entries[vouched]] = spelling_of[theirs[vouched]]
    return GivenLabels(decoded.given.spellings, spelling_of)


def _take_by_id(
    keys: RowKeys, given: GivenLabels, entries: Ints, rows: Ints, matches: Matches
) -> GivenLabels:
    """Put some entries on rows as if they had been made there, whatever labels those have today."""
    entries, rows = entries[rows != MISSING], rows[rows != MISSING]
    matches.rows[entries], matches.by_position[entries], matches.gone[entries] = rows, False, False
    spelling_of = given.spelling_of.copy()
    spelling_of[entries] = len(given.spellings) + 1 + keys.dataset.labels[rows]
    today = keys.spellings.in_file(keys.dataset.parts[0]).to_pylist()
    return GivenLabels([*given.spellings, *today], spelling_of)


def _rows_by_id(keys: RowKeys, decoded: DecodedLog, in_training: Mask, entries: Ints) -> Ints:
    rows, own_keys = np.full(len(entries), MISSING), decoded.keys[entries]
    usable = was_unique(own_keys, ID_SLOT) & ~decoded.ambiguous[entries]
    for part in keys.dataset.parts:
        own = usable & (in_training[entries] == (part.role == "train"))
        rows[own] = keys.rows_with_ids(part, slot_values(own_keys, ID_SLOT)[own])
    return rows
