"""The rows of the table. Each function measures some of them, taking its contenders in turn."""

import csv
import json
import os
import shutil
from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from statistics import median

from tests.benchmarks.processes import check, check_rate

MILLION = 1_000_000


@dataclass(frozen=True)
class Row:
    work: str
    measured: list[float]
    against: str
    baseline: list[float]
    target: float
    is_memory: bool = False

    @property
    def ratio(self):
        return median(self.measured) / median(self.baseline)


def start(bench):
    data = bench.data(MILLION)
    ours, ordinary, bare = _in_turn(
        9,
        partial(_window_on, bench, data),
        partial(_drawn, bench, data.answers["test"], "tests.benchmarks.ordinary_start", *data.files),
        partial(_bare_window, bench, data),
    )
    work, against = "The same by an ordinary start: time", "the bare window"
    return [
        *_time_and_memory("1M rows of CSV, to a drawn window", ours, against, bare, 1.15),
        Row(work, _seconds(ordinary), against, _seconds(bare), 1.15),
    ]


def score(bench):
    data = bench.data(MILLION)
    ours, notebook = _in_turn(
        5,
        partial(_checked, bench, data.answers["test"], "rightwrong", "score", *data.files),
        partial(_checked, bench, data.answers["all"], "tests.benchmarks.notebook", *data.files),
    )
    return [Row("`score` on the same files", _seconds(ours), "the notebook", _seconds(notebook), 0.6)]


def answers(bench):
    path, rows = bench.folder / "answers.csv", 100_000
    rate = int(bench.run("tests.benchmarks.answer_data", path, rows).output), rows
    read, loaded = _in_turn(
        3,
        *(
            partial(_checked, bench, rate, "rightwrong", "score", path, "--prediction", column)
            for column in ("response", "parsed")
        ),
    )
    work = "`score` on 100,000 distinct answers of 500 characters, in 100 classes"
    return [Row(work, _seconds(read), "the same file's column of plain classes", _seconds(loaded), 5)]


def digits(bench):
    ours, bare = _in_turn(
        5,
        partial(
            _drawn,
            bench,
            _digits_rate(bench),
            "tests.benchmarks.screenshot",
            "--example",
            "digits",
            "--screenshot",
        ),
        partial(_bare_window, bench, bench.data(1000)),
    )
    against = "the bare window on 1,000 rows"
    return [Row("The digits example, to a drawn window", _seconds(ours), against, _seconds(bare), 2)]


def key(bench):
    times, work = (
        _in_window(bench, 1, "key", MILLION, 10_000),
        "A decision key at 1M rows, saved and repainted",
    )
    return [
        Row(work, times["large"], "the same at 10,000 rows", times["small"], 1.5),
        Row(work, times["large"], "a bare repaint", times["repaint"], 2),
    ]


def click(bench):
    times = _in_window(bench, 1, "click", MILLION)
    works = {"cell": "A matrix click at 1M rows", "wrong": "The Wrong filter at 1M rows"}
    return [Row(work, times[name], "a bare repaint", times["repaint"], 3) for name, work in works.items()]


def drag(bench):
    times = _in_window(bench, 1, "drag", MILLION, classes=2)
    return [
        Row(
            "A step of dragging the threshold at 1M rows",
            times["step"],
            "a bare repaint",
            times["repaint"],
            2,
        )
    ]


def photos(bench):
    times = json.loads(bench.run("tests.benchmarks.photos", bench.folder / "photos").output)
    work = "Moving to the next 12-megapixel photograph, read ahead"
    return [Row(work, times["move"], "a bare repaint", times["repaint"], 3)]


def bulk(bench):
    times = _in_window(bench, 3, "bulk", MILLION)
    works = {"relabel": "Select all and relabel 1M rows", "undo": "Undo it", "reopen": "Reopen with it"}
    return [Row(work, times[name], "opening the data", times["open"], 2) for name, work in works.items()]


def log(bench):
    data, rows = bench.data(100_000), []
    command = "rightwrong", "score", *data.files
    (folder := bench.folder / "logs").mkdir()  # beside other data, they would be tried as its lost reviews
    for count in (10_000, 50_000):
        path = folder / f"{count}.rightwrong"
        rate = tuple(
            map(int, bench.run("tests.benchmarks.long_log", path, count, *data.files).output.split())
        )
        ours, bare = _in_turn(
            7,
            partial(_checked, bench, rate, *command, "--review", path),
            partial(_checked, bench, data.answers["test"], *command),
        )
        work = f"`score` on 100,000 rows with {count:,} single decisions"
        rows.append(Row(work, _seconds(ours), "the same with none", _seconds(bare), 1.3))
    return rows


def classes(bench):
    shapes = [(MILLION, 10), (50_000, 1000), (200_000, 50_000)]
    usual, *others = _in_turn(3, *(partial(_window_on, bench, bench.data(*shape)) for shape in shapes))
    return [
        row
        for (rows, count), runs in zip(shapes[1:], others, strict=True)
        for row in _time_and_memory(f"{rows:,} rows in {count:,} classes", runs, "1M rows of CSV", usual, 1)
    ]


def sets(bench):
    shapes = {
        "1M rows, each with several of 30 classes": bench.set_data(MILLION, 30),
        "The same, predicted by 30 scores": bench.set_data(MILLION, 30, "scores"),
        "100,000 rows in 1,000 classes, most sets distinct": bench.set_data(100_000, 1000),
    }
    contenders = (partial(_window_on, bench, data) for data in (bench.data(MILLION), *shapes.values()))
    usual, *others = _in_turn(3, *contenders)
    return [
        Row(f"{work}: to a drawn window", _seconds(runs), "1M rows of CSV", _seconds(usual), 2)
        for work, runs in zip(shapes, others, strict=True)
    ]


def toggle(bench):
    rows = []
    for where, shape in (
        ("1M rows and 30 scores", (MILLION, 30, "scores")),
        ("100,000 rows in 1,000 classes", (100_000, 1000)),
    ):
        run = bench.run("tests.benchmarks.journeys", "toggle", bench.set_data(*shape).folder)
        times = json.loads(run.output)
        for name, work in (("toggle", "Toggling a class"), ("confirm", "Confirming a set")):
            rows.append(Row(f"{work}, at {where}", times[name], "a bare repaint", times["repaint"], 2))
    return rows


def stalls(bench):
    return [*_stalls_in_memory(bench), *_stalls_on_disk(bench)]


def _stalls_on_disk(bench):
    times = json.loads(bench.run("tests.benchmarks.on_disk", bench.folder / "on-disk").output)
    work = "The longest stall on 300 MB of pictures on disk: scrolling the"
    return [
        Row(f"{work} {name}", times[name], "a bare repaint", times["repaint"], 10)
        for name in ("table", "gallery")
    ]


def _stalls_in_memory(bench):
    times = _in_window(bench, 3, "stalls", MILLION)
    return [
        Row(f"The longest stall at 1M rows: {name}", times[name], "a bare repaint", times["repaint"], 10)
        for name in ("load", "sort", "search", "slices", "export", "curves")
    ]


def similar(bench):
    size, name = ("banking77", "Banking77") if "BANKING77" in os.environ else (13_083, "13,083 made texts")
    path = _texts(bench, size)
    plain, first, again = _in_turn(
        3,
        partial(_neighbours, bench, "plain", path),
        partial(_neighbours, bench, "first", path),
        partial(_neighbours, bench, "first", path, cached=True),
    )
    against = "the same steps in scikit-learn", _seconds(plain)
    return [
        Row(f"The first neighbours in {name}", _seconds(first), *against, 1.2),
        Row("The same from the cache", _seconds(again), *against, 0.2),
    ]


def texts(bench):
    large, small = (partial(_neighbours, bench, "every", _texts(bench, rows)) for rows in (100_000, 10_000))
    small()
    ours, fewer = _in_turn(3, large, small, warm_up=False)
    work, peaks = "Vectors and all neighbours of 100,000 texts", [run.peak_bytes for run in ours]
    return [
        Row(f"{work}: time", _seconds(ours), "10,000 texts", _seconds(fewer), 12),
        Row(f"{work}: peak memory", peaks, "the limit", [2e9], 1, is_memory=True),
    ]


GROUPS = {
    group.__name__: group
    for group in (
        start,
        score,
        answers,
        digits,
        key,
        click,
        drag,
        photos,
        bulk,
        log,
        classes,
        sets,
        toggle,
        stalls,
        similar,
        texts,
    )
}


def _in_turn(rounds, *contenders, warm_up=True):
    """Each one's runs. The round that warms up writes the bytecode, and is not counted."""
    runs = [[contender() for contender in contenders] for _ in range(rounds + warm_up)]
    return list(zip(*runs[warm_up:], strict=True))


def _in_window(bench, rounds, journey, *sizes, classes=10):
    """Seconds by name. Each round is a new process, so that it pays for all that is done on first use."""

    def run(rows):
        folders = [bench.data(count, classes).folder for count in rows]
        return json.loads(bench.run("tests.benchmarks.journeys", journey, *folders).output)

    run([1000, 10_000][: len(sizes)])  # writes the bytecode
    times = defaultdict(list)
    for _ in range(rounds):
        for name, seconds in run(sizes).items():
            times[name] += seconds
    return times


def _checked(bench, rate, *command):
    run = bench.run(*command)
    check_rate(run.output, *rate)
    return run


def _drawn(bench, rate, *command):
    picture = bench.folder / "window.png"
    picture.unlink(missing_ok=True)
    run = _checked(bench, rate, *command, picture)
    check(picture.read_bytes().startswith(b"\x89PNG"), f"{command} drew no picture.")
    return run


def _window_on(bench, data):
    return _drawn(bench, data.answers["test"], "tests.benchmarks.screenshot", *data.files, "--screenshot")


def _bare_window(bench, data):
    return _drawn(bench, data.answers["all"], "tests.benchmarks.bare_window", *data.files)


def _texts(bench, rows):
    bench.run("tests.benchmarks.neighbours", "make", rows, path := bench.folder / f"texts-{rows}.csv")
    return path


def _neighbours(bench, way, path, cached=False):
    if not cached:
        shutil.rmtree(bench.folder / "home" / "cache", ignore_errors=True)
    run = bench.run("tests.benchmarks.neighbours", way, path)
    check(int(run.output) >= 12, f"Only {run.output} of 20 nearest rows have the row's label.")
    return run


def _digits_rate(bench):
    path = bench.folder / "digits.csv"
    bench.run("rightwrong", "export", "--example", "digits", "--what", "rows", "--to", path)
    with path.open(encoding="utf-8-sig", newline="") as file:
        right = [row["label"] == row["prediction"] for row in csv.DictReader(file)]
    return sum(right), len(right)


def _seconds(runs):
    return [run.seconds for run in runs]


def _time_and_memory(work, runs, against, baseline, target):
    peaks, baseline_peaks = ([run.peak_bytes for run in side] for side in (runs, baseline))
    return [
        Row(f"{work}: time", _seconds(runs), against, _seconds(baseline), target),
        Row(f"{work}: peak memory", peaks, against, baseline_peaks, target, is_memory=True),
    ]
