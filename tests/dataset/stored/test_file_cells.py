"""What is read from disk and when, and what a changed or damaged file gives."""

import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa
import pytest
from pyarrow import parquet

import rightwrong
from rightwrong.dataset.media import Media
from rightwrong.dataset.media_kinds import PICTURE
from rightwrong.dataset.stored import file_cells, parquet_cells
from rightwrong.dataset.stored.piece_cache import PieceCache
from rightwrong.dataset.stored.watched_file import WatchedFile
from rightwrong.errors import InputChanged, InputError
from rightwrong.reading.pipeline import read_dataset
from rightwrong.reading.profiling import samples
from rightwrong.reading.request import Request
from rightwrong.support.progress import Cancelled, Progress

ROWS = 2000
TEXTS = [f"{row} {np.random.default_rng(row).bytes(500).hex()}" for row in range(ROWS)]
TABLE = pa.table({"text": TEXTS, "label": ["a", "b"] * (ROWS // 2), "prediction": ["a"] * ROWS})


def as_parquet(path, group=ROWS):
    options = {
        "compression": "none",
        "use_dictionary": False,
        "write_batch_size": 20,
        "data_page_size": 2**14,
    }
    parquet.write_table(TABLE, path, row_group_size=group, **options)


def as_arrow(path, writer=pa.ipc.new_file):
    with writer(path, TABLE.schema) as file:
        file.write_table(TABLE, 100)


WRITERS = {
    "parquet": as_parquet,
    "feather": as_arrow,
    "stream": lambda path: as_arrow(path, pa.ipc.new_stream),
}


@pytest.fixture(autouse=True)
def small_limits(monkeypatch):
    monkeypatch.setenv("RIGHTWRONG_LARGE_BYTES", "1000000")
    monkeypatch.setattr(parquet_cells, "_PIECE_BYTES", 2**15)
    monkeypatch.setattr(parquet_cells, "_BUFFER_BYTES", 2**12)
    monkeypatch.setattr(samples, "_BULKY_COLUMN", 2**20)
    monkeypatch.setattr(samples, "_SAMPLE_BYTES", 2**16)


@pytest.fixture
def reads(monkeypatch):
    """The size of each read from a file that stays on disk."""
    sizes, read = [], WatchedFile.read
    monkeypatch.setattr(WatchedFile, "read", lambda *given: sizes.append(given[2]) or read(*given))
    return sizes


@pytest.fixture
def path(tmp_path):
    return tmp_path / "data"


def text_column(path):
    return read_dataset(Request(path)).column("text")


@pytest.mark.parametrize("group", [50, ROWS])
def test_scoring_leaves_a_heavy_column_unread(path, reads, group):
    as_parquet(path, group)
    with rightwrong.load(path) as review:
        assert review.score().accuracy == 0.5
    assert 0 < sum(reads) < path.stat().st_size / 5


def test_one_row_group_is_read_in_pieces_and_once_for_rows_in_order(path, reads):
    as_parquet(path)
    column = text_column(path)
    assert [column.texts(np.array([row]))[0] for row in range(0, ROWS, 7)] == TEXTS[::7]
    assert sum(reads) < 1.2 * path.stat().st_size
    assert max(*reads, *(batch.nbytes for batch in column.batches())) < 2**16


def test_two_passes_that_take_turns_in_a_row_group_each_read_it_once(path, reads):
    as_parquet(path)
    column = text_column(path)
    reads.clear()
    for behind in range(0, ROWS // 2, 40):
        for row in (behind + ROWS // 2, behind):
            assert column.texts(np.array([row])) == [TEXTS[row]]
    assert sum(reads) < 2 * path.stat().st_size


def test_a_pass_over_an_arrow_file_shares_the_batch_that_is_in_memory(path):
    with pa.ipc.new_file(path, TABLE.schema) as file:
        file.write_table(TABLE)
    column = text_column(path)
    column.texts(np.array([0]))
    first, second = list(column.batches()), list(column.batches())
    assert first[0].buffers()[2].address == second[0].buffers()[2].address
    assert pa.chunked_array(first).to_pylist() == TEXTS


def test_long_texts_that_repeat_come_in_small_pieces_too(path, monkeypatch):
    monkeypatch.setenv("RIGHTWRONG_LARGE_BYTES", "0")
    parquet.write_table(TABLE.set_column(0, "text", pa.array(TEXTS[:2] * (ROWS // 2))), path)
    assert max(batch.nbytes for batch in text_column(path).batches()) < 2**16


def test_a_small_file_is_loaded_but_a_folder_counts_as_a_whole(tmp_path, monkeypatch):
    monkeypatch.setenv("RIGHTWRONG_LARGE_BYTES", "3000000")
    for number in range(2):
        as_parquet(tmp_path / f"part-{number}.parquet")
    assert not text_column(tmp_path / "part-0.parquet").on_disk
    assert text_column(tmp_path).on_disk


def test_threads_share_a_column_and_a_small_cache(path, monkeypatch):
    monkeypatch.setattr(file_cells, "PIECES", cache := PieceCache(2**18))
    monkeypatch.setattr(file_cells, "_OPEN_READER_BYTES", 0)
    as_parquet(path, 300)
    column, wanted = text_column(path), np.random.default_rng(0).integers(ROWS, size=(40, 5))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(column.texts, wanted)) == [[TEXTS[row] for row in rows] for rows in wanted]
    assert 0 < cache.size <= 2**18


def test_the_cache_keeps_a_piece_past_its_limit_until_enough_others_have_come():
    cache = PieceCache(10)
    cache.put("large", "cells", 100)
    cache.put("small", "cells", 50)
    assert cache.size == 150
    cache.put("last", "cells", 1)
    assert (cache.get("large"), cache.size) == (None, 51)


def replaced(path):
    """With a file of the same size and time."""
    other, before = path.with_name("other"), path.stat()
    other.write_bytes(path.read_bytes())
    os.utime(other, ns=(before.st_atime_ns, before.st_mtime_ns))
    other.replace(path)


CHANGES = {"cut short": lambda path: os.truncate(path, 100), "replaced": replaced, "deleted": os.remove}


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("form", WRITERS)
def test_every_read_of_a_changed_file_says_so(path, form, change):
    WRITERS[form](path)
    column = text_column(path)
    begun = column.batches()
    next(begun)
    CHANGES[change](path)
    for read in (lambda: column.texts(np.array([0])), lambda: list(begun), lambda: column.contains("a")):
        with pytest.raises(InputChanged, match=r"data has .* since it was opened"):
            read()


def test_a_change_during_a_sort_says_so(path):
    as_parquet(path)
    column = text_column(path)
    assert np.argsort(column.sort_keys()).tolist() == np.argsort(TEXTS).tolist()
    path.unlink()
    with pytest.raises(InputChanged):
        column.sort_keys()


def test_a_cancelled_sort_stops_reading(path, monkeypatch):
    as_parquet(path)
    column, progress, read = text_column(path), Progress(), []
    batches = list(column.batches())

    def cancelling():
        for batch in batches:
            read.append(batch)
            progress.cancel()
            yield batch

    assert column.numbers is None
    monkeypatch.setattr(column.stored, "batches", cancelling)
    with pytest.raises(Cancelled):
        column.sort_keys(progress)
    assert len(read) == 1 < len(batches)


def test_damage_far_into_a_file_is_named_when_it_is_reached(path):
    as_parquet(path, 500)
    start = parquet.read_metadata(path).row_group(3).column(0).data_page_offset
    with path.open("r+b") as file:
        file.seek(start)
        file.write(b"\xff" * 40)
    with pytest.raises(InputError, match="may be damaged"):
        text_column(path).contains("a")


def test_a_wrong_limit_is_refused(path, monkeypatch):
    monkeypatch.setenv("RIGHTWRONG_LARGE_BYTES", "1 GB")
    as_parquet(path)
    with pytest.raises(InputError, match="whole number of bytes"):
        text_column(path)


def test_the_sample_of_a_long_table_lies_in_a_few_row_groups():
    rows = samples.sample_rows(100_000_000)
    assert (len(rows), rows[0]) == (500, 0)
    assert rows[-1] > 80_000_000
    assert len(np.unique(rows // 250_000)) <= 24


@pytest.mark.parametrize("last", [b"picture", None])
def test_the_footer_tells_whether_every_picture_is_in_its_cell(path, reads, monkeypatch, last):
    monkeypatch.setenv("RIGHTWRONG_LARGE_BYTES", "0")
    cells = [{"bytes": content, "path": "a.png"} for content in [*[b"picture"] * (ROWS - 1), last]]
    parquet.write_table(TABLE.set_column(0, "text", pa.array(cells)), path)
    media = Media(PICTURE, text_column(path), ((0, path.parent),))
    reads.clear()
    assert media.is_in_cells == bool(last)
    assert not (last and reads)
