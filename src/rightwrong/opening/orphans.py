"""Find a review that the data has lost, by being renamed or by a rescue, and give it to the data."""

import json
import os
import re
import shutil
import sqlite3
from contextlib import closing, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

import numpy as np

from rightwrong.dataset.dataset import Dataset
from rightwrong.errors import ImportNotice, InputError, Message, Notice, SaveError, WayOut
from rightwrong.opening.setup import read_setup
from rightwrong.reading.pipeline import read_dataset
from rightwrong.reading.request import Request
from rightwrong.review.identity.file_version import FileVersion
from rightwrong.review.identity.row_keys import RowKeys
from rightwrong.review.model.steps import StepKind
from rightwrong.review.storage import database
from rightwrong.review.storage.placed_log import place_log
from rightwrong.review.storage.review_file import SUFFIX, ReviewFile
from rightwrong.review.storage.spot_check import likely_rows
from rightwrong.support.array_types import MISSING, Ints
from rightwrong.support.atomic_write import new_file
from rightwrong.support.formatting import counted
from rightwrong.support.progress import Progress

_MOST_MATCHED = 3
"""Matching reads a whole log, so of many orphans only the likeliest are matched."""


def orphan_notice(request: Request, dataset: Dataset, own: ReviewFile, progress: Progress) -> Notice | None:
    """Return a warning about a review beside `own` that has lost its data and fits this dataset."""
    assert own.path is not None
    if not (orphans := _orphans(own.path)):
        return None
    imported = {json.loads(step.detail).get("source") for step in own.records if step.kind == StepKind.IMPORT}
    orphans, keys = [path for path in orphans if path.name not in imported], RowKeys(dataset)
    if len(orphans) > _MOST_MATCHED:
        orphans.sort(key=lambda path: _likeness(path, keys), reverse=True)
    for path in orphans[:_MOST_MATCHED]:
        with suppress(InputError):  # a review that cannot be read is not offered
            its_keys = keys
            if label := _other_label(path, dataset):
                its_keys = RowKeys(read_dataset(replace(request, label=label, classifier=None), progress))
            rows, is_exact = _fitting_rows(ReviewFile(path), its_keys, progress)
            if rows:
                offer = _offer(path, rows, is_exact, label, own.path, bool(own.records))
                return ImportNotice("orphaned-review", offer, path.name)
    return None


def adopt(orphan: Path, own: Path) -> None:
    """Give an orphaned review the data's name. A review there with no decisions is kept as a backup."""
    if ReviewFile(orphan).is_locked():
        raise SaveError(f"Another window or program is writing to {orphan.name}. Close it, then try again.")
    try:
        if os.path.lexists(own):
            if (present := ReviewFile(own)).records or present.is_locked():
                raise SaveError(f"{own.name} is now in use. Import {orphan.name} into it instead.")
            backups = (own.with_name(f"{own.name}.empty-{number}.bak") for number in count(1))
            _rename(own, next(path for path in backups if not os.path.lexists(path)))
        _rename(orphan, own)
    except OSError as error:
        raise SaveError(
            f"{orphan.name} cannot be renamed to {own.name} ({error.strerror}). Import its decisions instead."
        ) from error


def _rename(old: Path, new: Path) -> None:
    """Unlike `Path.rename`, this never takes the place of another file."""
    with new_file(new, replace=False) as draft:
        shutil.copyfile(old, draft)
    old.unlink()


def _orphans(own: Path) -> list[Path]:
    """List the reviews beside `own` that lost their data or were rescued from it, the newest first."""
    try:
        names = set(os.listdir(own.parent))  # noqa: PTH208  a Path for each of many pictures would be slow
        alone = [
            own.with_name(name)
            for name in names
            if name.endswith(SUFFIX)
            and name.removesuffix(SUFFIX) not in names
            and name != own.name
            and not name.startswith(".")
        ]
        orphans = [
            path for path in alone if path.is_file() and (_is_rescued(path, own) or not _has_data(path))
        ]
        return sorted(orphans, key=lambda path: path.stat().st_mtime, reverse=True)
    except OSError:
        return []


def _is_rescued(path: Path, own: Path) -> bool:
    """Whether this is where `ReviewFile.rescue` went on when another history replaced `own`."""
    return bool(re.fullmatch(rf"{re.escape(own.stem)}(\.kept-\d+)+", path.stem))


def _has_data(path: Path) -> bool:
    setup = read_setup(path)
    return setup is not None and os.path.lexists(setup.request.data)


def _likeness(path: Path, keys: RowKeys) -> tuple[int, float]:
    """Rank a review by how many of today's columns it knows by their values, and then by their names.

    A large file is not hashed for this: an equal number of rows stands for the values.
    """
    try:
        with closing(database.connect(path)) as connection:
            texts = connection.execute("SELECT version FROM versions ORDER BY rowid DESC LIMIT 2").fetchall()
        versions = [FileVersion.parse(text) for (text,) in texts]
    except (sqlite3.Error, LookupError, TypeError, ValueError):
        return 0, 1.0  # format 1 keeps no description of its columns
    part, columns = keys.dataset.parts[0], [column for version in versions for column in version.columns]
    if part.on_disk:
        same = {version.rows for version in versions} & {len(part)}
    else:
        today = keys.evidence(part).version.columns
        same = {column.sums.values for column in columns} & {column.sums.values for column in today}
    names, known = (
        {name for column in columns for name in column.names},
        {c.name for c in keys.dataset.columns},
    )
    return len(same), len(names & known) / max(len(names), 1)


def _other_label(path: Path, dataset: Dataset) -> str | None:
    """Return the column that a review's set-up takes as the labels, if here it has another role."""
    label = setup.request.label if (setup := read_setup(path)) else None
    is_here = any(column.name == label for column in dataset.columns)
    return label if is_here and label != dataset.parts[0].label_column else None


def _fitting_rows(file: ReviewFile, keys: RowKeys, progress: Progress) -> tuple[int, bool]:
    """Count the rows that a review has decided here, and say whether every key was matched in full."""
    is_large = any(part.on_disk for part in keys.dataset.parts)
    if is_large and (rows := likely_rows(file, keys, progress)) is not None:
        return _count_if_most(rows), False
    log = place_log(file, keys, progress)
    return _count_if_most(log.reconciled.edits.rows[: log.reconciled.edits.starts[log.decoded.done]]), True


def _count_if_most(rows: Ints) -> int:
    """Count the rows that some decisions have found. 0 unless most have found theirs."""
    found = rows[rows != MISSING]
    return len(np.unique(found)) if 2 * len(found) > len(rows) else 0


def _offer(
    path: Path, rows: int, is_exact: bool, label: str | None, own: Path, has_decisions: bool
) -> Message:
    cause = f"was kept when {own.name} was replaced" if _is_rescued(path, own) else "its own data is gone"
    has = "has" if is_exact else "seems to have"
    found = f"{path.name} {has} decisions on {counted(rows, 'row')} of this data, and {cause}."
    button = "Import its decisions" if has_decisions else "Use it for this data"
    for_good = "import it in the window" if has_decisions else f"rename it to {own.name}"
    labels = (" and ", WayOut("label", label)) if label else ()
    way = WayOut("review", str(path), button=button)
    return Message(f"{found} They are not applied: pass ", way, *labels, f", or {for_good}.", window=found)
