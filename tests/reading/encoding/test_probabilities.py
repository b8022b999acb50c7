import numpy as np
import pytest
from scipy.special import expit, softmax

from rightwrong.errors import AmbiguousInput, InputError


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("label,prob_dog,prob_cat\ncat,0.1,0.9\ndog,0.8,0.2\n", "dog"),
        ("label;p_cat;p_dog\ncat;0,9;0,1\ndog;0,2;0,8\n", "dog"),
        ('label,p_cat,p_dog\ncat,"0,9","0,1"\ndog,"0,2","0,8"\n', "dog"),
        ("label,p_cat,p_dog\ncat,90,10\ndog,20,80\n", "dog"),
        ("label,p_cat,p_dog\ncat,90%,10%\ndog,20%,80 %\n", "dog"),
        ("label,P_Cat,P_DOG\ncat,0.9,0.1\ndog,0.2,0.8\n", "dog"),
        ("obs,not.spam,is.spam\nnot spam,0.9,0.1\nis spam,0.2,0.8\n", "is spam"),
        ("label,p_<=50K,p_>50K\n<=50K,0.9,0.1\n>50K,0.2,0.8\n", ">50K"),
        ("label,p_-1,p_1\n-1,0.9,0.1\n1,0.2,0.8\n", "1"),
        ("label,prob-0,prob-1\n0,0.9,0.1\n1,0.2,0.8\n", "1"),
        ("label,prob_0.0,prob_1.0\n0,0.9,0.1\n1,0.2,0.8\n", "1"),
        ("obs,X0,X1\n0,0.9,0.1\n1,0.2,0.8\n", "1"),
        ("truth,.pred_FALSE,.pred_TRUE\nFALSE,0.9,0.1\nTRUE,0.2,0.8\n", "TRUE"),
        ("truth,p_0,p_1\nFalse,0.9,0.1\nTrue,0.2,0.8\n", "True"),
        ("truth,p_real,p_fake\nreal,0.9,0.1\nfake,0.2,0.8\n", "fake"),
        ("truth,wrong,right\nwrong,0.9,0.1\nright,0.2,0.8\n", "right"),
        ("truth,loss,win\nloss,0.9,0.1\nwin,0.2,0.8\n", "win"),
        ('label,probs\n0,"[0.9, 0.1]"\n1,"[0.2, 0.8]"\n', "1"),
        ("label,probs\n0,[0.9 0.1]\n1,[2.e-01  8.e-01]\n", "1"),
        ('label,probs\n0,"tensor([0.9, 0.1], device=\'cuda:0\')"\n1,"tensor([0.2, 0.8])"\n', "1"),
        ("label,logit_0,logit_1,prob_0,prob_1\n0,3,-1.5,0.9,0.1\n1,0,2,0.2,0.8\n", "1"),
        ("label,pred,p_0,p_1\nb,b,0.9,0.1\na,a,0.2,0.8\n", "a"),
        ("label,probability\n0,0.1\n1,0.8\n", "1"),
        ("label,probability\nno,0.1\nyes,0.8\n", "yes"),
        ("label,p_fraud\nok,0.1\nfraud,0.8\n", "fraud"),
        ("label,prediction,probability\nok,ok,0.1\nfraud,fraud,0.8\n", "fraud"),
        ("label,prediction,confidence\n0,0,0.1\n1,1,0.8\n", "1"),
        ("label,probability\n1,0.1\n1,0.8\n", "1"),
    ],
)
def test_scores_find_their_class(read, text, name):
    outcome = read(text)
    assert (outcome.scores(name), outcome.notices) == (pytest.approx([0.1, 0.8]), {})
    assert outcome.model.scores.values.sum(axis=1) == pytest.approx(1)


def test_a_class_that_only_a_score_column_names_is_a_class(read):
    for header in ("p_a,p_b,p_c", "a,b,c"):
        outcome = read(f"label,{header}\na,0.2,0.1,0.7\nb,0.1,0.8,0.1\n")
        assert (outcome.predictions, outcome.dataset.declared) == ("c b", {0, 1, 2})


def test_logits_get_a_softmax_or_a_sigmoid(read):
    logits = np.array([[3, -1, 900], [0, -np.inf, 0.5]])
    several, lone = read([0, 1], logits), read("label,score\n0,-2.5\n1,0.25\n")
    assert several.model.scores.values == pytest.approx(softmax(logits, axis=1))
    assert (lone.scores("1"), lone.predictions) == (pytest.approx(expit([-2.5, 0.25])), "0 1")
    assert list(several.notices) == list(lone.notices) == ["scores-as-logits"]
    assert logits[0, 0] == 3


@pytest.mark.parametrize(("name", "written"), [("PD", [0.6, 4.5, 8]), ("out", [0.6, 12.5, 40])])
def test_a_lone_score_is_in_percent_if_named_so_or_too_high_for_a_logit(read, name, written):
    text = f"label,{name}\n" + "".join(f"{row % 2},{score}\n" for row, score in enumerate(written))
    outcome = read(text, prediction=(name,))
    assert outcome.scores("1") == pytest.approx(np.array(written) / 100)
    assert list(outcome.notices) == ["scores-as-percentages"]
    assert read(text, prediction=(name,), scores="logits").scores("1") == pytest.approx(expit(written))


@pytest.mark.parametrize(("name", "highest"), [("logit", 62.5), ("score", 2.5), ("score", 18.5)])
def test_positive_scores_that_could_be_logits_stay_logits(read, name, highest):
    outcome = read(f"label,{name}\n" + f"0,0.5\n1,{highest}\n" * 20)
    assert outcome.scores("1") == pytest.approx(expit([0.5, highest] * 20))
    assert "--scores probabilities" in outcome.notices["scores-as-logits"]


@pytest.mark.parametrize(("cell", "other"), [("inf", 0.8), ("-inf", 0.8), ("inf", 80.5)])
def test_an_infinite_probability_is_refused_with_its_row(read, cell, other):
    text = f"label,PD\n0,0.1\n1,{cell}\n1,{other}\n"
    with pytest.raises(AmbiguousInput, match="row 2 holds an infinite number"):
        read(text, probabilities=("PD",))
    assert read(text, probabilities=("PD",), scores="logits").scores("1")[0] == pytest.approx(expit(0.1))


def test_an_infinite_logit_is_read(read):
    assert read("label,score\n0,-1.5\n1,inf\n1,0.5\n").predictions == "0 1 1"


def test_full_width_digits_are_named_as_the_cause(read):
    with pytest.raises(InputError, match=r"row 2 holds .* plain digits"):
        read("label,PD\n0,0.1\n1,\uff10.\uff18\n", probabilities=("PD",))


def test_the_flag_says_what_scores_are(read):
    outcome = read("label,score\n0,0.25\n1,0.1\n", scores="logits")
    assert (outcome.predictions, outcome.notices) == ("1 1", {})
    with pytest.raises(AmbiguousInput, match="cannot hold probabilities"):
        read("label,score\n0,-0.25\n1,0.1\n", scores="probabilities")


def test_rounding_past_one_is_still_a_probability(read):
    outcome = read("label,p_0,p_1\n0,1.0000001,0\n1,0.3,0.7\n")
    assert (outcome.scores("0"), outcome.notices) == ([1, 0.3], {})


def test_scores_that_do_not_sum_to_one_still_predict(read):
    outcome = read("label,p_a,p_b\na,0.9,0.8\nb,0.1,0.2\n")
    assert (outcome.predictions, outcome.model.scores.sum_to_one) == ("a b", False)


def test_a_row_with_a_missing_score_has_none(read):
    outcome = read("label,p_a,p_b\na,0.9,\nb,0.1,0.9\n")
    assert (outcome.predictions, np.isnan(outcome.model.scores.values[0]).all()) == ("- b", True)


def test_a_word_among_scores_is_refused_with_its_row(read):
    rows = ["a,0.9,0.1\n", "b,0.1,0.9\n"] * 2000
    rows[3001] = "b,0.1,timeout\n"
    with pytest.raises(AmbiguousInput, match=r'row 3,002 holds "timeout".*--na'):
        read("label,p_a,p_b\n" + "".join(rows))
    assert read("label,p_a,p_b\n" + "".join(rows), na={"": ("timeout",)}).predictions.count("-") == 1


def test_a_spreadsheets_error_does_not_turn_a_named_score_into_classes(read):
    text = "label,PD\nno,0.1\nyes,#DIV/0!\nyes,0.8\nno,0.6\n"
    with pytest.raises(AmbiguousInput, match='row 2 holds "#DIV/0!"'):
        read(text, prediction=("PD",))
    assert read(text, prediction=("PD",), na={"": ("#DIV/0!",)}).predictions == "no - yes yes"


@pytest.mark.parametrize("word", ["timeout", "ERR"])
def test_a_word_in_one_score_column_does_not_drop_its_class(read, word):
    with pytest.raises(AmbiguousInput, match=f'row 2 holds "{word}"'):
        read(f"label,p_a,p_b,p_c\na,0.5,0.3,0.2\nb,0.1,0.2,{word}\nc,0.1,0.2,0.7\n")


def test_an_array_follows_class_order_only_for_as_many_numbers(read):
    scores = np.array([[0.9, 0.1], [0.2, 0.8]])
    outcome = read([-1, 1], scores)
    assert (outcome.predictions, list(outcome.notices)) == ("-1 1", ["scores-by-order"])
    for labels in (["a", "b"], [5, 5]):
        with pytest.raises(AmbiguousInput, match="--classes"):
            read(labels, scores)
    assert read(["a", "b"], scores, classes=["b", "a"]).predictions == "b a"


def test_columns_without_a_header_are_an_array(read):
    assert read(("gold.txt", "0\n2\n"), ("p.txt", "0.7 0.2 0.1\n0.1 0.2 0.7\n")).predictions == "0 2"
    assert read("id,label\n7,0\n8,1\n", "8,0.2,0.8\n7,0.9,0.1\n").predictions == "0 1"
    assert read(("gold.txt", "0\n1\n"), ("p.txt", "0.9\t0.1\n0.3\t0.7\n")).predictions == "0 1"
    assert read(("gold.txt", "0\n1\n"), ("p.txt", "0 0.9 0.1\n1 0.3 0.7\n")).scores("1") == [0.1, 0.7]
    assert read(("gold.txt", "0\n1\n1\n"), ("p.txt", "1 0\n0 1\n1 0\n")).predictions == "0 1 0"


def test_scores_that_fit_no_class_are_left_out_beside_a_prediction(read):
    outcome = read("label,pred,p_0,p_1\na,a,0.9,0.1\nb,b,0.6,0.4\n")
    assert (outcome.model.scores, list(outcome.notices)) == (None, ["scores-unused"])


def test_named_score_columns(read):
    text = "label,first,second\na,0.9,0.1\nb,0.2,0.8\n"
    assert read(text, probabilities=("second", "first"), classes=["b", "a"]).predictions == "a b"
    assert read(text, probabilities=("second",), positive="b").predictions == "a b"


def test_a_lone_probability_is_cut_at_a_half(read):
    outcome = read("label,probability\n0,0.2\n1,0.5\n1,0.3\n")
    assert (outcome.predictions, outcome.model.default_threshold, outcome.dataset.positive) == (
        "0 1 0",
        0.5,
        1,
    )


def test_the_positive_class_of_a_lone_probability(read):
    text = "label,probability\nfraud,0.9\nok,0.1\n"
    guessed, chosen = read(text), read(text, positive="fraud")
    assert (guessed.predictions, list(guessed.notices)) == ("ok fraud", ["positive-guessed"])
    assert (chosen.predictions, chosen.notices, chosen.dataset.positive) == ("fraud ok", {}, 0)


@pytest.mark.parametrize("name", ["confidence", "prediction_score", "probability", "score"])
def test_a_lone_score_of_the_predicted_class(read, name):
    model = read(f"label,prediction,{name}\na,a,0.9\nb,a,0.6\nb,b,0.7\n").model
    assert (model.scores, model.confidence.tolist()) == (None, [0.9, 0.6, 0.7])


def test_a_prediction_column_wins_over_the_scores(read):
    assert read("label,prediction,p_a,p_b\na,b,0.9,0.1\nb,b,0.2,0.8\n").predictions == "b b"


def test_multi_hot_predictions_are_refused(read):
    with pytest.raises(InputError, match="multi-label"):
        read([0, 1], np.array([[1, 1], [0, 1]]))


def test_the_scores_of_the_top_guesses_are_not_those_of_classes(read):
    model = read("label,top1,top2,top1_prob,top2_prob\n1,2,1,0.6,0.4\n2,2,1,0.9,0.1\n1,1,2,0.7,0.3\n").model
    assert (model.column, model.scores, model.confidence.tolist()) == ("top1", None, [0.6, 0.9, 0.7])


def test_scores_that_contradict_most_predictions_are_reported(read):
    outcome = read("label,pred,p_1,p_2,p_3\n1,1,0.8,0.1,0.1\n2,2,0.7,0.2,0.1\n3,3,0.6,0.3,0.1\n")
    assert list(outcome.notices) == ["scores-disagree"]


@pytest.mark.parametrize(("classes", "spare"), [("013", "2"), ("312", "1"), ("021", "0"), ("xzy", "x")])
def test_numbered_scores_go_by_what_the_predictions_show(read, classes, spare):
    first, second, third = classes
    rows = [f"{first},{first},.7,.2,.1", f"{second},{second},.3,.6,.1", f"{third},{third},.1,.1,.8"]
    outcome = read("\n".join(["label,predict,prob_1,prob_2,prob_3", *rows, f"{spare},{second},.4,.4,.2"]))
    assert [outcome.scores(name)[:2] for name in classes] == [[0.7, 0.3], [0.2, 0.6], [0.1, 0.1]]
    assert ("scores-by-order" in outcome.notices) == classes.isdigit()


def test_numbered_scores_are_left_out_where_the_predictions_deny_their_numbers_and_show_no_others(read):
    rows = ["0,0,.7,.2,.1", "1,1,.3,.6,.1", "2,0,.7,.2,.1", "3,1,.3,.6,.1"]
    outcome = read("\n".join(["label,predict,prob_1,prob_2,prob_3", *rows]))
    assert (outcome.model.scores, list(outcome.notices)) == (None, ["scores-unused"])


def test_a_low_threshold_does_not_swap_numbered_scores(read):
    assert read("label,predict,prob_0,prob_1\n0,1,.7,.3\n1,1,.6,.4\n").scores("1") == [0.3, 0.4]
