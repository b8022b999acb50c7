"""What a review remembers of a data file and its rows. docs/reference/review-file.md describes the format."""

import base64
import json
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_hexdigest

from rightwrong.review.identity.row_hashes import Hashes, mix
from rightwrong.support.array_types import MISSING, Ints, Mask

# A key has a slot for the hash of each of a few columns. The first three keep 64 bits, and the others 32.
ID_SLOT, LEAD_SLOT, REST_SLOT = range(3)
CONTENT_SLOTS = (LEAD_SLOT, *range(3, 11))
OUTPUT_SLOTS = (11, 12)
JOINED_SLOT, LABEL_SLOT = 13, 14
ALL_CONTENT = 15
"""Not a slot, but the bit of `unique` that says no other row had all of a row's content."""
_WIDE = 3

KEY = np.dtype(
    [
        ("position", "<u4"),
        ("unique", "<u2"),
        ("wide", "<u8", _WIDE),
        ("narrow", "<u4", LABEL_SLOT + 1 - _WIDE),
        ("picture", "<u8"),
    ]
)
KeyArray = NDArray[np.void]


def slot_values(keys: KeyArray, slot: int) -> Hashes:
    """The hashes that some keys hold in one slot, as a view that can be written to."""
    values: Hashes = keys["wide"][:, slot] if slot < _WIDE else keys["narrow"][:, slot - _WIDE]
    return values


def cut_to_slot(hashes: Hashes, slot: int) -> Hashes:
    """Keep as many bits of each hash as the slot has room for."""
    return hashes if slot < _WIDE else hashes.astype(np.uint32)


def was_unique(keys: KeyArray, slot: int) -> Mask:
    """Whether no other row of each key's file had its value in that slot."""
    return np.asarray(keys["unique"] >> slot & 1, np.bool_)


class EvidenceKind(StrEnum):
    """What a change in a column says about a row."""

    ID = "id"
    CONTENT = "content"
    """A feature. A row in which one changes is another row."""
    OUTPUT = "output"
    """Any other column, such as a confidence. It may change, but it shows where rows moved."""
    JOINED = "joined"
    """A predictions file's output, or scores in many columns. It shows that rows moved, but not where to."""
    LABEL = "label"


@dataclass(frozen=True)
class ColumnSums:
    """Sums over all of a column's hashes, which show exactly whether it changed or only moved."""

    values: int
    """Equal for the same values in any order."""
    by_label: int
    by_position: int
    by_id: int


UNKNOWN_SUMS = ColumnSums(0, 0, 0, 0)


@dataclass(frozen=True)
class EvidenceColumn:
    """A column whose hash each key holds, or in REST_SLOT all the features that have no slot of their own."""

    slot: int
    kind: EvidenceKind
    names: tuple[str, ...]
    sums: ColumnSums
    distinct: int
    runs: int
    """How many stretches of equal values it has: no more than `distinct` where the file is sorted by it."""
    rare: bool = False
    """Whether its values are too long and varied for another row to have one by chance."""
    counter: bool = False
    """Whether it numbers the rows, which a program may do afresh."""
    decimals: int | None = None
    member_sums: tuple[int, ...] = ()
    """In REST_SLOT, the sum of each member's values, by which a renamed one is known."""
    by_bits: bool = False
    """Whether its hashes are of the bits of all of a row's scores."""


@dataclass(frozen=True, eq=False)
class FileVersion:
    """One data file as it was when a step was made, or as an export wrote it."""

    role: str
    rows: int
    digest: str
    """Of all its cells, so that an unchanged file needs no matching."""
    columns: tuple[EvidenceColumn, ...]
    sample: KeyArray
    """The keys of evenly spaced rows."""

    @property
    def is_provisional(self) -> bool:
        """Whether it was saved before the file had been read. It then has the file's stamp for a digest."""
        return not self.columns

    @cached_property
    def text(self) -> str:
        sample = base64.b64encode(zlib.compress(self.sample.tobytes(), 1)).decode()
        columns = list(map(_column_to_json, self.columns))
        return json.dumps(
            {
                "role": self.role,
                "rows": self.rows,
                "digest": self.digest,
                "columns": columns,
                "sample": sample,
            }
        )

    @cached_property
    def name(self) -> str:
        return xxh3_64_hexdigest(self.text.encode())

    @classmethod
    def parse(cls, text: str) -> "FileVersion":
        saved = json.loads(text)
        try:
            sample = np.frombuffer(zlib.decompress(base64.b64decode(saved["sample"])), KEY)
        except zlib.error as error:
            raise ValueError(error) from error
        columns = tuple(map(_column_from_json, saved["columns"]))
        version = cls(saved["role"], saved["rows"], saved["digest"], columns, sample)
        vars(version)["text"] = text  # another zlib would pack it otherwise, and so rename it
        return version

    def as_guess(self) -> "FileVersion":
        """A stand-in for an unknown version with the same columns. It vouches for no row's position."""
        columns = tuple(replace(column, sums=UNKNOWN_SUMS) for column in self.columns)
        return FileVersion(self.role, self.rows, "", columns, self.sample[:0])


def position_tokens(version: FileVersion, positions: Ints) -> Hashes:
    """A number for each of some rows of a version, which no row of another version has."""
    return mix(positions.astype(np.uint64) ^ np.uint64(int(version.name, 16)))


@dataclass(frozen=True, eq=False)
class DroppedRows:
    """The rows of a version that a later file lacks. The others begin that file, in their order."""

    positions: Ints
    tokens: Hashes
    """A number for each, the same in every version that had the row."""

    @classmethod
    def none(cls) -> "DroppedRows":
        return cls(np.empty(0, np.int64), np.empty(0, np.uint64))

    def places(self, positions: Ints) -> Ints:
        """Where some rows of the version are in the later file, or MISSING."""
        before = np.searchsorted(self.positions, positions)
        return np.where(
            np.append(self.positions, [MISSING])[before] == positions, MISSING, positions - before
        )


@dataclass(frozen=True, eq=False)
class ExportRecord:
    """A file that an export wrote, and the rows that it dropped from each version that led up to it."""

    written: FileVersion
    sources: Mapping[str, DroppedRows]
    """By the version's name."""

    @cached_property
    def text(self) -> str:
        sources = {name: [own.positions.tolist(), own.tokens.tolist()] for name, own in self.sources.items()}
        return json.dumps({"written": self.written.text, "sources": sources})

    @classmethod
    def parse(cls, text: str) -> "ExportRecord":
        saved = json.loads(text)
        sources = {
            name: DroppedRows(np.array(positions, np.int64), np.array(tokens, np.uint64))
            for name, (positions, tokens) in saved["sources"].items()
        }
        return cls(FileVersion.parse(saved["written"]), sources)


def _column_to_json(column: EvidenceColumn) -> dict[str, Any]:
    sums = column.sums
    return {
        "slot": column.slot,
        "kind": column.kind.value,
        "names": column.names,
        "sums": [sums.values, sums.by_label, sums.by_position, sums.by_id],
        "distinct": column.distinct,
        "runs": column.runs,
        "rare": column.rare,
        "counter": column.counter,
        "decimals": column.decimals,
        "member_sums": column.member_sums,
        "by_bits": column.by_bits,
    }


def _column_from_json(saved: dict[str, Any]) -> EvidenceColumn:
    if saved["slot"] not in range(LABEL_SLOT + 1):
        raise ValueError("a column has no slot")
    return EvidenceColumn(
        saved["slot"],
        EvidenceKind(saved["kind"]),
        tuple(saved["names"]),
        ColumnSums(*saved["sums"]),
        saved["distinct"],
        saved["runs"],
        saved["rare"],
        saved["counter"],
        saved["decimals"],
        tuple(saved["member_sums"]),
        saved.get("by_bits", False),
    )
