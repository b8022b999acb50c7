"""Faults with the window open. None may lose a confirmed decision, leave half a file or show a traceback."""

import tempfile
import threading
from pathlib import Path

import pytest
from PySide6.QtWidgets import QApplication, QMessageBox

import rightwrong
from rightwrong.gui.controllers.opening import attempt, loader
from rightwrong.review.review import Review
from tests.disks import posix, read_only, room_for
from tests.gui.person import agreeing, cancelling, choosing, typing
from tests.review.tables import decided, opened, pets, saved

TAKEN = {0: ("relabelled", "dog")}


@pytest.fixture
def person(start, pets_file):
    person = start(pets_file)
    person.press("P")
    return person


@pytest.fixture
def notified(person):
    """With the window's own handler of errors in place of the test runner's."""
    person.window.notifier.install()
    yield person
    person.window.notifier.remove()


@pytest.fixture
def slow_load(monkeypatch):
    """The next load runs until it is cancelled."""

    def load(opening, progress, *rest):
        while not progress.cancelled:
            threading.Event().wait(0.005)

    monkeypatch.setattr(attempt, "open_review", load)


def test_bad_input_is_a_sentence_and_the_open_review_stays(person, write, when_asked):
    person.drop(write("empty.csv", ""))
    assert "empty.csv" in person.dismiss()
    said = []
    when_asked(lambda dialog: (said.append(dialog.question_banner.sentence.text()), dialog.reject()))
    person.drop(write("bad.csv", "label,prediction\na,a\nb,b\na,b,c\n"))
    assert said[0].startswith("bad.csv, line 4")
    person.press("X")
    assert "8 of 11 right" in person.reads("accuracy")


def test_bad_input_at_the_start_leaves_the_welcome_page(start, tmp_path):
    person = start(tmp_path / "missing.csv")
    assert "missing.csv" in person.dismiss()
    assert person.window.pages.is_home


@pytest.mark.parametrize("content", [b"not a database" * 99, b"SQLite format 3\0"])
def test_a_damaged_review_is_refused_and_left_alone(start, pets_file, content):
    (path := pets_file.with_name("pets.csv.rightwrong")).write_bytes(content)
    assert "pets.csv.rightwrong" in start(pets_file).dismiss()
    assert path.read_bytes() == content


@posix
def test_a_full_disk_leaves_the_decision_unapplied_and_says_so(person, pets_file, when_asked):
    said = []
    when_asked(lambda box: (said.append(box.text()), box.reject()))
    with room_for(0):
        person.press("X")
    assert said[0].startswith("The change was not applied")
    assert (decided(person.workspace.review), person.page.cursor_.row) == (TAKEN, 1)
    person.press("X")
    assert list(decided(opened(pets_file))) == [0, 1]


@posix
def test_a_full_disk_leaves_no_half_export(notified, when_asked, tmp_path):
    before = set(tmp_path.iterdir())
    when_asked(agreeing)
    with room_for(20):
        notified.press("Ctrl+E")
    assert "Make room on the disk" in notified.dismiss()
    assert set(tmp_path.iterdir()) == before


@posix
def test_a_read_only_folder_asks_for_another_place_and_finds_it_again(start, when_asked, monkeypatch):
    # Not under tmp_path, which an ordinary user may not enter if the tests run as root.
    with tempfile.TemporaryDirectory() as name:
        (locked := Path(name, "locked")).mkdir()
        Path(name).chmod(0o777)
        data, elsewhere = saved(pets(), locked / "pets.csv"), Path(name, "mine.rightwrong")
        person = start(data)
        person.workspace.review.keys.prepare(loader.Progress())
        monkeypatch.setattr("rightwrong.gui.widgets.prompts.ask_save_path", lambda *_: elsewhere)
        with read_only(locked):
            when_asked(cancelling)
            person.press("P")
            assert not decided(person.workspace.review)
            when_asked(agreeing)
            person.press("P")
        person.press("Ctrl+Q")
        assert [path.name for path in locked.iterdir()] == ["pets.csv"]
        again = start(data)
        assert decided(again.workspace.review) == TAKEN
        again.press("Ctrl+Q")


def test_a_second_window_is_read_only_and_says_why(start, person, pets_file):
    second = start(pets_file)
    assert second.window.status.saved.text() == "Read-only"
    assert "another window" in second.page.watch.label.text()
    second.press("X")
    assert "nother" in second.dismiss()
    assert decided(second.workspace.review) == TAKEN
    person.wait()
    person.press("Return", "Ctrl+Q")
    second.wait()
    second.press("F5", "End", "X")
    assert list(decided(opened(pets_file))) == [0, 1, 11]


def test_changed_data_offers_a_reload_and_the_decisions_stay(person, pets_file, qtbot):
    saved(pets(15)[::-1], pets_file)
    qtbot.waitUntil(person.page.watch.isVisible)
    assert "changed on disk" in person.page.watch.label.text()
    person.wait()
    person.click(person.page.watch.link)
    assert decided(person.workspace.review) == {14: TAKEN[0]}
    assert not person.page.watch.isVisible()
    person.press("Ctrl+Z")
    assert not decided(opened(pets_file))


def test_an_edited_row_sets_its_decision_aside(person, pets_file):
    saved(pets().assign(label=["owl", *pets().label[1:]]), pets_file)
    person.press("F5")
    assert not decided(person.workspace.review)
    assert "set aside" in person.reads("accuracy")


def test_deleted_data_can_still_be_reviewed_and_exported(person, pets_file, when_asked):
    pets_file.unlink()
    person.press("F5")
    assert "pets.csv" in person.dismiss()
    person.press("X", "Ctrl+Z")
    when_asked(agreeing)
    person.press("Ctrl+E")
    assert rightwrong.load(pets_file.with_name("pets-corrected.csv")).score().correct == 9


def test_a_slow_load_shows_progress_and_can_be_cancelled(person, slow_load, qtbot):
    person.window.files.open_example("spam")
    qtbot.waitUntil(person.window.status.cancel.isVisible)
    person.press("Esc")
    assert not person.window.status.cancel.isVisible()
    assert "9 of 12 right" in person.reads("accuracy")


def test_a_reload_waits_for_the_note_that_is_being_written(person, when_asked, qtbot, pets_file):
    def write_slowly(dialog):
        qtbot.waitUntil(lambda: "Opening" not in [thread.name for thread in threading.enumerate()])
        QApplication.processEvents()  # the thread posted its result before it ended
        typing("kept")(dialog)

    when_asked(write_slowly)
    person.window.files.reload()
    person.command("note")
    assert person.workspace.review.decisions.notes == opened(pets_file).decisions.notes == {1: "kept"}


def test_closing_the_review_calls_off_its_reload(person):
    person.window.files.reload()
    person.command("close")
    assert person.window.pages.is_home


def test_closing_during_a_load_leaves_no_thread(person, slow_load, pets_file):
    person.window.files.open_example("spam")
    person.window.close()
    assert "Opening" not in [thread.name for thread in threading.enumerate()]
    assert decided(opened(pets_file)) == TAKEN


def test_decisions_in_no_file_are_not_dropped_without_a_question(start, pets_file, when_asked):
    person = start(pets_file, no_review=True)
    person.press("P")
    assert person.window.status.saved.text() == "Not saved to a file"
    when_asked(cancelling)
    person.press("Ctrl+Q")
    assert decided(person.workspace.review) == TAKEN
    when_asked(agreeing)
    person.press("Ctrl+Q")
    assert not person.window.isVisible()


def test_an_unforeseen_error_is_one_dialog_and_a_log_entry(notified, monkeypatch, home, pets_file):
    with monkeypatch.context() as patch:
        patch.setattr(Review, "exclude", lambda *_: 1 / 0)
        for _ in range(2):
            notified.window.commands["exclude"].trigger()
    assert "Traceback" in notified.window.findChild(QMessageBox).detailedText()
    message = notified.dismiss()
    assert "ZeroDivisionError" in message
    assert "Traceback" not in message
    assert "ZeroDivisionError" in (home / "errors.log").read_text()
    notified.press("X")
    assert list(decided(opened(pets_file))) == [0, 1]


def test_running_out_of_memory_is_a_message(notified, monkeypatch):
    def exhaust(*_):
        raise MemoryError

    monkeypatch.setattr(attempt, "open_review", exhaust)
    notified.press("F5")
    assert "memory" in notified.dismiss()
    assert decided(notified.workspace.review) == TAKEN


def test_a_remembered_classifier_runs_only_when_confirmed(start, when_asked, write, pets_file):
    code = write("rule.py", "open(__file__ + '.ran', 'w').close()\ndef rule(size):\n    return 'cat'\n")
    start(pets_file, classifier=f"{code}:rule").press("Ctrl+Q")
    (trace := code.with_name("rule.py.ran")).unlink()
    person = start()
    for refusal in (cancelling, agreeing):  # Enter alone must not run code
        when_asked(refusal)
        person.click(person.window.pages.welcome.recent[0])
        assert not trace.exists()
    when_asked(choosing("Run"))
    person.click(person.window.pages.welcome.recent[0])
    assert trace.exists()
