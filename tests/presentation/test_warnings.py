import pandas as pd
import pytest

import rightwrong
from rightwrong.presentation import metric_text
from rightwrong.review.views.view import Scope, View
from tests.review.tables import at, opened, pairs, warnings_of

SOUND = {"a_a": 20, "b_b": 20, "a_b": 2, "b_a": 2}


def split(**frames):
    return pd.concat([frame.assign(split=name) for name, frame in frames.items()], ignore_index=True)


@pytest.mark.parametrize(
    ("frame", "expected"),
    [
        (pairs(**SOUND), {}),
        (pairs(**SOUND, x_a=2, x_x=1), {"unlabelled": "3 rows without a label"}),
        (pairs(**SOUND, a_x=6), {"unpredicted": "would be 80.0% (40 of 50)"}),
        (pairs(**SOUND, a_c=2), {"unseen-class": '"c" on 2 rows, but that is never a label'}),
        (pairs(**SOUND, A_A=20), {"similar-classes": '"A" and "a"'}),
        (pairs(**SOUND, **{"a+_a+": 20}), {}),
        *(
            (pairs(**SOUND, **{f"{name}_{name}": 20}), {"similar-classes": "characters that do not show"})
            for name in ("a\0", "\u200ba", "\x1b[32ma\x1b[0m")
        ),
        *(
            (pairs(**SOUND, **{f"{name}_{name}": 20}), {"similar-classes": f'"{name}" and "a"'})
            for name in ("**a**", "<b>a</b>&nbsp;")
        ),
        *((pairs(**SOUND, **{f"{name}_{name}": 20}), {}) for name in ("a*", "<a>", "***")),
        (pairs(a_a=40, b_b=10), {"imbalanced": "has 40 rows and the smallest 10"}),
        (pairs(a_a=39, b_b=10), {}),
        (pairs(a_a=9), {"one-class": 'the label "a"', "below-prior": "no better than"}),
        (pairs(a_a=9, b_x=9), {"one-class": "rows that are left out", "unpredicted": "", "below-prior": ""}),
        (pairs(a_b=5, b_a=5), {"none-right": "only the errors", "below-prior": "worse than"}),
        (pairs(a_a=5, b_b=3, b_a=1), {"near-prior": "on 9 rows that may be luck (p = 0.250)"}),
        (pairs(**SOUND).assign(id=[*range(43), 0]), {"repeated-ids": "2 rows share an id"}),
        (split(train=pairs(a_a=300, b_b=300), test=pairs(**SOUND)), {"overfit": "9.1 points above test"}),
        (split(train=pairs(a_a=30, b_b=30), test=pairs(**SOUND)), {}),
        (split(train=pairs(a_a=99, b_a=99), dev=pairs(**SOUND)), {"test-above-train": "below validation"}),
        (split(train=pairs(a_x=9, b_x=9), test=pairs(**SOUND)), {}),
        (split(test=pairs(**SOUND), **{"": pairs(a_a=1)}), {"no-split": "1 row without a split"}),
    ],
)
def test_each_warning_shows_when_it_holds_and_no_other(frame, expected):
    found = warnings_of(opened(frame))
    assert found.keys() == expected.keys()
    assert all(expected[code] in found[code] for code in expected), found


def test_warnings_that_depend_on_the_view():
    review = opened(pairs(**SOUND).assign(site="north"))
    assert list(warnings_of(review, View(Scope(conditions=(("site", "south"),))))) == ["empty-scope"]
    assert list(warnings_of(review, View(top_k=2))) == ["no-scores"]


def test_scores_that_cover_fewer_rows_are_said_to():
    scores = [None, *[0.9] * 43]
    frame = pairs(**SOUND).assign(p_a=scores, p_b=[score and 0.1 for score in scores])
    assert "the 43 labelled rows with scores" in warnings_of(opened(frame))["partly-scored"]


def test_a_merge_shows_while_it_holds_and_is_no_unfair_check():
    review = opened(pairs(**SOUND, A_a=20))
    review.keep(at(40))
    review.merge(["A"], "a")
    assert warnings_of(review) == {"classes-merged": 'Labels and predictions count "A" as "a".'}
    assert (review.score().rate.correct, review.score().as_given.correct) == (60, 40)
    review.undo()
    assert "classes-merged" not in warnings_of(review)


@pytest.mark.parametrize("raising", ["take_predictions", "exclude"])
def test_only_wrong_checked_lasts_until_as_many_right_rows_are(raising):
    review = opened(pairs(**SOUND))
    review.keep(at(41))
    assert warnings_of(review) == {}
    getattr(review, raising)(at(40))
    review.keep(at(*range(19)))
    assert "50.0% of the wrong rows but 47.5% of the right" in warnings_of(review)["only-wrong-checked"]
    review.keep(at(19))
    assert warnings_of(review) == {}


def test_only_wrong_checked_gives_counts_where_the_two_shares_would_read_alike():
    review = opened(pairs(a_a=5000, b_b=5000, a_b=3000))
    review.keep(at(0))
    review.take_predictions(at(10_000))
    said = warnings_of(review)["only-wrong-checked"]
    assert "1 in 3,000 of the wrong rows but 1 in 10,000 of the right" in said


@pytest.mark.parametrize(("rows", "favoured", "other"), [(at(0, 1), "old", "new"), (at(2, 3), "new", "old")])
def test_checking_one_models_mistakes_favours_it_until_the_others_are_checked(rows, favoured, other):
    review = opened(list("aaaaabbbbb"), {"old": list("bbaaabbbbb"), "new": list("aabbabbbbb")})
    review.relabel(rows, "b")
    assert warnings_of(review)["review-favours-model"] == (
        f'The corrections favour "{favoured}": you checked 2 of 2 mistakes that only it makes, but 0 of 2 '
        f'that only "{other}" makes. Check the 2 other rows where they disagree.'
    )
    review.keep(review.score(thorough=True).review_bias.unchecked)
    assert "review-favours-model" not in warnings_of(review)


@pytest.mark.parametrize(
    ("texts", "option"),
    [
        (["5", "35", "90"], "--probabilities"),
        (["0.2", "0.7", "0.9"], "--probabilities"),
        (["&&&&a"], "--answers regex:"),
        (["c"], "--na"),
    ],
)
def test_unseen_classes_name_the_option_that_fits_their_look(texts, option):
    others = pd.DataFrame({"label": "a", "prediction": texts * 4})
    found = warnings_of(opened(pd.concat([pairs(**SOUND), others], ignore_index=True)))
    named = [own for own in ("--probabilities", "--answers regex:", "--na") if own in found["unseen-class"]]
    assert named[0] == option
    assert option != "--probabilities" or "classes-differ" not in found


@pytest.mark.parametrize(("skipped", "is_graded"), [(2, True), (20, False)])
def test_no_grade_is_shown_where_the_rows_without_a_prediction_would_lower_it(tmp_path, skipped, is_graded):
    frame = pairs(a_a=20, b_b=20, b_x=skipped)
    review = rightwrong.load(frame)
    assert review.score().grade == "excellent"
    for shown in (str(review.score()), review.report(tmp_path / "report.html").read_text(encoding="utf-8")):
        assert ("as too many rows have no prediction" not in shown) == is_graded
    assert metric_text.grade(opened(frame).score()).text == ("excellent" if is_graded else "no grade")
