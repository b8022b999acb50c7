"""Read a review file of format 1 as format 2's records, and find its keys with format 1's own matcher."""

import json
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
from xxhash import xxh3_64_hexdigest, xxh3_128_hexdigest

from rightwrong.dataset.arrow import to_mask, to_numpy
from rightwrong.dataset.cells import encode
from rightwrong.review.identity.file_version import ID_SLOT, LEAD_SLOT, KeyArray, slot_values
from rightwrong.review.identity.format1.dropped_rows import Verdicts
from rightwrong.review.identity.format1.match_rows import match_format1_keys
from rightwrong.review.identity.format1.mended_reading import MendedReading
from rightwrong.review.identity.format1.row_keys import KEY_SCHEMA, FileLayout, Format1Keys
from rightwrong.review.identity.matches import Matches
from rightwrong.review.identity.row_hashes import hash_bytes
from rightwrong.review.storage.log.records import ENTRY, StepRecord, pack_entries, reachable
from rightwrong.support.array_types import MISSING, Ints
from rightwrong.support.progress import Progress

FORMAT1_VERSIONS = ("format-1 data", "format-1 train")
"""What a step names as the versions of the entries that still go by their keys of format 1."""
_SCHEMA = KEY_SCHEMA.append(pa.field("text", pa.int32()))
_TABLES = """
CREATE TABLE format1_steps (
  number INTEGER PRIMARY KEY, kind TEXT NOT NULL, time TEXT NOT NULL, how TEXT NOT NULL, model TEXT,
  detail TEXT NOT NULL, layouts TEXT NOT NULL, keys BLOB NOT NULL, checksum TEXT NOT NULL
);
CREATE TABLE format1_layouts (name TEXT PRIMARY KEY, layout TEXT NOT NULL)
"""


@dataclass(frozen=True, eq=False)
class Format1Log:
    """The two tables of a format 1 file, as they were written."""

    steps: Sequence[tuple[Any, ...]]
    layouts: Sequence[tuple[str, str]]

    @classmethod
    def read(cls, connection: sqlite3.Connection, converted: bool) -> "Format1Log":
        """Read a file of format 1, or what a converted one has kept of it."""
        prefix = "format1_" if converted else ""
        steps = connection.execute(f"SELECT * FROM {prefix}steps ORDER BY number").fetchall()
        for place, (number, *cells, keys, checksum) in enumerate(steps, 1):
            if number != place or checksum != xxh3_64_hexdigest(json.dumps(cells).encode() + keys):
                raise ValueError(f"step {place} is not as it was written")
        log = cls(steps, connection.execute(f"SELECT * FROM {prefix}layouts").fetchall())
        _ = log._layouts_by_step
        return log

    def keep_in(self, connection: sqlite3.Connection) -> None:
        """Copy the tables into a file of format 2."""
        for statement in _TABLES.split(";"):
            connection.execute(statement)
        connection.executemany("INSERT INTO format1_steps VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", self.steps)
        connection.executemany("INSERT INTO format1_layouts VALUES (?, ?)", self.layouts)

    def as_records(self) -> list[StepRecord]:
        """The steps in format 2. Each entry holds the place of its old key where its lead column would be."""
        saved, entries = self._keys, np.zeros(len(self._keys), ENTRY)
        keys, ids = entries["key"], saved["id"].to_pylist()
        keys["position"], keys["unique"] = (
            to_numpy(saved["position"]),
            to_mask(saved["id"].is_valid()) << ID_SLOT,
        )
        slot_values(keys, ID_SLOT)[:] = hash_bytes(saved["id"])
        slot_values(keys, LEAD_SLOT)[:] = np.arange(len(saved))
        entries["text"], entries["version"] = to_numpy(saved["text"]), to_mask(saved["train"])
        label_of, labels = encode(saved["label"])
        spellings, records = labels.to_pylist(), []
        for place, (number, kind, time, how, model, detail, *_, checksum) in enumerate(self.steps):
            own = slice(*self._starts[place : place + 2])
            if own.stop > own.start:
                used, entries["label"][own] = np.unique(label_of[own], return_inverse=True)
                added = {"labels": [spellings[code] for code in used.tolist()], "versions": FORMAT1_VERSIONS}
                detail = json.dumps(self._details[place] | added)
            row_ids = json.dumps(ids[own]) if any(ids[own]) else ""
            # Two copies of one review get the same ids, whoever converts them.
            step_id = xxh3_128_hexdigest(f"{number} {checksum}".encode())
            records.append(
                StepRecord(step_id, kind, time, how, model, None, detail, row_ids, pack_entries(entries[own]))
            )
        return records

    def match(
        self, keys: KeyArray, rows: Format1Keys, mended: MendedReading | None, progress: Progress
    ) -> tuple[Matches, Ints, Ints, Ints]:
        """Match the log as the first release did.

        Returns the matches, and for each of some entries' keys: its place in them, its layout, and its row
        in the first release's reading.
        """
        places, done = reachable([step[1] for step in self.steps])
        sizes = np.diff(self._starts)[places]
        owners = np.repeat(np.arange(len(places)), sizes)
        reached = np.flatnonzero(
            np.repeat(np.isin(np.arange(len(self.steps)), places), np.diff(self._starts))
        )
        saved = pa.concat_tables(
            [self._keys.slice(self._starts[p], n) for p, n in zip(places, sizes, strict=True)]
        )
        saved = saved.combine_chunks()
        numbers: dict[FileLayout, int] = {}
        by_role = np.zeros((len(places), 2), np.int32)
        for owner, place in enumerate(places):
            for layout in self._layouts_by_step[place]:
                by_role[owner, int(layout.role == "train")] = numbers.setdefault(layout, len(numbers))
        layout_of = by_role[owners, to_mask(saved["train"]).astype(np.int8)]
        matches = match_format1_keys(
            rows, saved, list(numbers), layout_of, progress, self._verdicts(places[:done])
        )
        old_rows = matches.rows
        if mended:
            ever = self._verdicts(places)
            old_rows = mended.move(matches, ever.keys[ever.excluding] if ever else reached[:0], progress)
        among_reached = np.full(len(self._keys), MISSING)
        among_reached[reached] = np.arange(len(reached))
        theirs = among_reached[slot_values(keys, LEAD_SLOT)]
        return matches, theirs, layout_of[theirs], old_rows[theirs]

    def _verdicts(self, places: Sequence[int]) -> Verdicts | None:
        """None where no row was ever excluded."""
        edits = [edit for place in places for edit in self._details[place].get("edits", ())]
        excluding = [edit["action"] == "exclude" for edit in edits]
        if not any(excluding):
            return None
        sizes = [edit["rows"] for edit in edits]
        deciding = np.repeat([edit["action"] in ("label", "exclude", "clear") for edit in edits], sizes)
        return Verdicts(np.flatnonzero(deciding), np.repeat(excluding, sizes)[deciding])

    @cached_property
    def _details(self) -> list[dict[str, Any]]:
        return [json.loads(step[5]) for step in self.steps]

    @cached_property
    def _starts(self) -> Ints:
        """Each step's first key, then the number of keys."""
        sizes = [sum(edit["rows"] for edit in detail.get("edits", ())) for detail in self._details]
        return np.cumsum([0, *sizes])

    @cached_property
    def _keys(self) -> pa.Table:
        batches = [batch for step in self.steps if step[7] for batch in pa.ipc.open_stream(step[7])]
        keys = pa.Table.from_batches(batches, _SCHEMA)
        keys.validate(full=True)
        if len(keys) != self._starts[-1]:
            raise ValueError("its keys are not those of its edits")
        return keys.combine_chunks()

    @cached_property
    def _layouts_by_step(self) -> list[list[FileLayout]]:
        layouts = {xxh3_64_hexdigest(text.encode()): _parse_layout(text) for _, text in self.layouts}
        return [[layouts[name] for name in step[6].split()] for step in self.steps]


def _parse_layout(text: str) -> FileLayout:
    saved = json.loads(text)
    columns, sums = tuple(saved["columns"]), (saved["order"], saved["twin_labels"])
    return FileLayout(saved["role"], saved["id_column"], columns, saved["rows"], *sums)
