"""The SQLite side of a review file: its tables, its lock, and reading it whole."""

import json
import os
import sqlite3
from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import quote

import pyarrow as pa
from xxhash import xxh3_64_hexdigest

from rightwrong.errors import InputError, Message, WayOut
from rightwrong.review.identity.file_version import ExportRecord, FileVersion
from rightwrong.review.storage.format1 import Format1Log
from rightwrong.review.storage.log.read_steps import read_steps
from rightwrong.review.storage.log.records import StepRecord
from rightwrong.review.storage.log.step_log import StepLog

FORMAT_VERSION = 2
_APPLICATION_ID = int.from_bytes(b"RtWr")
_READER_WAIT_MS, _LOCK_WAIT_MS = 10_000, 100
_UNWRITABLE = (
    sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
)
_TABLES = f"""
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
DROP TABLE IF EXISTS steps;
DROP TABLE IF EXISTS layouts;
CREATE TABLE steps (
  number INTEGER PRIMARY KEY, id TEXT NOT NULL, kind TEXT NOT NULL, time TEXT NOT NULL, how TEXT NOT NULL,
  model TEXT, reviewer TEXT, detail TEXT NOT NULL, row_ids TEXT NOT NULL, entries BLOB NOT NULL,
  checksum TEXT NOT NULL
);
CREATE TABLE versions (name TEXT PRIMARY KEY, version TEXT NOT NULL);
CREATE TABLE exports (name TEXT PRIMARY KEY, export TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS view (name TEXT PRIMARY KEY, value TEXT NOT NULL)
"""

LastStep = tuple[int, str] | None
"""The number and checksum of a file's last step, which show whether another has written to it."""


@dataclass(eq=False)
class ReviewContents:
    """All that a review file holds."""

    records: StepLog = field(default_factory=StepLog)
    versions: dict[str, FileVersion] = field(default_factory=dict)
    exports: list[ExportRecord] = field(default_factory=list)
    view: dict[str, Any] = field(default_factory=dict)
    format1: Format1Log | None = None
    """The log of format 1 that some entries still take their keys from."""
    format: int = FORMAT_VERSION
    last: LastStep = None


def read_contents(path: Path) -> ReviewContents:
    """Read a review file of any format, or say why it cannot be used. Nothing is written."""
    try:
        with closing(connect(path)) as connection:
            connection.execute("BEGIN")
            contents = ReviewContents(format=_checked_format(connection, path), last=last_step(connection))
            contents.view = {
                name: json.loads(text) for name, text in connection.execute("SELECT * FROM view")
            }
            if contents.format == 1:
                contents.format1 = Format1Log.read(connection, converted=False)
                contents.records = StepLog(contents.format1.as_records())
            else:
                count = contents.last[0] if contents.last else 0
                contents.records = read_steps(connection, count, path.stat().st_size)
                _read_descriptions(connection, contents)
            return contents
    except InputError:
        raise
    except sqlite3.Error as error:
        if is_busy(error) or is_unwritable(error):
            advice = " Close any program that is using it, and check its permissions."
            way_out = Message(" Pass ", WayOut("no_review"), " to do without it.", window=advice)
            raise InputError(f"{path} cannot be opened ({error}).", way_out) from error
        raise damaged(path, str(error)) from error
    except (ValueError, pa.ArrowException, OSError) as error:
        raise damaged(path, str(error)) from error
    except (LookupError, TypeError, AttributeError) as error:
        raise damaged(path, f"it holds something unexpected: {error}") from error


def damaged(path: Path | None, cause: str) -> InputError:
    return InputError(
        f"{path} is damaged or is not a review file ({cause}). It was left as it is. ",
        Message(
            "Put back a good copy, move it away to start afresh, or pass ",
            WayOut("no_review"),
            ".",
            window="Put back a good copy, or move it away to start afresh.",
        ),
    )


def make_tables(connection: sqlite3.Connection, format1: Format1Log | None) -> None:
    """Lay out an empty file of format 2 within the open transaction, in place of one of format 1."""
    for statement in _TABLES.split(";"):
        connection.execute(statement)
    if format1 is not None:
        format1.keep_in(connection)


def insert_steps(connection: sqlite3.Connection, records: Iterable[StepRecord], first: int) -> None:
    rows = ((number, *record, record.checksum()) for number, record in enumerate(records, first))
    connection.executemany("INSERT INTO steps VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)


def update_steps(connection: sqlite3.Connection, records: Mapping[int, StepRecord]) -> None:
    """Replace the keys of some steps, given by their places in the log."""
    rows = ((own.detail, own.entries, own.checksum(), place + 1) for place, own in records.items())
    connection.executemany("UPDATE steps SET detail = ?, entries = ?, checksum = ? WHERE number = ?", rows)


def insert_versions(connection: sqlite3.Connection, versions: Iterable[FileVersion]) -> None:
    connection.executemany(
        "INSERT OR IGNORE INTO versions VALUES (?, ?)", ((v.name, v.text) for v in versions)
    )


def insert_exports(connection: sqlite3.Connection, exports: Iterable[ExportRecord]) -> None:
    rows = ((xxh3_64_hexdigest(export.text.encode()), export.text) for export in exports)
    connection.executemany("INSERT OR IGNORE INTO exports VALUES (?, ?)", rows)


def replace_view(connection: sqlite3.Connection, view: dict[str, Any]) -> None:
    rows = [(name, json.dumps(value)) for name, value in view.items()]
    connection.executemany("REPLACE INTO view VALUES (?, ?)", rows)


def connect(path: Path) -> sqlite3.Connection:
    # mode=rw never creates a file, and reads one that is write-protected.
    address = f"file:{quote(os.fsencode(path.absolute()), safe='')}?mode=rw"
    wait = _READER_WAIT_MS / 1000
    connection = sqlite3.connect(
        address, timeout=wait, isolation_level=None, check_same_thread=False, uri=True
    )
    connection.execute("PRAGMA trusted_schema = OFF")
    return connection


def lock(connection: sqlite3.Connection) -> None:
    """Open an empty write transaction, which keeps other writers out and lets readers in."""
    connection.execute(f"PRAGMA busy_timeout = {_LOCK_WAIT_MS}")
    connection.execute("BEGIN IMMEDIATE")
    connection.execute(f"PRAGMA busy_timeout = {_READER_WAIT_MS}")


def last_step(connection: sqlite3.Connection) -> LastStep:
    last: LastStep = connection.execute(
        "SELECT number, checksum FROM steps ORDER BY number DESC LIMIT 1"
    ).fetchone()
    return last


def is_busy(error: sqlite3.Error) -> bool:
    return _code(error) == sqlite3.SQLITE_BUSY


def is_unwritable(error: sqlite3.Error) -> bool:
    return _code(error) in _UNWRITABLE


def _code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _checked_format(connection: sqlite3.Connection, path: Path) -> int:
    def pragma(name: str) -> Any:
        return connection.execute(f"PRAGMA {name}").fetchone()[0]

    version: int = pragma("user_version")
    if pragma("application_id") != _APPLICATION_ID or version < 1:
        raise damaged(path, "it is empty, or another program's")
    if version > FORMAT_VERSION:
        raise InputError(
            f"{path} is in review format {version}, from a newer Rightwrong; this one reads up to "
            f"{FORMAT_VERSION}. It was left as it is. Upgrade",
            Message(", or pass ", WayOut("no_review"), window=""),
            ".",
        )
    if path.stat().st_size % pragma("page_size"):
        raise damaged(path, "its end is cut off")
    if (soundness := pragma("quick_check(1)")) != "ok":
        raise damaged(path, soundness.splitlines()[-1])
    return version


def _read_descriptions(connection: sqlite3.Connection, contents: ReviewContents) -> None:
    """Read what a file of format 2 holds of the data that its steps were made on."""
    # Each is named by the hash of its text, which therefore serves as its checksum.
    for name, text in connection.execute("SELECT * FROM versions UNION ALL SELECT * FROM exports"):
        if name != xxh3_64_hexdigest(text.encode()):
            raise ValueError("its description of the data is not as it was written")
    versions = connection.execute("SELECT * FROM versions")
    contents.versions = {name: FileVersion.parse(text) for name, text in versions}
    contents.exports = [ExportRecord.parse(text) for _, text in connection.execute("SELECT * FROM exports")]
    if connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'format1_steps'").fetchone():
        contents.format1 = Format1Log.read(connection, converted=True)
