import pytest


def rows(title, splits):
    return f"label,prediction,{title}\n" + "".join(f"a,a,{name}\nb,a,{name}\n" for name in splits.split())


@pytest.mark.parametrize(
    ("title", "splits", "read_as", "meant"),
    [
        ("split", "train test ｔｅｓｔ", ("train", "test", "ｔｅｓｔ"), "test"),
        ("split", "ｔｒａｉｎ test", ("ｔｒａｉｎ", "test"), "train"),
        ("split", "train test Ｖａｌ", ("train", "test", "Ｖａｌ"), "validation"),
        ("set", "ｔｒａｉｎ ｔｅｓｔ", (), "train"),
    ],
)
def test_a_split_in_full_width_letters_is_named_as_the_cause(read, title, splits, read_as, meant):
    outcome = read(rows(title, splits))
    assert outcome.dataset.split_names == read_as
    warning = outcome.notices["similar-splits"]
    assert "full-width" in warning
    assert f'the split "{meant}"' in warning


@pytest.mark.parametrize("other", ["Fold1", "fold１", "fold1."])
def test_splits_of_any_name_that_look_alike_are_warned_of(read, other):
    outcome = read(rows("part", f"fold1 fold2 {other}"), split_column="part")
    assert f'different splits: "fold1" and "{other}"' in outcome.notices["similar-splits"]


@pytest.mark.parametrize("splits", ["train Test TEST", "train test 評価", "train test fold1 fold2"])
def test_splits_that_are_read_as_they_look_get_no_warning(read, splits):
    assert "similar-splits" not in read(rows("split", splits)).notices
