"""Split data that has no splits into training and test rows, in the same way on every run."""

from dataclasses import replace

import numpy as np

from rightwrong.dataset.arrow import from_texts
from rightwrong.dataset.column import Column, Role
from rightwrong.dataset.dataset import TEST, TRAIN, Dataset
from rightwrong.errors import AmbiguousInput, InputError, Message, Notice, WayOut
from rightwrong.reading.column_names import SCORE_HINTS, NameHint
from rightwrong.reading.formats.common.table import Table
from rightwrong.reading.profiling.table_profile import profile_table
from rightwrong.reading.request import Request
from rightwrong.reading.roles.guessing.id_column import find_ids
from rightwrong.reading.roles.table_roles import TableRoles
from rightwrong.reading.tables.inputs import InputTable
from rightwrong.review.identity.row_hashes import Hashes, hash_bytes, hash_rows, mix
from rightwrong.support.array_types import MISSING, Ints, Mask
from rightwrong.support.formatting import counted, fraction, quoted
from rightwrong.support.progress import Progress

HOLD_OUT = "hold-out"
FAIR_ONLY_IF = "The test is fair only if the function or model was made without those rows."
_FEW_ROWS = 30
_FROM_A_MODEL = (NameHint.PREDICTION, NameHint.MAYBE_PREDICTION, NameHint.FLAG, NameHint.OUTPUT, *SCORE_HINTS)
_NOT_CONTENT = (Role.LABEL, Role.PREDICTION, Role.SCORES)


def with_hold_out(dataset: Dataset, request: Request, progress: Progress) -> Dataset:
    """Make the requested share of each class the test split, and the other rows the training split.

    It goes by the labels as given, so no decision moves a row. A group stays on one side.
    """
    if (share := request.hold_out) is None:
        return dataset
    _refuse_splits(dataset)
    seed = np.uint64((request.hold_out_seed or 0) % 2**64)
    strata, groups = _strata(dataset, seed), dataset.sampling.groups
    keys = _row_keys(dataset, strata, progress)
    if groups is None:
        held = _draw(strata, mix(keys ^ seed), share)
    else:
        column = dataset.column(dataset.group_column or "")
        names, is_named = hash_rows([column], slice(0, len(dataset)), progress), column.values[0] != MISSING
        _, first, groups = np.unique(groups, return_index=True, return_inverse=True)
        keys = np.where(is_named, names, keys)[first]
        held = _draw(_commonest(groups, strata), mix(keys ^ seed), share)[groups]
    if held.all() or not held.any():
        units = counted(len(keys), "row" if groups is None else "group")
        raise InputError(
            WayOut("hold_out"),
            f" of {share:.3g} leaves no {TRAIN if held.all() else TEST} row among {units}.",
        )
    notices = (_notice(dataset, held), *dataset.notices)
    return replace(dataset, splits=held.astype(np.int32), split_names=(TRAIN, TEST), notices=notices)


def held_count(count: int, share: float) -> int:
    """How many of so many rows, or groups, a share holds out."""
    return int(count * share + 0.5)


def _refuse_splits(dataset: Dataset) -> None:
    if len(dataset.parts) > 1:
        raise AmbiguousInput(
            WayOut("train"), " and ", WayOut("hold_out"), " each give the splits. Use one of them."
        )
    if dataset.split_names:
        said = f"{dataset.parts[0].name} has splits of its own, so no rows can be held out."
        way = WayOut("split_column", "", typed=' ""')
        raise AmbiguousInput(
            Message(f"{said} To ignore them, give ", way, ".", window=said), file=dataset.parts[0].name
        )


def _strata(dataset: Dataset, seed: np.uint64) -> Ints:
    """Number the labels in an order that depends on their names alone. Unlabelled rows come last."""
    names = mix(hash_bytes(from_texts(list(dataset.label_texts))) ^ seed)
    ranks: Ints = np.append(np.argsort(np.argsort(names)), [len(names)])
    return ranks[dataset.labels]


def _row_keys(dataset: Dataset, strata: Ints, progress: Progress) -> Hashes:
    """Hash each row by its id, or else by its cells. Rows that hash alike are then told apart by count."""
    rows, (ids, content) = slice(0, len(dataset)), _key_columns(dataset)
    if ids and len(np.unique(keys := hash_rows(ids, rows, progress))) == len(dataset):
        return keys
    keys = hash_rows(content, rows, progress)
    order = np.lexsort((strata, keys))
    is_new = np.append([True], (np.diff(keys[order]) != 0) | (np.diff(strata[order]) != 0))
    places = np.arange(len(keys))
    earlier_copies = places - np.maximum.accumulate(np.where(is_new, places, 0))
    keys[order] ^= mix(earlier_copies.astype(np.uint64))
    return keys


def _key_columns(dataset: Dataset) -> tuple[list[Column], list[Column]]:
    """Return the data's id column, if it has one, and the columns with the rows' content.

    It goes by the data file alone. The dataset's roles will not do: a predictions file makes an id of the
    column that joins it, and any other model takes the role from the data's own predictions.
    """
    data = dataset.parts[0]
    profile = profile_table(InputTable("data", Table(data.stored, data.header, data.name, data.path)))
    found, columns = find_ids(TableRoles(profile)), {column.name: column for column in dataset.columns}
    ids = [columns[own.title] for own, role in found.items() if role is Role.ID]
    content = (
        columns[own.title]
        for own in sorted(profile.columns, key=lambda own: own.title)
        if found.get(own) is not Role.ROW_NUMBER and not own.name.has(*_FROM_A_MODEL)
    )
    return ids, [column for column in content if column.role not in _NOT_CONTENT]


def _commonest(groups: Ints, strata: Ints) -> Ints:
    """Return the stratum that most rows of each group have."""
    width = int(strata.max()) + 1
    pairs, counts = np.unique(groups.astype(np.int64) * width + strata, return_counts=True)
    pairs = pairs[np.lexsort((-counts, pairs // width))]
    commonest: Ints = pairs[np.unique(pairs // width, return_index=True)[1]] % width
    return commonest


def _draw(strata: Ints, keys: Hashes, share: float) -> Mask:
    """Take the lowest keys of each stratum. Rounding a running total keeps the whole share exact."""
    sizes = np.bincount(strata)
    ends = np.cumsum(sizes)
    quotas = np.diff([held_count(end, share) for end in ends.tolist()], prepend=0)
    order = np.lexsort((keys, strata))
    held = np.zeros(len(keys), np.bool_)
    held[order] = np.arange(len(keys)) < (ends - sizes + quotas)[strata[order]]
    return held


def _notice(dataset: Dataset, held: Mask) -> Notice:
    rows = int(np.count_nonzero(held))
    whole = f", as whole groups of {quoted(dataset.group_column)}" if dataset.group_column else ""
    few = " So few rows give a wide interval." if rows < _FEW_ROWS else ""
    return Notice(HOLD_OUT, f"{fraction(rows, len(held))} rows are held out{whole}. {FAIR_ONLY_IF}{few}")
