"""An open review file: append to its log under a lock, and keep the log safe if the file goes or changes."""

import os
import sqlite3
import weakref
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from enum import Enum, auto
from itertools import count
from operator import ne
from pathlib import Path
from typing import Any

from rightwrong.errors import InputError, Message, ReadOnlyReview, SaveError, UnwritablePlace, WayOut
from rightwrong.review.identity.file_version import ExportRecord, FileVersion
from rightwrong.review.storage import database
from rightwrong.review.storage.database import FORMAT_VERSION, LastStep, ReviewContents, read_contents
from rightwrong.review.storage.log.records import StepRecord
from rightwrong.review.storage.log.step_log import StepLog
from rightwrong.support import app_dirs
from rightwrong.support.atomic_write import new_file

SUFFIX = ".rightwrong"

_Stamp = tuple[int, int, int] | None


class DiskState(Enum):
    """Whether the file on disk still holds every step of the open review."""

    WHOLE = auto()
    MISSING = auto()
    OLDER = auto()
    """It holds the first of the steps, and no other."""
    REPLACED = auto()
    """It has another history, or cannot be read."""


class ReviewFile:
    """Reads the whole log at once. From its first write until it closes, it holds the write lock.

    With no path the log stays in memory.
    """

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self._stamp = _stamp(path)
        self.contents = read_contents(path) if path and os.path.lexists(path) else ReviewContents()
        self._writer: sqlite3.Connection | None = None
        self._compared: tuple[tuple[LastStep, LastStep], DiskState] | None = None
        self._has_written = self._closed = False

    @property
    def records(self) -> StepLog:
        return self.contents.records

    @property
    def view(self) -> dict[str, Any]:
        """What is remembered outside the log, such as class keys. It is written with the next step."""
        return self.contents.view

    @property
    def is_writer(self) -> bool:
        return self._writer is not None

    @property
    def has_changed(self) -> bool:
        """Whether the file's size or time is not as it was when it was last read or written here."""
        return _stamp(self.path) != self._stamp

    def is_locked(self) -> bool:
        """Whether another writer holds the file."""
        if self.is_writer or self.path is None:
            return False
        try:
            with closing(database.connect(self.path)) as connection:
                database.lock(connection)
        except sqlite3.Error as error:
            return database.is_busy(error)
        return False

    def append(self, record: StepRecord, versions: Iterable[FileVersion] = ()) -> None:
        """Commit a step, with the versions that its keys were made under."""
        contents = self.contents
        new = [version for version in versions if version.name not in contents.versions]
        with self._transaction() as connection:
            if connection is not None:
                database.insert_versions(connection, new)
                database.insert_steps(connection, [record], len(contents.records) + 1)
        contents.versions |= {version.name: version for version in new}
        contents.records.append(record)
        self._has_written = True

    def rewrite(self, records: Mapping[int, StepRecord], versions: Sequence[FileVersion]) -> None:
        """Give some steps, by their places in the log, keys that were made under other versions."""
        with self._transaction() as connection:
            if connection is not None:
                database.insert_versions(connection, versions)
                database.update_steps(connection, records)
        self.contents.versions |= {version.name: version for version in versions}
        self.contents.records = self.records.replacing(records)

    def convert(self, converted: ReviewContents) -> None:
        """Replace a log of format 1 in one transaction, after copying the file to a backup beside it."""
        with self._transaction() as connection:
            # A file that had vanished has just been written again in the new format.
            if connection is not None and self.path is not None and self.contents.format == 1:
                _back_up(self.path, self.contents)
                _write_whole(connection, converted)
            else:
                return
        self.contents = replace(converted, last=self.contents.last)

    def save_view(self) -> None:
        """Write `view` now, making the file if there is none. A file of format 1 stays in that format."""
        with self._transaction():
            pass

    def record_exports(self, exports: Sequence[ExportRecord]) -> bool:
        """Note what an export wrote, without making or converting a file. False if that failed."""
        if not exports:
            return True
        if self.contents.format == 1 or (self.path is not None and not self.path.exists()):
            return False
        was_writer = self.is_writer
        try:
            with self._transaction(saves_view=False) as connection:
                if connection is not None:
                    database.insert_exports(connection, exports)
        except SaveError:
            return False
        finally:
            if not was_writer:
                self._release()
        self.contents.exports += exports
        return True

    def move_to(self, path: Path) -> None:
        """Carry on in a new file, which starts with the whole log. The old one stays as it is."""
        if os.path.lexists(path):
            way_out = Message(", or open it with ", WayOut("review"), window="")
            raise SaveError(f"{path} exists already. Choose a new name", way_out, ".")
        self._create(path)
        self._release()
        self.path, self._stamp = path, _stamp(path)

    def disk_state(self) -> DiskState:
        """Look at the file on disk. Only a changed file is read whole, so this can be polled."""
        if self.path is None or not self.records:
            return DiskState.WHOLE
        if not os.path.lexists(self.path):
            return DiskState.MISSING
        try:
            with closing(database.connect(self.path)) as connection:
                last = database.last_step(connection)
        except sqlite3.Error as error:
            return DiskState.WHOLE if database.is_busy(error) else DiskState.REPLACED
        if last == self.contents.last:
            return DiskState.WHOLE
        if self._compared is None or self._compared[0] != (last, self.contents.last):
            self._compared = (last, self.contents.last), self._compare(self.path)
        return self._compared[1]

    def rescue(self) -> str | None:
        """Save the whole log again if the file has lost some of it. Returns what was done, in a sentence.

        Another history is never written over: this one then goes on in a new file beside it.
        """
        state, path = self.disk_state(), self.path
        if path is None or state is DiskState.WHOLE:
            return None
        if state is DiskState.REPLACED:
            names = (path.with_name(f"{path.stem}.kept-{number}{path.suffix}") for number in count(1))
            self.move_to(kept := next(name for name in names if not os.path.lexists(name)))
            return (
                f"{path.name} was replaced by another review while it was open, and was left as it is. Your "
                f"decisions are in {kept.name} beside it. To join the two, import one into the other."
            )
        self.save_view()
        cause = "deleted or moved" if state is DiskState.MISSING else "replaced by an older copy"
        return f"{path.name} was {cause} while it was open. It has been written again, with every decision."

    def close(self) -> str | None:
        """Let go of the file. If steps made here have left it, first `rescue` them, and say so."""
        try:
            return self.rescue() if self._has_written and not self._closed else None
        finally:
            self._release()
            self._closed = True

    @contextmanager
    def _transaction(self, saves_view: bool = True) -> Iterator[sqlite3.Connection | None]:
        """Lock the file, check that it has this log, and commit the block's writes. None with no path."""
        if self._closed:
            raise SaveError("This review is closed. Load it again to go on.")
        if self.path is None:
            yield None
            return
        try:
            writer = self._take_lock(self.path)
            yield writer
            if saves_view:
                database.replace_view(writer, self.view)
            last = database.last_step(writer)
            writer.execute("COMMIT")
        except sqlite3.Error as error:
            self._release()
            if database.is_busy(error):
                raise ReadOnlyReview(
                    f"Another window or program is writing to {self.path}, so it is read-only here. "
                    "Close the other, then reload."
                ) from error
            raise _unsaved(self.path, str(error), database.is_unwritable(error)) from error
        self.contents.last, self._stamp = last, _stamp(self.path)
        try:
            database.lock(writer)
        except sqlite3.Error:
            self._release()  # the step is saved, and the next one asks for the lock again

    def _take_lock(self, path: Path) -> sqlite3.Connection:
        if self.has_changed:
            self._release()  # SQLite's cache may be of a file that has since been written over
        if self._writer is None:
            if not os.path.lexists(path):
                self._create(path)
            self._writer = database.connect(path)
            # A review need not be closed, but since Python 3.13 a connection that is left open warns.
            weakref.finalize(self, self._writer.close).atexit = False
        # Afresh each time: a process loses its locks unawares when any of its code closes the file.
        self._writer.rollback()
        database.lock(self._writer)
        last = database.last_step(self._writer)
        if last != self.contents.last and not self._has_same_steps(path):
            if (state := self.disk_state()) is not DiskState.OLDER:
                self._release()
                if state is DiskState.REPLACED and self._has_written:
                    raise SaveError(f"{self.rescue()} The last change was not applied, so make it again.")
                raise ReadOnlyReview(
                    f"Another window or program has changed {path} since it was opened here. "
                    "Reload to see its decisions, then go on."
                )
            _write_from(self._writer, self.contents, last[0] if last else 0)
        return self._writer

    def _has_same_steps(self, path: Path) -> bool:
        """Whether the file has just these steps, as it does after another has completed their keys."""
        try:
            theirs = read_contents(path)
        except InputError:
            return False
        is_alike = theirs.format == self.contents.format == FORMAT_VERSION
        return is_alike and _ids(theirs) == _ids(self.contents)

    def _compare(self, path: Path) -> DiskState:
        try:
            theirs = read_contents(path)
        except InputError:
            return DiskState.REPLACED
        if any(map(ne, _ids(self.contents), _ids(theirs))):
            return DiskState.REPLACED
        if len(theirs.records) >= len(self.records):
            return DiskState.WHOLE
        # An older copy is added to only if its steps are these to the letter, which a conversion changes.
        is_alike = theirs.format == self.contents.format == FORMAT_VERSION
        is_start = list(theirs.records) == self.records[: len(theirs.records)]
        return DiskState.OLDER if is_alike and is_start else DiskState.REPLACED

    def _create(self, path: Path) -> None:
        try:
            if path.parent == app_dirs.home():
                path.parent.mkdir(parents=True, exist_ok=True)
            with new_file(path, replace=False) as draft, closing(database.connect(draft)) as connection:
                connection.executescript("PRAGMA journal_mode = MEMORY; BEGIN")
                _write_whole(connection, self.contents)
                last = database.last_step(connection)
                connection.execute("COMMIT")
                if not os.path.lexists(path):
                    # SQLite would roll what a crash left of a deleted review into the new one.
                    Path(f"{path}-journal").unlink(missing_ok=True)
            self.contents.last, self.contents.format = last, FORMAT_VERSION
        except FileExistsError:
            return  # another writer came first, which the lock or the log's last step will show
        except OSError as error:
            raise _unsaved(path, error.strerror or str(error), unwritable=True) from error
        except sqlite3.Error as error:
            raise _unsaved(path, str(error), database.is_unwritable(error)) from error

    def _release(self) -> None:
        if self._writer is not None:
            self._writer.close()
            self._writer = None


def _ids(contents: ReviewContents) -> list[str]:
    return contents.records.coded("id").each()


def _write_whole(connection: sqlite3.Connection, contents: ReviewContents) -> None:
    database.make_tables(connection, contents.format1)
    _write_from(connection, contents, 0)
    database.replace_view(connection, contents.view)


def _write_from(connection: sqlite3.Connection, contents: ReviewContents, stored: int) -> None:
    """Add all that a file lacks which holds only the first `stored` steps."""
    database.insert_versions(connection, contents.versions.values())
    database.insert_exports(connection, contents.exports)
    database.insert_steps(connection, contents.records[stored:], stored + 1)


def _back_up(path: Path, contents: ReviewContents) -> None:
    """Copy a file of format 1, unless a conversion that was cut short has left a copy already."""
    for number in count(1):
        backup = path.with_name(f"{path.name}.format-1{f'-{number}' if number > 1 else ''}.bak")
        if not os.path.lexists(backup):
            break
        try:
            if read_contents(backup).last == contents.last:
                return
        except InputError:
            continue
    try:
        with (
            new_file(backup, replace=False) as draft,
            closing(database.connect(path)) as source,
            closing(database.connect(draft)) as copy,
        ):
            copy.execute("PRAGMA journal_mode = MEMORY")
            source.backup(copy)
    except OSError as error:
        raise _unsaved(backup, error.strerror or str(error), unwritable=True) from error


def _unsaved(path: Path, cause: str, unwritable: bool) -> SaveError:
    kind = UnwritablePlace if unwritable else SaveError
    return kind(
        f"The change was not applied, because {path} cannot be written ({cause}). "
        "Make room or allow writing there, or keep the review in another place."
    )


def _stamp(path: Path | None) -> _Stamp:
    try:
        found = path and path.stat()
    except OSError:
        return None
    return (found.st_ino, found.st_size, found.st_mtime_ns) if found else None
