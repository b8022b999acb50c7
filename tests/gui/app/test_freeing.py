"""What a window has read is freed once it is no longer shown."""

import gc
import threading
import weakref

import pytest

from rightwrong.errors import InputError
from rightwrong.gui.app import launch
from rightwrong.gui.controllers.opening.attempt import OpenAttempt
from rightwrong.gui.core.background_jobs import JobRunner
from rightwrong.opening.options import Options, plan
from tests.gui.person import HANG_MS, Person


@pytest.fixture
def no_collector():
    """An idle program allocates nothing, so its collector never runs by itself."""
    gc.disable()
    yield
    gc.enable()


@pytest.mark.parametrize("opens_another", [False, True])
def test_a_closed_review_is_freed(start, pets_file, messages_file, no_collector, opens_another):
    person = start(pets_file)
    dataset = weakref.ref(person.workspace.dataset)
    if opens_another:
        person.window.files.open_paths([messages_file])
    else:
        person.window.go_home()
    person.qtbot.waitUntil(lambda: dataset() is None)


def test_a_first_reading_that_fails_is_freed_though_the_heap_was_frozen(qtbot, monkeypatch, pets_file):
    tables, is_frozen, build = [], threading.Event(), launch._main_window

    def failing(*_):
        assert is_frozen.wait(HANG_MS / 1000)
        tables.append(weakref.ref(_table := {"cells"}))
        raise InputError("Row 9 is cut short.")

    def building(remembers):
        gc.freeze()  # as importing the window does
        is_frozen.set()
        return build(remembers)

    monkeypatch.setattr(OpenAttempt, "read", failing)
    monkeypatch.setattr(launch, "_main_window", building)
    qtbot.addWidget(window := launch._opening_window(plan(pets_file, None, Options()), None))
    (person := Person(qtbot, window)).wait()
    assert "cut short" in person.dismiss()
    gc.collect()
    assert tables[0]() is None


def test_what_a_cancelled_job_had_read_is_freed(qtbot, no_collector):
    tables, is_cancelled = [], threading.Event()

    def reading(progress):
        tables.append(weakref.ref(_table := {"cells"}))
        assert is_cancelled.wait(HANG_MS / 1000)
        progress.report("Reading")

    (runner := JobRunner()).start("Opening", reading, print)
    runner.cancel()
    is_cancelled.set()
    runner.close()
    assert tables[0]() is None
