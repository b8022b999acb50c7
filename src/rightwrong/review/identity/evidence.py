"""Choose the columns that best tell a file's rows apart, and make keys and a version from their hashes."""

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import pyarrow.compute as pc

from rightwrong.dataset.arrow import from_numpy, to_mask
from rightwrong.dataset.column import Role
from rightwrong.review.identity.file_version import (
    ALL_CONTENT,
    CONTENT_SLOTS,
    ID_SLOT,
    JOINED_SLOT,
    KEY,
    LABEL_SLOT,
    OUTPUT_SLOTS,
    REST_SLOT,
    UNKNOWN_SUMS,
    ColumnSums,
    EvidenceColumn,
    EvidenceKind,
    FileVersion,
    KeyArray,
    cut_to_slot,
    slot_values,
)
from rightwrong.review.identity.hashed_file import HashedFile
from rightwrong.review.identity.row_hashes import Hashes, mix
from rightwrong.review.identity.scanning.score_hashes import telling_scores
from rightwrong.review.identity.scanning.spilled_hashes import KeptHashes, SpilledHashes, kept
from rightwrong.support.array_types import Ints, Mask, blocks, evenly_spaced
from rightwrong.support.progress import Progress

_SAMPLED_ROWS = 512
_MOST_OUTPUTS_TRIED = 20
_MANY_ROWS, _CACHED_KEYS = 200_000, 4096


class Evidence:
    """The hashes of a file's evidence columns, from which its keys and its version are made."""

    def __init__(
        self,
        role: str,
        digest: str,
        columns: Sequence[EvidenceColumn],
        values: Mapping[int, KeptHashes],
        progress: Progress,
    ) -> None:
        """`values` has every row's hash by slot. The columns' counts and sums are worked out from them."""
        self._role, self._digest, self._values = role, digest, values
        self.rows = len(values[LABEL_SLOT])
        self._repeated: dict[int, Hashes] = {}
        sums = ColumnSummer(values[LABEL_SLOT], values.get(ID_SLOT)).sums_of(
            [values[c.slot] for c in columns]
        )
        self._columns = tuple(self._counted(*own, progress) for own in zip(columns, sums, strict=True))
        self._content = [column.slot for column in self._columns if column.kind is EvidenceKind.CONTENT]
        self._repeated[ALL_CONTENT], _ = _repeats(combined([values[s] for s in self._content], self.rows))

    @classmethod
    def of_file(cls, file: HashedFile, progress: Progress) -> "Evidence":
        columns = [EvidenceColumn(LABEL_SLOT, EvidenceKind.LABEL, (), UNKNOWN_SUMS, 0, 0)]
        digest, spill = file.digest(progress), file.part.on_disk
        values = {LABEL_SLOT: kept(cut_to_slot(file.labels, LABEL_SLOT), spill)}

        def add(
            slot: int, kind: EvidenceKind, names: list[str], hashes: Hashes | None, **traits: Any
        ) -> None:
            if hashes is not None:
                columns.append(EvidenceColumn(slot, kind, tuple(names), UNKNOWN_SUMS, 0, 0, **traits))
                values[slot] = kept(cut_to_slot(hashes, slot), spill)

        features, outputs = _ranked_columns(file, progress)
        slotted = [
            *(
                (slot, EvidenceKind.CONTENT, name)
                for slot, name in zip(CONTENT_SLOTS, features, strict=False)
            ),
            *((slot, EvidenceKind.OUTPUT, name) for slot, name in zip(OUTPUT_SLOTS, outputs, strict=False)),
        ]
        with ThreadPoolExecutor(1) as worker:
            # The ids hold the interpreter's lock and most columns do not. On disk, memory comes first.
            is_shared = file.rows >= _MANY_ROWS and not any(part.on_disk for part in file.dataset.parts)
            hashed = (worker.map if is_shared else map)(
                partial(file.cells, progress=progress, keep=False), [name for _, _, name in slotted]
            )
            add(ID_SLOT, EvidenceKind.ID, [file.part.id_column or ""], file.ids(), rare=file.has_random_ids())
            for slot, kind, name in slotted:
                profile = file.profile(name)
                add(
                    slot,
                    kind,
                    [name],
                    next(hashed),
                    rare=profile.is_long,
                    counter=file.is_counter(name),
                    decimals=profile.decimals,
                    by_bits=name in file.long_score_lists,
                )
        if rest := features[len(CONTENT_SLOTS) :]:
            hashes, sums = file.together(rest, progress)
            rare, decimals = len(rest) > len(CONTENT_SLOTS), file.decimals(rest)
            add(REST_SLOT, EvidenceKind.CONTENT, rest, hashes, rare=rare, decimals=decimals, member_sums=sums)
        add(JOINED_SLOT, EvidenceKind.JOINED, [], file.joined(), by_bits=bool(telling_scores(file.dataset)))
        return cls(file.part.role, digest, columns, values, progress)

    @cached_property
    def version(self) -> FileVersion:
        sample = self.keys(evenly_spaced(self.rows, _SAMPLED_ROWS))
        return FileVersion(self._role, self.rows, self._digest, self._columns, sample)

    def keys(self, positions: Ints) -> KeyArray:
        taken = {slot: values[positions] for slot, values in self._values.items()}
        content = combined([taken[slot] for slot in self._content], len(positions))
        unique = np.zeros(len(positions), np.uint16)
        for slot, own in (taken | {ALL_CONTENT: content}).items():
            unique |= ((own != 0) & ~_among(own, self._repeated[slot])).astype(np.uint16) << slot
        keys = np.zeros(len(positions), KEY)
        for start in range(0, len(keys), _CACHED_KEYS):  # so that each is fetched once, and not for each slot
            block = slice(start, start + _CACHED_KEYS)
            keys[block]["position"], keys[block]["unique"] = positions[block], unique[block]
            for slot, own in taken.items():
                slot_values(keys[block], slot)[:] = own[block]
        return keys

    def as_exported(self, written: Mask, labels: Hashes, progress: Progress) -> "Evidence":
        """The evidence of a copy that has other labels and only some of the rows."""
        values = {**self._values, LABEL_SLOT: cut_to_slot(labels, LABEL_SLOT)}
        if not written.all():
            values = {
                slot: kept(own[:][written], isinstance(own, SpilledHashes)) for slot, own in values.items()
            }
        return Evidence(self._role, "", self._columns, values, progress)

    def _counted(self, column: EvidenceColumn, sums: ColumnSums, progress: Progress) -> EvidenceColumn:
        progress.report("Recognising rows")
        values = self._values[column.slot][:]
        self._repeated[column.slot], distinct = _repeats(values)
        return replace(
            column,
            sums=sums,
            distinct=distinct,
            runs=int(np.count_nonzero(values[1:] != values[:-1])) + 1,
            rare=column.rare and not column.counter and distinct * 2 > self.rows,
        )


class ColumnSummer:
    """Computes the ColumnSums of columns that share one file's labels and ids."""

    def __init__(self, labels: KeptHashes, ids: KeptHashes | None) -> None:
        self._labels, self._ids = labels, ids
        self._latest: tuple[slice, list[Hashes]] | None = None

    def sums(self, values: KeptHashes) -> ColumnSums:
        return self.sums_of([values])[0]

    def sums_of(self, columns: Sequence[KeptHashes]) -> list[ColumnSums]:
        totals = np.zeros((len(columns), 4), np.uint64)
        for block in blocks(len(self._labels)):
            for total, column in zip(totals, columns, strict=True):
                values = column[block].astype(np.uint64, copy=False)
                total += np.array([values.sum(), *(values @ own for own in self._weights(block))], np.uint64)
        return [ColumnSums(*total) for total in totals.tolist()]

    def _weights(self, block: slice) -> list[Hashes]:
        if self._latest is None or self._latest[0] != block:
            positions = np.arange(block.start, block.stop)
            ids = np.zeros_like(positions) if self._ids is None else self._ids[block]
            keys = (self._labels[block], positions, ids)
            self._latest = block, [mix(key.astype(np.uint64)) | np.uint64(1) for key in keys]
        return self._latest[1]


def combined(columns: Iterable[KeptHashes], rows: int) -> Hashes:
    """One hash for each row of several columns; 0 if there are none."""
    hashes = np.zeros(rows, np.uint64)
    for values in columns:
        for block in blocks(rows):
            hashes[block] = mix(hashes[block] ^ values[block])
    return hashes


def _ranked_columns(file: HashedFile, progress: Progress) -> tuple[list[str], list[str]]:
    """The features and the outputs, those that best tell rows apart first."""

    def rank(name: str) -> tuple[int, bool]:
        progress.report("Recognising rows")
        # Text goes before numbers, which are the more often rounded or computed again.
        return -file.profile(name).distinct, file.profile(name).decimals is not None

    features = [name for name, column in file.columns.items() if column.role is Role.FEATURE]
    taken = {*features, file.part.label_column, file.part.id_column}
    outputs = [name for name in file.columns if name not in taken][:_MOST_OUTPUTS_TRIED]
    return sorted(features, key=rank), sorted(outputs, key=rank)


def _repeats(values: Hashes) -> tuple[Hashes, int]:
    """The values that occur more than once, ascending, and the number of distinct values."""
    ascending = np.sort(values)
    again = ascending[1:] == ascending[:-1]
    second = again & ~np.append([False], again)[:-1]
    return ascending[1:][second], len(values) - int(np.count_nonzero(again))


def _among(values: Hashes, ascending: Hashes) -> Mask:
    if not len(ascending):
        return np.zeros(len(values), np.bool_)
    if len(values) > max(len(ascending) // 4, _SAMPLED_ROWS):  # then a hash table repays its making
        return to_mask(pc.is_in(from_numpy(values), from_numpy(ascending)))
    found: Mask = ascending[np.searchsorted(ascending, values).clip(max=len(ascending) - 1)] == values
    return found
