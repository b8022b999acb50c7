import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import rightwrong
from rightwrong.errors import SaveError
from rightwrong.opening import orphans
from rightwrong.review.identity.hashed_file import HashedFile
from tests.review.tables import pets, saved


def reviewed(frame, path, rows=(0, 3, 6)):
    with rightwrong.load(saved(frame, path)) as review:
        review.exclude(list(rows))
    return path


def offered(data, **options):
    found = rightwrong.load(data, **options).score().warnings
    return [warning.message for warning in found if warning.code == "orphaned-review"]


def strangers(number):
    return pets().assign(
        id=[f"s{number}-{row}" for row in range(12)],
        text=[f"{number} {row}" for row in range(12)],
        size=number,
    )


def test_the_review_of_renamed_data_is_offered_and_not_applied(tmp_path):
    data = reviewed(pets(), tmp_path / "pets.csv").rename(tmp_path / "animals.csv")
    (message,) = offered(data)
    assert message.startswith("pets.csv.rightwrong has decisions on 3 rows")
    assert rightwrong.load(data).score().excluded == 0
    assert offered(data, no_review=True) == offered(data, review=tmp_path / "pets.csv.rightwrong") == []


def test_a_review_of_format_1_is_offered(tmp_path):
    folder = shutil.copytree(Path(__file__).parents[1] / "fixtures/format-1", tmp_path / "old")
    assert offered((folder / "pets.csv").rename(folder / "animals.csv"), train=folder / "train.csv")


def test_a_review_that_has_its_data_or_does_not_fit_is_not_offered(tmp_path):
    data = shutil.copy(reviewed(pets(), tmp_path / "pets.csv"), tmp_path / "copy.csv")
    with rightwrong.load(tmp_path / "pets.csv", review=tmp_path / "mine.rightwrong") as review:
        review.keep([0])
    reviewed(strangers(1), tmp_path / "other.csv").unlink()
    reviewed(pets(30), tmp_path / "long.csv", rows=(0, 20, 21)).unlink()
    (tmp_path / "broken.rightwrong").write_text("not a review")
    assert offered(data) == []


def test_among_many_orphans_few_are_read_and_the_oldest_is_found(tmp_path, monkeypatch):
    data = reviewed(pets(), tmp_path / "pets.csv").rename(tmp_path / "animals.csv")
    for number in range(8):
        reviewed(strangers(number), tmp_path / f"other{number}.csv").unlink()
    read, real = [], orphans.ReviewFile
    monkeypatch.setattr(orphans, "ReviewFile", lambda path: (read.append(path.name), real(path))[1])
    assert offered(data)
    assert read == ["pets.csv.rightwrong"]
    assert not offered(saved(strangers(99), tmp_path / "new.csv"))
    assert len(read) == 4


def test_adopting_never_replaces_decisions(tmp_path):
    paths = [Path(f"{reviewed(pets(), tmp_path / name)}.rightwrong") for name in ("old.csv", "new.csv")]
    before = [path.read_bytes() for path in paths]
    with pytest.raises(SaveError, match="in use"):
        orphans.adopt(*paths)
    assert [path.read_bytes() for path in paths] == before


def many_pets(seed=0, rows=60):
    labels = np.random.default_rng(seed).choice(["cat", "dog", "owl"], rows)
    texts = [f"pet number {row} of litter {seed}" for row in range(rows)]
    return pets(rows).assign(id=np.arange(rows), text=texts, label=labels, size=np.arange(rows) % 2)


def no_ids(seed=0):
    return many_pets(seed).drop(columns="id")


@pytest.fixture
def beside_orphan(tmp_path, monkeypatch):
    """Reviews one large file, deletes it, and returns what another is offered without being hashed."""

    def beside_orphan(old, new, may_hash=False):
        monkeypatch.setenv("RIGHTWRONG_LARGE_BYTES", "0")
        old.to_parquet(tmp_path / "old.parquet")
        with rightwrong.load(tmp_path / "old.parquet") as review:
            review.exclude([1])
            review.keep([3, 30, 50])
            if new is None:
                review.export(tmp_path / "new.parquet")
        (tmp_path / "old.parquet").unlink()
        if new is not None:
            new.to_parquet(tmp_path / "new.parquet", index=False)
        if not may_hash:
            monkeypatch.setattr(HashedFile, "_pieces", None)
        return offered(tmp_path / "new.parquet")

    return beside_orphan


@pytest.mark.parametrize(
    ("old", "new", "rows"),
    [
        (no_ids(), no_ids(), 4),
        (no_ids(), no_ids().rename(columns={"text": "words"}), 4),
        (no_ids(), pd.concat([no_ids(), no_ids(1)]), 4),
        (no_ids(), None, 3),
        (many_pets(), many_pets()[:40][::-1], 3),
        (pets(60), pets(60)[:40][::-1], 3),
        (many_pets(), many_pets().drop(columns="text"), 4),
    ],
    ids=["copied", "renamed column", "appended", "exported", "moved", "moved with text ids", "column gone"],
)
def test_a_large_file_is_offered_its_review_without_being_hashed(beside_orphan, old, new, rows):
    (message,) = beside_orphan(old, new)
    assert message.startswith(f"old.parquet.rightwrong seems to have decisions on {rows} rows")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (no_ids(), pets()[["label", "prediction"]].assign(age=3)),
        (no_ids(), no_ids(1)),
        (many_pets(), many_pets(1).assign(label=many_pets().label)),
        (many_pets().drop(columns="text"), many_pets(1).drop(columns="text")),
        (many_pets(), many_pets().assign(label=many_pets().label.str.upper() + "S")),
    ],
    ids=["other columns", "other rows", "equal ids and labels", "coarse features", "other labels"],
)
def test_a_large_file_is_not_hashed_for_the_review_of_other_data(beside_orphan, old, new):
    assert beside_orphan(old, new) == []


def test_a_large_file_with_the_same_labels_in_another_order_is_matched_in_full(beside_orphan):
    (message,) = beside_orphan(no_ids(), no_ids()[::-1], may_hash=True)
    assert message.startswith("old.parquet.rightwrong has decisions on 4 rows")


def test_a_large_file_is_not_hashed_to_rank_many_orphans(beside_orphan, tmp_path):
    for number in range(4):
        reviewed(strangers(number), tmp_path / f"other{number}.csv").unlink()
    assert beside_orphan(no_ids(), no_ids())
