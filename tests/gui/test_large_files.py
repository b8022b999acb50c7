"""The window on a file whose columns stay on disk: it never waits for it, and shows no stale cells."""

import threading
import traceback
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from rightwrong.dataset.media import Media
from rightwrong.dataset.stored.cells import StoredCells
from rightwrong.dataset.stored.file_cells import FileCells
from rightwrong.gui.core.cell_reader import PLACEHOLDER
from rightwrong.gui.core.thumbnails import Thumbnails
from rightwrong.gui.panels.row_fields import NOT_READ_YET
from rightwrong.review.model.task import Task
from rightwrong.similarity import tsne
from tests.gui.person import HANG_MS, agreeing
from tests.similarity.made import shapes, texts

ROWS = 240


def caller():
    """The innermost of the program's lines that is not in the dataset's own package."""
    lines = ((Path(frame.filename), frame.lineno) for frame in reversed(traceback.extract_stack()))
    return next(f"{path.name}:{line}" for path, line in lines if not {"dataset", "tests"} & set(path.parts))


class Disk:
    """Notes each read on the GUI thread and each whole column that is loaded, and can hold reads back."""

    def __init__(self, monkeypatch):
        self.faults, self.open = set(), threading.Event()
        self.open.set()
        for owner, name in ((FileCells, "take"), (FileCells, "batches"), (StoredCells, "load")):
            monkeypatch.setattr(owner, name, self._watched(getattr(owner, name)))
        self.is_watching = False

    def _watched(self, read):
        def watched(cells, *arguments):
            if threading.current_thread() is threading.main_thread():
                self.faults.add(f"{caller()} read on the GUI thread")
            elif read.__name__ == "load" and self.is_watching:
                self.faults.add(f"{caller()} loaded a whole column")
            else:
                self.open.wait(HANG_MS / 1000)
            return read(cells, *arguments)

        return watched


@pytest.fixture
def disk(monkeypatch):
    monkeypatch.setenv("RIGHTWRONG_LARGE_BYTES", "0")
    monkeypatch.setattr(tsne, "ROUNDS", 10)
    watched = Disk(monkeypatch)
    yield watched
    watched.open.set()
    assert not watched.faults, "\n".join(sorted(watched.faults))


def numbered_texts():
    frame = texts(rows=ROWS)
    return frame.assign(text=frame.text + [f" number {row}" for row in range(ROWS)], age=np.arange(ROWS) % 7)


def stored_pictures():
    frame = shapes()
    return frame.assign(image=[{"bytes": own, "path": f"{row}.png"} for row, own in enumerate(frame.image)])


@pytest.fixture
def on_disk(start, disk, tmp_path):
    def on_disk(frame):
        wrong = np.arange(len(frame)) % 4 == 0
        frame = frame.assign(prediction=np.where(wrong, np.roll(frame.label, 1), frame.label))
        frame.to_parquet(tmp_path / "data.parquet", row_group_size=50)
        person = start(tmp_path / "data.parquet")
        disk.is_watching = True
        assert person.workspace.dataset.columns[0].on_disk
        return person

    return on_disk


def press_without_waiting(person, key):
    QTest.keySequence(person.window.windowHandle(), key)
    QApplication.processEvents()


def shown_text(person, place):
    model = person.page.table.model()
    return model.index(place, person._column("text")).data()


@pytest.mark.parametrize("frame", [numbered_texts, stored_pictures], ids=["texts", "pictures"])
def test_no_tab_or_panel_reads_on_the_gui_thread_or_loads_a_column(on_disk, when_asked, frame):
    person = on_disk(frame())
    person.press("End", "Return", "Home", "P", "Ctrl+Z", "S", "Esc")
    person.command("copy")
    person.qtbot.waitUntil(lambda: person.page.neighbours.source is not None)
    if not person.page.neighbours.is_wanted:
        person.page.neighbours.toggle()
    person.wait()
    assert person.page.this_row.others.similar.neighbours
    assert not [own for own in person.page.this_row.others.similar.neighbours if PLACEHOLDER in own.text]
    for title in person.page.tabs.titles():
        person.open_tab(title)
        person.window.grab()
        person.wait()
    person.open_tab("Rows")
    person.click(*person.heading(person.workspace.dataset.columns[0].name))
    person.workspace.focus(search="card")
    person.wait()
    person.command("reload")
    when_asked(agreeing)
    person.command("audit")
    person.press("1")
    assert person.workspace.score.audit.answered == 1


def test_the_labels_are_counted_for_the_digit_keys_in_the_background(on_disk, monkeypatch):
    threads, count = [], Task.count_classes
    monkeypatch.setattr(
        Task, "count_classes", lambda *given: threads.append(threading.current_thread()) or count(*given)
    )
    assert on_disk(numbered_texts()).workspace.class_keys.by_key()
    assert threads
    assert threading.main_thread() not in threads


def test_data_without_predictions_is_searched_for_them_in_the_background(start, disk, tmp_path):
    numbered_texts()[["text", "label", "age"]].to_parquet(tmp_path / "data.parquet", row_group_size=50)
    assert not start(tmp_path / "data.parquet").workspace.dataset.models


def test_the_where_dialog_reads_in_the_background(on_disk, when_asked):
    person = on_disk(numbered_texts())

    def ask_for_over_five(dialog):
        dialog.test.setCurrentText("is above")
        dialog.column.setCurrentText("age")
        dialog.value.setEditText("5")
        person.qtbot.waitUntil(lambda: dialog.value.count() == 7)
        dialog.accept()

    when_asked(ask_for_over_five)
    person.page.ask_condition()
    person.wait()
    assert person.workspace.rows.tolist() == list(range(6, ROWS, 7))


def test_a_row_that_is_not_read_shows_a_placeholder_and_takes_no_decision(on_disk, disk):
    person = on_disk(numbered_texts())
    disk.open.clear()
    press_without_waiting(person, "End")
    press_without_waiting(person, "Return")
    assert shown_text(person, ROWS - 1) == PLACEHOLDER
    assert person.page.this_row.fields.toPlainText() == NOT_READ_YET
    person.page.tagging.keys.use("blurry")
    person.page.tagging.give_tag(next(iter(person.page.tagging.keys.by_key())))
    assert not person.workspace.review.history
    disk.open.set()
    person.wait()
    person.window.grab()
    person.wait()
    assert shown_text(person, ROWS - 1).endswith(f"number {ROWS - 1}")
    assert f"number {ROWS - 1}" in person.page.this_row.fields.toPlainText()
    person.press("Return")
    assert person.workspace.review.history[-1].rows.tolist() == [ROWS - 1]


@pytest.mark.parametrize("view", ["Gallery", "Check"])
def test_a_picture_that_is_not_read_takes_no_decision(on_disk, disk, view):
    person = on_disk(shapes(ROWS))
    person.open_tab(view).setFocus()
    disk.open.clear()
    press_without_waiting(person, "End")
    press_without_waiting(person, "Return")
    assert not person.workspace.review.history
    disk.open.set()
    person.wait()
    person.press("Return")
    assert len(person.workspace.review.history) == 1


def test_the_next_listed_rows_are_read_ahead(on_disk, disk):
    person = on_disk(numbered_texts())
    person.press("End")
    person.workspace.focus(search="card")
    person.open_tab("Check").setFocus()
    person.page.cursor_.go_to(50)
    person.wait()
    disk.open.clear()
    for row in person.workspace.rows[51:55]:
        press_without_waiting(person, "Right")
        assert f"number {row}" in person.page.checking.fields.toPlainText()
    disk.open.set()


def test_scattered_thumbnails_are_read_in_one_pass_over_the_file(on_disk, disk, monkeypatch):
    person, read = on_disk(shapes(ROWS)), []
    source = Media.source
    monkeypatch.setattr(Media, "source", lambda media, row: read.append(row) or source(media, row))
    thumbnails, rows = Thumbnails(person.workspace.dataset.media, person.window), [150, 30, 200, 90, 170, 60]
    disk.open.clear()
    thumbnails.get(100)
    person.qtbot.waitUntil(lambda: read == [100])
    thumbnails.read_ahead([160, 40, 120])
    for row in rows:
        thumbnails.get(row)
    disk.open.set()
    person.qtbot.waitUntil(lambda: not thumbnails.is_busy)
    assert read == [100, 150, 170, 200, 30, 60, 90, 120, 160, 40]


def test_a_changed_file_is_announced_once_and_its_new_cells_never_show(on_disk, tmp_path):
    person, path = on_disk(numbered_texts()), tmp_path / "data.parquet"
    person.press("Return")
    changed = pd.read_parquet(path)
    changed.loc[ROWS - 1, "text"] = "a rewritten text of several words"
    changed.to_parquet(path)
    said = []
    person.workspace.status_message.connect(said.append)
    person.press("End", "Return")
    assert said[-1].startswith("Nothing was decided. data.parquet has changed since it was opened.")
    person.click(*person.heading("text"))
    person.open_tab("Slices")
    assert "data.parquet changed on disk, so no more" in person.page.watch.label.text()
    assert shown_text(person, ROWS - 1) == PLACEHOLDER
    assert person.page.this_row.fields.toPlainText().startswith("data.parquet has changed since")
    assert len(person.workspace.review.history) == 1
    person.click(person.page.watch.link)
    assert person.workspace.review.decisions.status[0]
    person.open_tab("Rows").setFocus()
    person.press("End")
    person.window.grab()
    person.wait()
    assert shown_text(person, ROWS - 1) == "a rewritten text of several words"
    assert person.page.watch.isHidden()


@pytest.mark.parametrize("view", ["Rows", "Check"])
def test_a_row_that_cannot_be_read_says_why_until_its_file_is_back(on_disk, tmp_path, view):
    person, path = on_disk(numbered_texts()), tmp_path / "data.parquet"
    person.open_tab(view).setFocus()
    fields = (person.page.checking if view == "Check" else person.page.this_row).fields
    path.rename(tmp_path / "away")
    for key in ("End", "Up" if view == "Rows" else "Left"):
        person.press(key)
        assert fields.toPlainText().startswith("data.parquet has been moved or deleted since it was opened.")
    (tmp_path / "away").rename(path)
    person.page.watch.check_files()
    person.wait()
    assert f"number {ROWS - 2}" in fields.toPlainText()


def test_a_file_that_comes_back_is_read_again(on_disk, tmp_path):
    person, path = on_disk(shapes(ROWS)), tmp_path / "data.parquet"
    path.rename(tmp_path / "away")
    person.press("End")
    person.page.watch.check_files()
    assert "has left its folder" in person.page.watch.label.text()
    assert person.page.this_row.picture.picture.brief == "not read"
    (tmp_path / "away").rename(path)
    person.page.watch.check_files()
    person.wait()
    assert person.page.this_row.picture.picture.image is not None
    assert person.page.watch.isHidden()


def test_a_paint_that_asks_for_cells_does_not_paint_the_progress_bar_within_it(on_disk):
    """Qt's bar repaints at once when its value is set, which within another paint ends the process."""
    person, release = on_disk(numbered_texts()), threading.Event()
    runner, table = person.workspace.runner, person.page.table
    runner.start("Learning", lambda _: release.wait(HANG_MS / 1000), lambda _: None)
    person.qtbot.waitUntil(person.window.statusBar().busy.isVisible)
    runner.jobs["Learning"].progress.report("Learning", 0.5)
    table.scrollToBottom()
    table.viewport().repaint()
    assert person.workspace.cells.is_busy
    release.set()
    person.wait()
