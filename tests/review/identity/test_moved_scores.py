"""Any of a row's scores shows that rows moved, and keys that were made from fewer still hold."""

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import rightwrong
from rightwrong.review.identity import evidence, hashed_file
from rightwrong.review.identity.scanning.score_hashes import hash_score_lists

CLASSES, DECIDED = 70, 9
LABELS = np.arange(CLASSES).repeat(4)
IN_PLACE = np.arange(len(LABELS))
SWAPPED = np.r_[:DECIDED, DECIDED + 1, DECIDED, DECIDED + 2 : len(LABELS)]
SCORES = np.zeros((len(LABELS), CLASSES))  # as a forest's are: 0 for most classes, the first included
SCORES[IN_PLACE, LABELS] = np.linspace(0.6, 0.9, len(LABELS))
SCORES[IN_PLACE, (LABELS + 1) % CLASSES] = 1 - SCORES[IN_PLACE, LABELS]


def as_arrays(folder, rows):
    np.save(folder / "labels.npy", LABELS[rows])
    np.save(folder / "scores.npy", SCORES[rows])
    return folder / "labels.npy", folder / "scores.npy"


def after_classes(folder, rows):
    labels, scores = as_arrays(folder, rows)
    np.save(folder / "classes.npy", LABELS[rows])
    return labels, [folder / "classes.npy", scores]


def as_columns(folder, rows):
    scores = {f"prob_{n}": SCORES[rows, n] for n in range(CLASSES)}
    pq.write_table(pa.table({"label": LABELS[rows], **scores}), folder / "data.parquet")
    return [folder / "data.parquet"]


def as_lists(folder, rows):
    pq.write_table(pa.table({"label": LABELS[rows], "scores": list(SCORES[rows])}), folder / "data.parquet")
    return [folder / "data.parquet"]


def decide(files):
    with rightwrong.load(*files) as review:
        review.exclude([DECIDED])


def outcome(files):
    with rightwrong.load(*files) as review:
        codes = [own.code for own in review.score().warnings if "decisions" in own.code]
        return np.flatnonzero(review.rows()["status"] == "excluded").tolist(), codes


@pytest.mark.parametrize("save", [as_arrays, after_classes, as_columns])
def test_a_move_that_only_a_late_score_shows_sets_a_decision_aside(save, tmp_path):
    decide(save(tmp_path, IN_PLACE))
    assert outcome(save(tmp_path, SWAPPED)) == ([], ["stale-decisions"])
    assert outcome(save(tmp_path, np.append(IN_PLACE, [0]))) == ([DECIDED], [])


@pytest.mark.parametrize("save", [as_arrays, as_lists])
def test_keys_without_the_bits_of_scores_still_hold(save, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(hashed_file, "long_score_columns", lambda dataset: set())
        for module in (hashed_file, evidence):
            patch.setattr(module, "telling_scores", lambda dataset: None)
        decide(save(tmp_path, IN_PLACE))
    assert outcome(save(tmp_path, IN_PLACE)) == ([DECIDED], [])
    if save is as_lists:
        assert outcome(save(tmp_path, SWAPPED)) == ([DECIDED + 1], [])


def test_a_list_has_one_hash_whatever_is_beside_it():
    lists = pa.array([[0.25, 0.75], None, [1.0], [], [0.75, 0.25]])
    alone = [int(hash_score_lists(lists[n : n + 1])[0]) for n in range(len(lists))]
    assert hash_score_lists(lists).tolist() == alone
    assert alone == [12315836965468863116, 0, 16781096615804132300, 0, 5372246577136881869]
