"""Write multi-label data as `data` does. Takes FOLDER ROWS CLASSES, and "sets" or "scores" for the model."""

import json
import sys
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tests.benchmarks.data import numbered, save

_MOST_A_ROW, _SLIP = 5, 0.1
_NONE = -1


def write(folder, rows, classes, form):
    """Every row has 1 to 5 classes. The model swaps one class in ten for another."""
    chance = np.random.default_rng(6)
    labels = chance.integers(classes, size=(rows, _MOST_A_ROW))
    labels[np.arange(_MOST_A_ROW) > chance.integers(_MOST_A_ROW, size=(rows, 1))] = _NONE
    slips = (chance.random(labels.shape) < _SLIP) & (labels != _NONE)
    guesses = _as_sets(np.where(slips, chance.integers(classes, size=labels.shape), labels))
    labels, is_test = _as_sets(labels), chance.random(rows) < 0.2
    data = {"id": numbered("row-", np.arange(rows)), "split": pc.if_else(is_test, "test", "train")}
    data |= {
        "labels": _joined(labels),
        **{f"x{own}": chance.standard_normal(rows).round(4) for own in range(5)},
    }
    data["text"] = numbered("some short text about thing ", chance.integers(1_000_000, size=rows))
    predictions = _scores(chance, guesses, classes) if form == "scores" else {"prediction": _joined(guesses)}
    save(pa.table(data), folder / "data.csv")
    save(
        pa.table({"id": data["id"], **predictions}).take(chance.permutation(rows)), folder / "predictions.csv"
    )
    right = (labels == guesses).all(axis=1)
    answers = {
        "all": [int(right.sum()), rows],
        "test": [int(right[is_test].sum()), int(is_test.sum())],
        "first_rows": [
            [[f"class_{own}" for own in side if own != _NONE] for side in pair]
            for pair in zip(labels[:100].tolist(), guesses[:100].tolist(), strict=True)
        ],
    }
    (folder / "answers.json").write_text(json.dumps(answers))


def _as_sets(classes):
    classes = np.sort(classes)
    classes[:, 1:][classes[:, 1:] == classes[:, :-1]] = _NONE
    return np.sort(classes)


def _joined(sets):
    starts = np.append([0], (sets != _NONE).sum(axis=1).cumsum()).astype(np.int32)
    return pc.binary_join(pa.ListArray.from_arrays(starts, numbered("class_", sets[sets != _NONE])), "|")


def _scores(chance, guesses, classes):
    return {
        f"p_class_{own}": (0.49 * chance.random(len(guesses)) + 0.51 * (guesses == own).any(axis=1)).round(4)
        for own in range(classes)
    }


if __name__ == "__main__":
    write(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]), sys.argv[4])
