"""The grade, the verdict and the names of figures on multi-label data."""

import pandas as pd
import pytest
from sklearn.metrics import f1_score
from sklearn.preprocessing import MultiLabelBinarizer

import rightwrong
from rightwrong.cli.main import main
from rightwrong.presentation.labelling.multi_label import SetLabelling
from rightwrong.review.views.view import NONE, Focus
from tests.review.tables import opened
from tests.set_tables import letter_sets


def f1(labels, predictions, average="micro"):
    binarizer = MultiLabelBinarizer().fit([*labels, *predictions])
    return f1_score(binarizer.transform(labels), binarizer.transform(predictions), average=average)


def printed(tmp_path, capsys, *flags, **columns):
    pd.DataFrame(columns).to_json(tmp_path / "sets.jsonl", orient="records", lines=True)
    assert main(["score", str(tmp_path / "sets.jsonl"), *flags]) == 0
    return " ".join(capsys.readouterr().out.split())


def test_sets_are_graded_by_micro_f1(tmp_path, capsys):
    labels, predictions = [list("abcd"), list("bcdef")] * 5, [list("abc"), list("bcde")] * 5
    score = rightwrong.load(labels, predictions).score()
    assert (score.accuracy, score.to_dict()["grade"]) == (0, "good")
    assert "Grade good by micro F1 95%" in printed(tmp_path, capsys, label=labels, prediction=predictions)


def test_the_terminal_says_when_labels_are_taken_as_sets(tmp_path, capsys):
    said = 'Label "label" Task multi-label, so each row has a set of classes'
    assert said in printed(tmp_path, capsys, label=['["a","b"]', '["a"]'], prediction=['["a"]', '["a"]'])
    assert "multi-label" not in printed(tmp_path, capsys, label=["a", "b"], prediction=["a", "a"])


def test_any_label_is_graded_by_accuracy():
    review = rightwrong.load([list("abcd"), list("bcdef")] * 5, ["a", "e"] * 5, any_label=True)
    assert review.score().to_dict()["grade"] == "excellent"


def test_a_loss_to_the_prior_on_exact_match_is_set_beside_micro_f1():
    labels = [["a"]] * 4 + [["b", "c"], ["b", "d"], ["c", "d"]]
    predictions = [["a", "b"]] * 4 + labels[4:]
    ours, theirs = f1(labels, predictions), f1(labels, [["a"]] * 7)
    assert rightwrong.load(labels, predictions).score().to_dict()["verdict"] == (
        'By exact match, the model does worse than always answering "a": 42.9% against 57.1%. '
        f"By micro F1 it is ahead: {ours:.3f} against {theirs:.3f}."
    )


def test_a_prior_that_answers_nothing_has_no_micro_f1():
    labels, predictions = [[], [], [], ["a", "b"]], [[], [], ["a"], ["a"]]
    verdict = rightwrong.load(labels, predictions).score().to_dict()["verdict"]
    assert verdict.endswith("By micro F1 it is ahead: 0.500 against 0.000.")


def test_models_are_listed_with_their_f1_in_scope(tmp_path, capsys):
    labels = [["a", "b"], ["b", "c"], ["a"], ["c"], ["a", "c"]]
    models = {
        "pred_shy": [[], [], ["a"], ["c"], []],
        "pred_bold": [["a"], list("abc"), ["a"], ["b", "c"], []],
    }
    flags = "--prediction", "pred_shy", "--prediction", "pred_bold"
    text = printed(tmp_path, capsys, *flags, label=labels, split=["test"] * 4 + ["train"], **models)
    shy, bold = (
        f"{f1(labels[:4], own[:4]):.3f} {f1(labels[:4], own[:4], 'macro'):.3f}" for own in models.values()
    )
    assert "Model Exact match Right Fixed Broken McNemar Micro F1 Macro F1" in text
    assert f"2 of 4 – – – {shy}" in text
    assert f"1 of 4 0 1 p = 1.000 {bold}" in text


@pytest.mark.parametrize(("label", "withheld"), [(["a", "c"], True), (["a", "b", "c", "e"], False)])
def test_sets_moved_in_bulk_towards_the_prediction_get_no_grade(label, withheld):
    review = rightwrong.load([["a", "b", "c"]] * 12 + [["e"]], [["a", "d"]] * 12 + [["e"]])
    review.relabel(list(range(12)), label)
    score = review.score().to_dict()
    assert (score["correct"], score["grade"] is None) == (1, withheld)
    assert ("12 labels were moved in bulk" in str(score["warnings"])) == withheld


@pytest.mark.parametrize(
    ("label", "prediction", "title"),
    [
        ("a", "c", "a missed, c extra"),
        ("a", NONE, "a missed, nothing extra"),
        ("a", "a", "a hit"),
        (NONE, None, "only extras"),
        ("a", None, "label a"),
        (None, None, ""),
    ],
)
def test_a_cell_in_focus_is_named_by_its_misses_and_extras(label, prediction, title):
    classes = opened(letter_sets()).classes
    assert SetLabelling().cell_title(Focus(label=label, prediction=prediction), classes) == title
