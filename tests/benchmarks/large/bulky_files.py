"""Long JSON Lines, long texts, wide tables and many pictures: the rows of the table.

As a program, `WORK PATH` times one work and its baseline in turn, and prints their seconds as JSON.
"""

import json
import sys
import time
from collections import defaultdict
from functools import partial
from pathlib import Path

from tests.benchmarks.processes import check, check_rate
from tests.benchmarks.rows import Row

_MODULE = "tests.benchmarks.large.bulky_files"
_SEARCHES = {"a word": "refund", "a decimal": "1.234", "digits": "47113"}


def jsonl(bench):
    times = _times(bench, "read_lines", _made(bench, "lines", "lines.jsonl"))
    return [Row("Reading 1M rows of JSON Lines", times["ours"], "`pyarrow.json`", times["plain"], 1.5)]


def prose(bench):
    path, rate = _made(bench, "long_texts", "prose.csv"), (80_000, 100_000)
    window = bench.run("tests.benchmarks.screenshot", path, "--screenshot", bench.folder / "window.png")
    check_rate(window.output, *rate)
    report = bench.run("rightwrong", "report", path, "--to", page := bench.folder / "prose.html")
    check_rate(page.read_text(encoding="utf-8").replace(">", "> "), *rate)
    work, size = "100,000 texts of 5 KB in CSV", [path.stat().st_size]
    return [
        Row(f"{work}, {name}: peak memory", [run.peak_bytes], "the file", size, 1.5, is_memory=True)
        for name, run in (("to a drawn window", window), ("the report", report))
    ]


def search(bench):
    rows, against = [], "Arrow's `match_substring` on each column, as text in memory"
    for name, suffix in (("CSV", ".csv"), ("Parquet", ".parquet")):
        times = _times(bench, "search_columns", _made(bench, "wide", f"wide{suffix}"))
        for kind in _SEARCHES:
            work = f"Searching 100,000 rows of 500 numbers in {name} for {kind}"
            target = 1 if (name, kind) == ("Parquet", "digits") else 0.6
            rows.append(Row(work, times[kind], against, times["plain"], target))
    return rows


def repeats(bench):
    rows = []
    for where, name, target in (("a folder", "pictures", 2), ("Parquet", "pictures.parquet", 1.5)):
        times = _times(bench, "find_copies", _made(bench, "pictures", name))
        work = f"Equal rows among 50,000 pictures in {where}"
        rows.append(Row(work, times["ours"], "reading and hashing each", times["plain"], target))
    return rows


def _made(bench, shape, name):
    bench.run("tests.benchmarks.large.bulky_data", shape, path := bench.folder / name)
    return path


def _times(bench, work, path):
    return json.loads(bench.run(_MODULE, work, path).output)


def read_lines(path):
    from pyarrow import json as arrow_json

    from rightwrong.reading.tables.table_reader import read_table

    return {
        "ours": (lambda: read_table(path).table.num_rows, 1_000_000),
        "plain": (lambda: arrow_json.read_json(path).num_rows, 1_000_000),
    }


def search_columns(path):
    import numpy as np
    import pyarrow as pa
    import pyarrow.compute as pc

    from rightwrong.review.views.search_columns import rows_holding
    from rightwrong.review.views.search_terms import Term
    from rightwrong.support.progress import Progress

    dataset = _opened(path).dataset
    columns = [column.cells for column in dataset.features]

    def plain(texts=("refund",)):
        found = np.zeros((len(texts), len(dataset)), bool)
        for cells in columns:
            written = cells.cast(pa.string())
            found |= [pc.match_substring(written, text, ignore_case=True).to_numpy() for text in texts]
        return found.sum(axis=1).tolist()

    def ours(text):
        return int(rows_holding(dataset, Term(text), None, Progress()).sum())

    counts = plain(list(_SEARCHES.values()))
    works = {kind: (partial(ours, _SEARCHES[kind]), n) for kind, n in zip(_SEARCHES, counts, strict=True)}
    return works | {"plain": (plain, [len(dataset) // 1000])}


def find_copies(path):
    from pyarrow import parquet
    from xxhash import xxh3_64_intdigest

    from rightwrong.analysis.repeats import find_repeats
    from rightwrong.review.views.view import View
    from rightwrong.similarity import memory
    from rightwrong.support.progress import Progress
    from tests.benchmarks.large.bulky_data import COPIES, PICTURES

    snapshot, files = _opened(path).peek(View()), list(path.glob("*/*.png"))

    def ours():
        memory._slots.clear()
        return len(find_repeats(snapshot, Progress()).groups)

    def plain():
        cells = None if files else parquet.read_table(path, columns=["image.bytes"]).column(0)
        contents = map(Path.read_bytes, files) if files else cells.to_pylist()
        return PICTURES - len(set(map(xxh3_64_intdigest, contents)))

    return {"ours": (ours, COPIES), "plain": (plain, COPIES)}


def _opened(path):
    from rightwrong.opening.open_review import open_review
    from rightwrong.opening.options import Options, plan

    return open_review(plan(path, None, Options(no_review=True)))


def _in_turn(works, rounds):
    """Time each work, which comes with the result that it must give."""
    times = defaultdict(list)
    for _ in range(rounds):
        for name, (work, wanted) in works.items():
            start = time.perf_counter()
            result = work()
            times[name].append(time.perf_counter() - start)
            check(result == wanted, f"{name} gave {result}, not {wanted}.")
    return times


if __name__ == "__main__":
    rounds = {read_lines: 9, search_columns: 1, find_copies: 3}
    prepare = {one.__name__: one for one in rounds}[sys.argv[1]]
    print(json.dumps(_in_turn(prepare(Path(sys.argv[2])), rounds[prepare])))
