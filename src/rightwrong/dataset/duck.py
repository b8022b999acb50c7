"""Connect to DuckDB, which sorts what is too large to load. No other module imports it."""

import shutil
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from rightwrong.support import app_dirs
from rightwrong.support.progress import Cancelled, Progress

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

MEMORY_LIMIT_MB = 1024
_ABANDONED_AFTER_SECONDS = 24 * 60 * 60
_POLL_SECONDS = 0.05


class QueryFailed(Exception):
    """DuckDB could not answer: a file is damaged or gone, or memory or the disk is full."""


@contextmanager
def connect(
    progress: Progress | None = None, memory_mb: int = MEMORY_LIMIT_MB
) -> Iterator["DuckDBPyConnection"]:
    """Open a connection that spills to disk past `memory_mb`, and downloads nothing. Fetch results inside it.

    DuckDB's own errors become QueryFailed. Cells go in as Arrow batches under fixed names, never as SQL.
    Cancelling `progress` stops the query, which then raises Cancelled.
    """
    import duckdb

    progress = progress or Progress()
    with _spill_folder() as spill:
        settings: dict[str, str | bool | int | float | list[str]] = {
            "memory_limit": f"{memory_mb}MiB",
            "temp_directory": str(spill),
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            # Otherwise a table's name in a query could pick up a Python variable.
            "python_enable_replacements": False,
        }
        with duckdb.connect(config=settings) as connection, _interrupting(connection, progress):
            try:
                connection.execute("set enable_progress_bar = false")
                yield connection
            except (duckdb.Error, OSError) as error:  # Arrow passes DuckDB's errors on as OSError
                raise (Cancelled() if progress.cancelled else QueryFailed(str(error))) from error


@contextmanager
def _interrupting(connection: "DuckDBPyConnection", progress: Progress) -> Iterator[None]:
    """Interrupt the connection once `progress` is cancelled, and again and again: a new query forgets it."""
    ended = threading.Event()

    def watch() -> None:
        while not ended.wait(_POLL_SECONDS):
            if progress.cancelled:
                connection.interrupt()

    watcher = threading.Thread(target=watch, name="Watching a query", daemon=True)
    watcher.start()
    try:
        yield
    finally:
        ended.set()
        watcher.join()


@contextmanager
def _spill_folder() -> Iterator[Path]:
    """Name a folder of this connection's own, which DuckDB makes only if it spills, and remove it after."""
    parent = app_dirs.cache() / "spill"
    # A cache that cannot be written stops only the queries that spill.
    with suppress(OSError):
        parent.mkdir(parents=True, exist_ok=True)
        for left_by_a_crash in parent.iterdir():
            if time.time() - left_by_a_crash.stat().st_mtime > _ABANDONED_AFTER_SECONDS:
                shutil.rmtree(left_by_a_crash, ignore_errors=True)
    folder = parent / uuid.uuid4().hex
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
