import numpy as np
import pandas as pd

from rightwrong.dataset.media import Media
from rightwrong.export.reports import html_similar
from rightwrong.export.reports.html_rows import described_rows
from rightwrong.review.views.view import View
from rightwrong.support.progress import Progress
from tests.export.reports.test_html import Page
from tests.similarity.made import opened, sentences, shapes, texts


def test_a_theme_is_shown_with_its_mistakes(tmp_path):
    frame = texts(rows=600, words=2)
    inside = frame.text.str.contains("stolen")
    page = Page(opened(frame.assign(prediction=np.where(inside, "loan", frame.label))), tmp_path / "r.html")
    assert f"0.0% 0 of {inside.sum()} 100.0%" in page.sections["themes"]
    assert page.sections["themes"].count("stolen") == 4


def test_near_copies_stand_side_by_side_as_plain_text(tmp_path):
    made = sentences()
    frame = pd.DataFrame(
        {"text": [f"b {made[0]}", *made[1:], f"<b>{made[0]}"], "label": ["a"] * 60 + ["<i>"]}
    )
    review = opened(frame.assign(prediction="a", split=["train"] * 50 + ["test"] * 11))
    section = Page(review, tmp_path / "r.html").sections["copies"]
    assert "With that row it is 10 of 11 (90.9%), and without that row 10 of 10" in section
    assert "a · row 1 · train <b>" in section
    assert section.endswith("<i> · row 61 · test 1.000")


def test_copied_pictures_are_shown(tmp_path):
    frame = shapes().iloc[[*range(40), 0]]
    page = Page(opened(frame.assign(prediction=frame.label)), tmp_path / "r.html")
    assert [tag for tag, _ in page.tags].count("img") == 2


def test_a_report_on_many_rows_says_that_it_did_not_search(tmp_path, monkeypatch):
    monkeypatch.setattr(html_similar, "MOST_ROWS", 89)
    page = Page(opened(texts().assign(prediction="card")), tmp_path / "r.html")
    assert "copies" not in page.sections
    assert "Above 89 rows, the report does not look for themes" in page.source


def test_a_report_on_long_texts_says_that_it_did_not_search(tmp_path, monkeypatch):
    monkeypatch.setattr(html_similar, "MOST_TEXT_BYTES", 100_000)
    short = texts().assign(prediction="card")
    assert not html_similar.passed_limit(opened(short).dataset)
    page = Page(opened(short.assign(text=(short.text + " ") * 50)), tmp_path / "r.html")
    assert "copies" not in page.sections
    assert "Above 0.1 MB of text, the report does not look for themes" in page.source


def test_a_report_on_many_pictures_in_cells_says_that_it_did_not_search(tmp_path, monkeypatch):
    monkeypatch.setattr(html_similar, "MOST_PICTURE_BYTES", 1000)
    page = Page(opened(shapes().assign(prediction="round")), tmp_path / "r.html")
    assert "copies" not in page.sections
    assert "Above 0.001 MB of pictures, the report does not look for themes" in page.source


def test_pictures_are_read_in_the_order_of_the_file_and_stay_with_their_rows(monkeypatch):
    snapshot, read, source = opened(shapes()).peek(View()), [], Media.source
    alone = [described_rows(snapshot, np.array([row]), Progress())[0].picture for row in (7, 2, 5)]
    monkeypatch.setattr(Media, "source", lambda media, row: read.append(row) or source(media, row))
    assert [row.picture for row in described_rows(snapshot, np.array([7, 2, 5]), Progress())] == alone
    assert read == [2, 5, 7]
