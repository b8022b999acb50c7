"""A log that is read by column is the one that is read by row, and no damage passes either way."""

import sqlite3
from contextlib import closing

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rightwrong.errors import InputError
from rightwrong.review.storage import database
from rightwrong.review.storage.log import read_steps
from rightwrong.review.storage.log.read_steps import read_by_column, read_by_row
from rightwrong.review.storage.log.records import ENTRY, StepRecord, pack_entries, unpack_entries
from rightwrong.review.storage.log.step_log import StepLog
from tests.review.tables import at, decided, opened, pets, saved

TEXTS = st.text("a,'\n\0é猫", max_size=3)
NAMES = st.none() | TEXTS
SIZES = st.sampled_from([0, 1, 2, 63, 64, 200])


@st.composite
def steps(draw):
    """A record, and its number of entries."""
    size = draw(SIZES)
    content = np.random.default_rng(draw(st.integers(0, 9))).bytes(size * ENTRY.itemsize)
    texts = draw(st.tuples(TEXTS, TEXTS, TEXTS, TEXTS, NAMES, NAMES, TEXTS, TEXTS))
    return StepRecord(*texts, pack_entries(np.frombuffer(content, ENTRY))), size


def holding(records):
    connection = sqlite3.connect(":memory:")
    database.make_tables(connection, None)
    database.insert_steps(connection, records, 1)
    return closing(connection)


@settings(max_examples=60)
@given(st.lists(steps(), min_size=1, max_size=6), st.lists(steps(), max_size=2), st.data())
def test_a_log_in_columns_acts_as_the_list_of_its_records(stored, added, data):
    records, sizes = map(list, zip(*stored, *added, strict=True))
    with holding(records[: len(stored)]) as connection:
        log = read_by_column(connection, len(stored))
        assert list(log) == list(read_by_row(connection))
    before = log.copy()
    for record, _ in added:
        log.append(record)
    assert list(before) == records[: len(stored)]

    places = sorted(data.draw(st.sets(st.sampled_from(range(len(records))))))
    replaced = [records[0] if place in places else record for place, record in enumerate(records)]
    assert list(log.replacing(dict.fromkeys(places, records[0]))) == replaced
    for own, kept in (log, range(len(records))), (log.take(places), places):
        expected, own_sizes = [records[place] for place in kept], [sizes[place] for place in kept]
        assert list(own) == [own[place] for place in range(-len(own), 0)] == expected
        assert own[1:] == expected[1:]
        assert (
            own.entries(np.array(own_sizes, int)).tobytes() == unpack_entries(expected, own_sizes).tobytes()
        )
        for name in ("kind", "reviewer"):
            assert own.coded(name).each() == [getattr(record, name) for record in expected]
            assert own.coded(name).values == StepLog(expected).coded(name).values


def plain(number, reviewer="ana"):
    return StepRecord(f"id{number}", "keep", "now", "single", None, reviewer, "{}", "", bytes(ENTRY.itemsize))


def test_entries_that_are_not_as_many_as_the_edits_say_are_refused():
    with (
        holding([plain(0), plain(1)]) as connection,
        pytest.raises(ValueError, match="not those of its edits"),
    ):
        read_by_column(connection, 2).entries(np.array([2, 0]))


@pytest.mark.parametrize("name", ["a\x1fb", "\x1e"])
def test_a_name_that_holds_a_separator_is_read_as_it_was_written(name):
    records = [plain(0), plain(1, name)]
    with holding(records) as connection:
        assert list(read_steps.read_steps(connection, 2, file_bytes=1)) == records


@pytest.mark.parametrize(
    "damage",
    [
        *(f"UPDATE steps SET {name} = 'x'" for name in (*StepRecord._fields[:-1], "checksum")),
        "UPDATE steps SET entries = x'00'",
        "UPDATE steps SET reviewer = NULL",
        "UPDATE steps SET number = 9000",
        "DELETE FROM steps",
    ],
)
def test_a_damaged_step_of_a_long_log_is_named(damage):
    with holding(map(plain, range(4200))) as connection:
        connection.execute(f"{damage} WHERE number = 4150")
        with pytest.raises(ValueError, match="step 4150 is not as it was written"):
            read_steps.read_steps(connection, database.last_step(connection)[0], file_bytes=1)


@pytest.fixture
def long_review(tmp_path):
    """Some data, and the review that is saved beside it."""
    data = saved(pets(100), tmp_path / "pets.csv")
    review = opened(data, no_review=True)
    for row in range(60):
        review.relabel(at(row), "owl") if row % 3 else review.exclude(at(row))
        if row == 10:
            review.keep(np.arange(20, 100))
        if row % 7 == 0:
            review.undo()
    review.file.move_to(tmp_path / "pets.csv.rightwrong")
    return data, review


def test_a_long_review_opens_by_column_and_undoes_to_its_start(long_review, monkeypatch):
    data, review = long_review
    monkeypatch.delattr(read_steps, "read_by_row")
    again = opened(data)
    assert list(again.file.records) == list(review.file.records)
    review.file.path = None  # so that only one of the two writes
    while review.history:
        assert decided(again) == decided(review)
        assert (again.undo(), review.undo()) == (True, True)
    assert (decided(again), len(opened(data).undone)) == ({}, len(review.undone))


def test_a_changed_byte_in_a_long_review_is_reported(long_review):
    data, review = long_review
    content, step = review.file.path.read_bytes(), review.file.records[40].id.encode()
    review.file.path.write_bytes(content.replace(step, b"x" + step[1:]))
    with pytest.raises(InputError, match=r"damaged .*step 41 is not as it was written"):
        opened(data)
