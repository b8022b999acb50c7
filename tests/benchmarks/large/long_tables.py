"""Long Parquet files: the rows of the table, and as a program, `write FOLDER ROWS` or `join FOLDER`."""

import json
import shutil
import sys
from functools import partial
from pathlib import Path

from tests.benchmarks.processes import Data
from tests.benchmarks.rows import MILLION, Row, _checked, _drawn, _in_turn, _seconds

_MODULE = "tests.benchmarks.large.long_tables"
_GROUP_ROWS, _CLASSES = 250_000, 10


def long(bench):
    data = _made(bench, 10 * MILLION)
    rate = data.answers["all"]
    ours, bare, window = _in_turn(
        9,
        partial(_checked, bench, rate, "rightwrong", "score", *data.files),
        partial(_checked, bench, rate, _MODULE, "join", data.folder),
        partial(_drawn, bench, rate, "tests.benchmarks.screenshot", *data.files, "--screenshot"),
    )
    shutil.rmtree(data.folder)
    work, against = "`score` on 10M rows of Parquet", "DuckDB's bare join"
    drawn = "The same files, to a drawn window"
    return [
        Row(f"{work}: time", _seconds(ours), against, _seconds(bare), 2),
        Row(f"{work}: peak memory", _peaks(ours), against, _peaks(bare), 1.6, is_memory=True),
        Row(f"{drawn}: time", _seconds(window), "`score`", _seconds(ours), 1.3),
        Row(f"{drawn}: peak memory", _peaks(window), "`score`", _peaks(ours), 1.3, is_memory=True),
    ]


def longest(bench):
    data = _made(bench, 100 * MILLION)
    run = _checked(bench, data.answers["all"], "rightwrong", "score", *data.files)
    shutil.rmtree(data.folder)
    work = "`score` on 100M rows of Parquet: peak memory"
    return [Row(work, [run.peak_bytes], "the limit", [6e9], 1, is_memory=True)]


def _made(bench, rows):
    data = Data(bench.folder / f"long-{rows}", ".parquet")
    data.folder.mkdir()
    bench.run(_MODULE, "write", data.folder, rows)
    return data


def _peaks(runs):
    return [run.peak_bytes for run in runs]


def write(folder, rows):
    """Numbered rows with a label, a text and five numbers, and their predictions, shuffled."""
    import os

    import numpy as np
    import pyarrow as pa
    from pyarrow import parquet

    from tests.benchmarks.data import numbered

    chance, rows = np.random.default_rng(19), int(rows)
    names = numbered("class_", np.arange(_CLASSES))
    labels, guesses = chance.integers(_CLASSES, size=(2, rows), dtype=np.int8)
    np.copyto(guesses, labels, where=chance.integers(4, size=rows, dtype=np.int8) > 0)

    def data(ids):
        texts = numbered("a line of text about parcel ", chance.integers(10**9, size=len(ids)))
        numbers = {f"x{number}": chance.standard_normal(len(ids)).round(3) for number in range(5)}
        return pa.table({"id": ids, "label": names.take(labels[ids]), "text": texts} | numbers)

    def predictions(ids):
        return pa.table({"id": ids, "prediction": names.take(guesses[ids])})

    order = np.arange(rows)
    for path, make in zip(Data(folder, ".parquet").files, (data, predictions), strict=True):
        with parquet.ParquetWriter(path, make(order[:1]).schema) as writer:
            for start in range(0, rows, _GROUP_ROWS):
                writer.write_table(make(order[start : start + _GROUP_ROWS]))
        if make is data:
            chance.shuffle(order)
    (folder / "answers.json").write_text(json.dumps({"all": [int((labels == guesses).sum()), rows]}))
    os.sync()  # or the disk would still be busy with the files during a timed run


def join(folder):
    """The floor for `score`: DuckDB joins the two files and counts the matrix, with no checks."""
    import duckdb

    data, predictions = (duckdb.read_parquet(str(path)) for path in Data(folder, ".parquet").files)
    cells = (
        data.join(predictions, "id").aggregate("label = prediction, count(*)", "label, prediction").fetchall()
    )
    print(f"{sum(rows for right, rows in cells if right):,} of {sum(rows for _, rows in cells):,}")


if __name__ == "__main__":
    {"write": write, "join": join}[sys.argv[1]](Path(sys.argv[2]), *sys.argv[3:])
