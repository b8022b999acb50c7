"""Faults of the review file: none may lose a confirmed decision or harm a file."""

import gc
import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
import threading
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from rightwrong.errors import InputError, ReadOnlyReview, SaveError, UnwritablePlace
from rightwrong.opening import open_review
from rightwrong.reading.pipeline import read_dataset
from rightwrong.review.storage.review_file import ReviewFile
from tests.disks import posix, read_only, room_for
from tests.review.tables import at, decided, opened, pets, saved


@pytest.fixture
def data(tmp_path):
    return saved(pets(), tmp_path / "pets.csv")


@pytest.fixture
def file(data):
    review = opened(data)
    for row in range(12):
        review.keep(at(row))
    review.file.close()
    return review.file.path


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def execute(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute(statement)


def test_the_file_appears_at_the_first_decision(data):
    review = opened(data)
    assert (review.undo(), review.file.is_locked(), names_in(data.parent)) == (False, False, ["pets.csv"])
    review.keep(at(0))
    assert names_in(data.parent) == ["pets.csv", "pets.csv.rightwrong"]
    review.file.close()
    with pytest.raises(SaveError, match="closed"):
        review.keep(at(1))


def test_a_review_that_is_dropped_unclosed_closes_its_connection(data):
    review = opened(data)
    review.keep(at(0))
    connection = review.file._writer
    del review
    gc.collect()
    with pytest.raises(sqlite3.ProgrammingError, match="closed database"):
        connection.execute("SELECT 1")


def test_any_name_will_do(tmp_path):
    data = saved(pets(), tmp_path / f"a b{'?' * (os.name == 'posix')}c#d%20é.csv")
    opened(data).keep(at(0))
    assert list(decided(opened(data))) == [0]


def overwritten(path):
    content = path.read_bytes()
    path.write_bytes(content.replace(b'"cat"', b'"owl"'))


def foreign(path):
    path.unlink()
    execute(path, "PRAGMA user_version = 7")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda path: path.write_bytes(b""), "empty"),
        (lambda path: path.write_text("id,label\n1,cat\n" * 99), "not a review file"),
        (lambda path: os.truncate(path, 50), "damaged"),
        (lambda path: os.truncate(path, path.stat().st_size // 2), "damaged"),
        (lambda path: os.truncate(path, path.stat().st_size - 100), "damaged"),
        (overwritten, "not as it was written"),
        (lambda path: execute(path, "DELETE FROM steps WHERE number = 3"), "step 3"),
        (lambda path: execute(path, "DELETE FROM versions"), "damaged"),
        (lambda path: execute(path, "PRAGMA user_version = 3"), "newer Rightwrong"),
        (foreign, "another program's"),
    ],
)
def test_a_bad_file_is_refused_and_left_byte_for_byte(damage, message, data, file):
    damage(file)
    content = file.read_bytes()
    with pytest.raises(InputError, match=f"pets.csv.rightwrong .*{message}.*--no-review"):
        opened(data)
    assert opened(data, no_review=True).score().rate.total == 12
    assert (file.read_bytes(), names_in(data.parent)) == (content, [data.name, file.name])


@posix
def test_a_full_disk_refuses_the_decision_and_keeps_the_earlier_ones(data, file):
    review = opened(data)
    with room_for(file.stat().st_size), pytest.raises(SaveError, match="not applied"):
        review.note(at(0), "long " * 9999)
    assert (review.decisions.notes, len(review.history), len(opened(data).history)) == ({}, 12, 12)
    review.note(at(0), "there is room again")
    assert opened(data).decisions.notes == {0: "there is room again"}


@posix
def test_a_full_disk_leaves_no_half_made_file(data):
    review = opened(data)
    with room_for(5000), pytest.raises(UnwritablePlace, match="not applied"):
        review.keep(at(0))
    assert (decided(review), names_in(data.parent)) == ({}, ["pets.csv"])


@posix
@pytest.mark.parametrize("earlier", [[], [5]], ids=["new file", "existing file"])
def test_a_read_only_folder_asks_for_another_place(earlier, tmp_path):
    with tempfile.TemporaryDirectory() as name:  # one that any user can reach
        data = saved(pets(), Path(name) / "pets.csv")
        first = opened(data)
        first.keep(at(*earlier))
        first.file.close()
        with read_only(data.parent):
            review = opened(data)
            with pytest.raises(UnwritablePlace, match="another place"):
                review.keep(at(0))
        assert list(decided(review)) == earlier
        review.file.move_to(tmp_path / "elsewhere.rightwrong")
        review.keep(at(0))
        assert list(decided(opened(data, review=tmp_path / "elsewhere.rightwrong"))) == [0, *earlier]
        assert list(decided(opened(data))) == earlier


def test_a_decision_interrupted_after_saving_stops_the_review_until_it_reloads(data, monkeypatch):
    def interrupt(step):
        raise KeyboardInterrupt

    review = opened(data)
    review.keep(at(0))
    monkeypatch.setattr(review.decisions, "apply", interrupt)
    with pytest.raises(KeyboardInterrupt):
        review.keep(at(1))
    with pytest.raises(ReadOnlyReview, match="Reload"):
        review.undo()
    assert list(decided(opened(data))) == [0, 1]


def test_moving_never_replaces_a_file(data):
    with pytest.raises(SaveError, match="exists already"):
        opened(data).file.move_to(data)


def test_a_second_writer_is_read_only_until_it_reloads(data):
    first, second = opened(data), opened(data)
    first.keep(at(0))
    assert (first.file.is_locked(), second.file.is_locked()) == (False, True)
    with pytest.raises(ReadOnlyReview, match="is writing"):
        second.keep(at(1))
    first.keep(at(2))
    first.file.close()
    with pytest.raises(ReadOnlyReview, match="has changed"):
        second.keep(at(1))
    assert decided(second) == {}
    opened(data).keep(at(1))
    assert list(decided(opened(data))) == [0, 1, 2]


def test_a_decision_saved_while_the_data_is_being_read_is_there(data, file, monkeypatch):
    other, is_read = opened(data), threading.Event()

    def read_file(path):
        try:
            return ReviewFile(path)
        finally:
            is_read.set()

    def read_data(*arguments):
        assert is_read.wait(60)
        other.note(at(0), "long " * 9999)
        other.file.close()
        return read_dataset(*arguments)

    monkeypatch.setattr(open_review, "ReviewFile", read_file)
    monkeypatch.setattr(open_review, "read_dataset", read_data)
    review = opened(data)
    review.exclude(at(1))
    assert (list(review.decisions.notes), len(review.history)) == ([0], 14)


def in_another_process(data, statement):
    script = f"import rightwrong, sys; review = rightwrong.load(sys.argv[1]); {statement}"
    return subprocess.run([sys.executable, "-c", script, data], capture_output=True, text=True, check=False)


def test_another_process_reads_beside_the_writer_but_cannot_write(data):
    review = opened(data)
    review.relabel(at(0), "dog")
    done = in_another_process(data, "print(review.score().correct); review.keep(1)")
    assert done.stdout == "9\n"
    assert "read-only here" in done.stderr


@posix
def test_a_lock_lost_by_copying_the_file_costs_no_decision(data, tmp_path):
    review = opened(data)
    review.keep(at(0))
    shutil.copy(review.file.path, tmp_path / "backup")  # closing any handle drops the process's locks
    assert in_another_process(data, "review.keep(1)").returncode == 0
    with pytest.raises(ReadOnlyReview, match="has changed"):
        review.keep(at(2))
    assert list(decided(opened(data))) == [0, 1]


@posix
def test_a_file_deleted_while_open_is_written_again_in_full(data):
    review = opened(data)
    review.keep(at(0))
    review.file.path.unlink()
    review.keep(at(1))
    assert list(decided(opened(data))) == [0, 1]


@posix
def test_a_file_swapped_for_another_review_is_not_added_to(data, tmp_path):
    review, other = opened(data), opened(data, review=tmp_path / "other")
    review.keep(at(0))
    other.keep(at(5))
    other.file.close()
    other.file.path.replace(review.file.path)
    with pytest.raises(SaveError, match=r"Your decisions are in pets\.csv\.kept-1"):
        review.keep(at(1))
    assert list(decided(opened(data))) == [5]
    assert list(decided(opened(data, review=tmp_path / "pets.csv.kept-1.rightwrong"))) == [0]


def test_the_journal_of_a_deleted_review_does_not_reach_a_new_one(data, file):
    journal = Path(f"{file}-journal")
    with closing(sqlite3.connect(file, isolation_level=None)) as connection:
        connection.executescript("PRAGMA cache_size = 1; BEGIN; UPDATE steps SET entries = zeroblob(99999)")
        left_by_a_crash = journal.read_bytes()
    file.unlink()
    journal.write_bytes(left_by_a_crash)
    opened(data).exclude(at(0))
    assert decided(opened(data)) == {0: ("excluded", "cat")}


# For each line that it reads, forks a writer that starts at that row, and kills it that many seconds after
# its first confirmed decision. A writer stops at 50 decisions, so that a late kill cannot use up the rows.
KILLER = """
import os, signal, sys, time
import rightwrong
rightwrong.load(sys.argv[1], no_review=True).keep(0)
for line in sys.stdin:
    first, seconds = line.split()
    confirmations, confirm = os.pipe()
    if not (writer := os.fork()):
        review = rightwrong.load(sys.argv[1])
        for row in range(int(first), int(first) + 50):
            review.keep(row)
            os.write(confirm, b".")
        signal.pause()
    os.close(confirm)
    with open(confirmations, "rb", buffering=0) as pipe:
        assert pipe.read(1) == b"."
        time.sleep(float(seconds))
        os.kill(writer, signal.SIGKILL)
        print(os.waitpid(writer, 0)[1], 1 + len(pipe.read()), flush=True)
"""


@posix
def test_a_process_killed_at_random_moments_loses_no_confirmed_decision(tmp_path):
    data, moments, kept = saved(pets(3000), tmp_path / "pets.csv"), random.Random(0), 0
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", KILLER, data], text=True, **pipes) as killer:
        for _ in range(50):
            print(kept, moments.uniform(0, 0.02), file=killer.stdin, flush=True)
            ending, confirmed = map(int, killer.stdout.readline().split())
            rows = np.flatnonzero(opened(data).decisions.status).tolist()
            assert ending == signal.SIGKILL
            assert rows in (list(range(kept + confirmed)), list(range(kept + confirmed + 1)))
            kept = len(rows)
    assert kept >= 50
