import numpy as np
import pytest
from scipy.special import expit

from rightwrong.errors import AmbiguousInput
from rightwrong.reading.profiling.samples import sample_rows


@pytest.mark.parametrize(
    ("cells", "expected", "said"),
    [
        ("%|0.2|0.8", [np.nan, 0.2, 0.8], "row 1. Those without it are read as fractions"),
        ("0.2|%|0.8", [0.2, np.nan, 0.8], "row 2. Those without it are read as fractions"),
        ("0.2|0.8|85 % ", [0.2, 0.8, 0.85], "row 3. Those without it are read as fractions"),
        ("85%|20%|0.8", [0.85, 0.2, 0.8], "read as fractions"),
        ("%|0.5|30", [np.nan, 0.005, 0.3], "goes past 1"),
        ("15%|0.5|30", [0.15, 0.005, 0.3], "goes past 1"),
        ("85%|0.5%|30", [0.85, 0.005, 0.3], None),
        ("85%|0.2%|0", [0.85, 0.002, 0], None),
        ("-2.5|%|3", expit([-2.5, np.nan, 3]), "the sign is ignored"),
        ("2.5|%|3", expit([2.5, np.nan, 3]), None),
    ],
)
def test_percent_signs_in_some_cells_leave_the_others_their_scale(read, cells, expected, said):
    outcome = read("label,score\n1,{}\n0,{}\n1,{}\n".format(*cells.split("|")))
    assert outcome.scores("1") == pytest.approx(expected, nan_ok=True)
    warning = outcome.notices.get("scores-as-percentages")
    assert said in warning if said else warning is None


@pytest.mark.parametrize(
    "rows", ["0.995,0.5%|20%,0.8|0.7,0.3", "99.5,0.5%|20%,80|70,30", "99.5,0.5%|20,80%|70,30%"]
)
def test_score_columns_share_a_scale_wherever_the_percent_signs_are(read, rows):
    outcome = read("label,p_a,p_b\na,{}\nb,{}\na,{}\n".format(*rows.split("|")))
    assert outcome.scores("a") + outcome.scores("b") == pytest.approx([0.995, 0.2, 0.7, 0.005, 0.8, 0.3])


@pytest.mark.parametrize("rows", ["70%,60%|20%,10|60%,20", "%,%|20,10|60,20"])
def test_percentages_that_do_not_sum_to_100_are_no_logits(read, rows):
    outcome = read("label,p_a,p_b\na,{}\nb,{}\na,{}\n".format(*rows.split("|")))
    assert outcome.scores("a")[1:] + outcome.scores("b")[1:] == pytest.approx([0.2, 0.6, 0.1, 0.2])
    assert "are read as percentages" in outcome.notices["scores-as-percentages"]


def test_a_percent_sign_outside_the_sample_is_read_as_one_within_it(read):
    cells = ["0.25"] * 20_000
    row = int(np.setdiff1d(np.arange(1000, 2000), sample_rows(len(cells)))[0])
    cells[row] = "85%"
    outcome = read("label,probability\n" + "".join(f"{n % 2},{cell}\n" for n, cell in enumerate(cells)))
    assert outcome.scores("1")[row - 1 : row + 2] == pytest.approx([0.25, 0.85, 0.25])
    assert f"row {row + 1:,}." in outcome.notices["scores-as-percentages"]


def test_a_percent_sign_among_the_scores_of_several_classes_a_row_rescales_no_other(read):
    outcome = read('label,p_a,p_b\n"[""a"",""b""]",0.9,70%\n"[""a""]",0.8,0.1\n"[""b""]",0.2,0.6\n')
    assert (outcome.predictions, outcome.scores("b")) == ("{a,b} {a} {b}", pytest.approx([0.7, 0.1, 0.6]))
    assert "read as fractions" in outcome.notices["scores-as-percentages"]


@pytest.mark.parametrize("form", ["%{}", "% {}", "{}\N{FULLWIDTH PERCENT SIGN}", "{}\u202f%"])
def test_percentages_are_read_as_other_languages_write_them(read, form):
    cells = map(form.format, ["99,5", "0,5", "20,0", "80,0", "70,0", "30,0"])
    outcome = read("label;p_a;p_b\na;{};{}\nb;{};{}\na;{};{}\n".format(*cells))
    assert outcome.scores("a") + outcome.scores("b") == pytest.approx([0.995, 0.2, 0.7, 0.005, 0.8, 0.3])


@pytest.mark.parametrize(
    "rows",
    ["98%,1%,1%|<1%,90%,10%|5%,5%,90%", ".9,.1,0|<1%,.9,.1|<1%,.1,.9", "99%,1%,<1%|<1%,99%,1%|1%,<1%,99%"],
)
def test_a_score_column_with_bounds_in_it_is_reported_and_not_overlooked(read, rows):
    text = "label,prob_a,prob_b,prob_c\na,{}\nb,{}\nc,{}\n".format(*rows.split("|"))
    with pytest.raises(AmbiguousInput, match=r'"prob_a".* should hold scores, but row 2 holds "<1%"'):
        read(text)
    text = "label,prediction,prob_a,prob_b,prob_c\na,a,{}\nb,b,{}\nc,a,{}\n".format(*rows.split("|"))
    assert 'row 2 holds "<1%"' in read(text).notices["scores-unused"]
