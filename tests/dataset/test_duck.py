"""The one connection to DuckDB: its limits, its spill folder and its errors."""

import os

import pytest

from rightwrong.dataset import duck
from rightwrong.support import app_dirs
from rightwrong.support.progress import Cancelled, Progress


def test_a_connection_has_a_memory_limit_and_fetches_no_extension():
    names = [
        "memory_limit",
        "autoinstall_known_extensions",
        "autoload_known_extensions",
        "enable_progress_bar",
    ]
    with duck.connect(memory_mb=200) as connection:
        settings = [connection.execute("select current_setting(?)", [name]).fetchone()[0] for name in names]
    assert settings == ["200.0 MiB", False, False, False]


def test_a_query_past_the_limit_spills_into_the_cache_and_leaves_nothing():
    spill = app_dirs.cache() / "spill"
    with duck.connect(memory_mb=16) as connection:
        connection.execute("set threads = 1")
        connection.execute("create table numbers as select hash(range) from range(3000000)")
        assert list(spill.glob("*/*"))
    assert list(spill.iterdir()) == []


def test_only_old_spill_folders_of_others_are_removed():
    spill = app_dirs.cache() / "spill"
    for name in ("abandoned", "in-use"):
        (spill / name).mkdir(parents=True)
    os.utime(spill / "abandoned", (0, 0))
    with duck.connect():
        assert [folder.name for folder in spill.iterdir()] == ["in-use"]


def test_a_failed_query_names_its_cause(tmp_path):
    with pytest.raises(duck.QueryFailed, match="gone"), duck.connect() as connection:
        connection.execute("from read_parquet(?)", [str(tmp_path / "gone.parquet")])


@pytest.mark.parametrize("ending", ["limit 1 offset 1e15", ""], ids=["computing", "fetching"])
def test_cancelling_stops_an_endless_query_and_leaves_no_spill(ending):
    progress, spill = Progress(), app_dirs.cache() / "spill"

    def run():
        with duck.connect(progress, memory_mb=16) as connection:
            connection.execute("set threads = 1")
            connection.execute("create table numbers as select hash(range) from range(3000000)")
            assert list(spill.glob("*/*"))
            if ending:
                progress.cancel()
            for _ in connection.sql(f"from range(10000000000000000) {ending}").to_arrow_reader(1000):
                progress.cancel()

    with pytest.raises(Cancelled):
        run()
    assert list(spill.iterdir()) == []
