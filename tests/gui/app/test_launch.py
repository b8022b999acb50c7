"""Starting the window from the command line and from Python."""

import os
import signal
import subprocess
import sys
import threading

import pytest
from PIL import Image
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QDockWidget, QTableView

import rightwrong
from rightwrong.cli.main import main
from rightwrong.gui.app import launch
from rightwrong.gui.controllers.opening.attempt import OpenAttempt
from tests.gui.controllers.test_open_files import pressing
from tests.gui.person import HANG_MS, Person
from tests.review.tables import pets, saved

linux = pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")


def run(*arguments, **variables):
    unset = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in unset} | variables
    command = [sys.executable, "-m", "rightwrong", *map(str, arguments)]
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=600)


@pytest.mark.parametrize("arguments", [(), ("--example", "digits")])
def test_a_screenshot_needs_no_display(tmp_path, arguments):
    done = run(*arguments, "--screenshot", tmp_path / "out.png")
    assert (done.returncode, done.stderr) == (0, "")
    with Image.open(tmp_path / "out.png") as picture:
        assert picture.size == (1366, 768)
        assert len(picture.getcolors(1 << 24)) > 100


@pytest.fixture
def launched(qtbot, monkeypatch):
    """Run the command up to its event loop, and give the test its window."""
    monkeypatch.setattr(QApplication, "exec", lambda _: 0)
    monkeypatch.setattr(launch.signal, "signal", lambda *_: None)
    monkeypatch.setattr(launch, "_shown", windows := set())

    def launched(*arguments):
        assert main(list(map(str, arguments))) == 0
        qtbot.addWidget(window := windows.pop())
        return Person(qtbot, window)

    return launched


@pytest.mark.parametrize("is_screenshot", [False, True])
def test_reading_begins_after_qt_has_loaded_and_before_the_window_is_built(
    launched, monkeypatch, pets_file, is_screenshot
):
    """PySide6 aborts the process if another thread imports a module while it loads."""
    events, has_begun = [], threading.Event()
    application, read, build = launch.application, OpenAttempt.read, launch._main_window

    def reading(*arguments):
        events.append("reading")
        has_begun.set()
        return read(*arguments)

    def building(remembers):
        has_begun.wait(HANG_MS / 1000)
        events.append("window")
        return build(remembers)

    monkeypatch.setattr(launch, "application", lambda: events.append("Qt") or application())
    monkeypatch.setattr(OpenAttempt, "read", reading)
    monkeypatch.setattr(launch, "_main_window", building)
    if is_screenshot:
        assert main([str(pets_file), "--screenshot", str(pets_file.with_suffix(".png"))]) == 0
    else:
        (person := launched(pets_file)).wait()
        assert "8 of 12 right" in person.reads("accuracy")
    assert events == ["Qt", "reading", "window"]


def test_ctrl_c_ends_the_process_from_before_qt_loads(launched, monkeypatch):
    events, application = [], launch.application
    monkeypatch.setattr(launch.signal, "signal", lambda *handling: events.append(handling))
    monkeypatch.setattr(launch, "application", lambda: events.append("Qt") or application())
    launched()
    assert events == [(signal.SIGINT, signal.SIG_DFL), "Qt"]


def test_reading_that_began_before_the_window_shows_its_progress_and_can_be_cancelled(
    launched, monkeypatch, pets_file
):
    is_reading, has_stopped = threading.Event(), threading.Event()

    def endless(_, progress):
        try:
            while not has_stopped.wait(0.001):
                progress.report("Reading pets.csv", 0.5)
                is_reading.set()
        finally:
            has_stopped.set()

    monkeypatch.setattr(OpenAttempt, "read", endless)
    person = launched(pets_file)
    try:
        assert is_reading.wait(HANG_MS / 1000)
        assert [job.progress.text for job in person.window.runner.shown_jobs()] == ["Reading pets.csv"]
        person.window.runner.cancel()
        assert has_stopped.wait(HANG_MS / 1000)
    finally:
        has_stopped.set()
    person.wait()
    assert person.window.pages.is_home


def test_a_fault_met_before_the_window_is_built_is_shown_in_it(launched, tmp_path):
    (person := launched(tmp_path / "missing.csv")).wait()
    assert "There is no file" in person.dismiss()


@pytest.mark.parametrize(("answer", "runs"), [("Run it", True), ("Open without it", False)])
def test_a_stored_classifier_waits_for_consent(launched, write, when_asked, tmp_path, answer, runs):
    data, ran = write("data.csv", "label,size\na,1\nb,2\n"), tmp_path / "ran"
    code = f"open({str(ran)!r}, 'w').close()\ndef guess(row):\n    return 'a'\n"
    with rightwrong.load(data, classifier=f"{write('rule.py', code)}:guess") as review:
        review.keep([0])
    ran.unlink()
    when_asked(pressing(answer))
    (person := launched(data)).wait()
    assert (ran.exists(), bool(person.workspace.dataset.models)) == (runs, runs)


def test_a_screenshot_of_bad_input_is_a_sentence(tmp_path):
    done = run(tmp_path / "missing.csv", "--screenshot", tmp_path / "out.png")
    assert (done.returncode, list(tmp_path.iterdir())) == (2, [])
    assert "missing.csv" in done.stderr


@linux
@pytest.mark.parametrize(
    ("variables", "words"), [({}, "no display"), ({"QT_QPA_PLATFORM": "no-such-plugin"}, "cannot open")]
)
def test_with_no_way_to_a_window_it_says_what_to_do(variables, words):
    done = run("--example", "spam", **variables)
    assert done.returncode == 2
    assert words in done.stderr
    assert "rightwrong score" in done.stderr


def test_missing_qt_libraries_are_explained(write, tmp_path):
    write("PySide6/__init__.py", "raise ImportError('libEGL.so.1: cannot open shared object file')")
    done = run("--example", "spam", PYTHONPATH=str(tmp_path))
    assert done.returncode == 2
    assert "libEGL.so.1" in done.stderr
    assert "Traceback" not in done.stderr


def test_show_blocks_until_closed_and_the_caller_has_the_corrections(qtbot):
    review = rightwrong.load(["a", "b", "b"], ["a", "a", "b"])

    def correct():
        (window,) = [each for each in QApplication.topLevelWidgets() if each.isVisible()]
        try:
            (person := Person(qtbot, window)).wait()
            person.press("Down", "P")
        finally:
            window.close()

    QTimer.singleShot(0, correct)
    rightwrong.show(review).deleteLater()
    assert review.rows().label.tolist() == ["a", "a", "b"]


def test_the_window_and_the_caller_share_one_review_through_a_reload(qtbot, pets_file):
    with rightwrong.load(pets_file) as review:
        qtbot.addWidget(window := rightwrong.show(review, block=False))
        (person := Person(qtbot, window)).wait()
        review.exclude([0])
        assert "8 of 11 right" in window.findChild(QDockWidget, "accuracy").accessibleDescription()
        saved(pets(15), pets_file)
        person.press("F5", "End", "X")
        assert window.findChild(QTableView, "rows").model().rowCount() == 15
        window.close()
        review.exclude([1])
        assert review.score().excluded == 3
