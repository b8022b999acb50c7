import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from statsmodels.stats import contingency_tables, proportion

from rightwrong.metrics.statistics import Rate, mcnemar, reveals_outcome, share_higher

COUNTS = st.integers(0, 40) | st.integers(0, 5000) | st.integers(0, 10**7)


@given(COUNTS, COUNTS.filter(bool))
def test_the_interval_is_wilsons(some, more):
    for correct in (some, more, 0, some + more):
        expected = proportion.proportion_confint(correct, some + more, method="wilson")
        assert Rate(correct, some + more).interval == pytest.approx(expected, abs=1e-12)


def test_the_interval_reaches_the_ends_exactly():
    assert Rate(0, 7).interval[0] == 0
    assert Rate(7, 7).interval[1] == 1


def test_no_rows_is_undefined_and_not_zero():
    assert Rate(0, 0).to_dict() == {"correct": 0, "total": 0, "accuracy": None}
    assert Rate(0, 0).interval is None


@given(COUNTS, COUNTS)
@example(1450, 1550)
@example(1450, 1551)
@example(1_000_000, 1_003_000)
@example(0, 900)
@example(0, 1493)
def test_mcnemar_is_exact_and_two_sided(first, second):
    expected = contingency_tables.mcnemar([[0, first], [second, 0]], exact=True).pvalue
    assert mcnemar(first, second) == pytest.approx(expected, rel=1e-8, abs=1e-280)


def test_mcnemar_on_a_few_rows_is_a_round_fraction():
    assert [mcnemar(3, 1), mcnemar(0, 6), mcnemar(0, 0), mcnemar(4, 5)] == [0.625, 0.03125, 1, 1]


def test_ties_and_missing_values_are_not_higher():
    assert share_higher(np.array([2, 1, np.nan]), np.array([1, np.nan, 0])) == 3 / 9


LOW = np.arange(100) + 0.5


@pytest.mark.parametrize(
    ("on_right", "on_wrong", "are_numbers", "named", "expected"),
    [
        (np.zeros(100, int), np.ones(100, int), False, False, True),
        (np.ones(100), np.full(100, np.nan), True, False, True),
        (np.ones(100), np.ones(100), True, True, False),
        (np.zeros(100), np.ones(9), True, True, False),
        (LOW, LOW + 100, True, False, True),
        (LOW, LOW + 70, True, False, False),  # higher in 95% of pairs
        (LOW, LOW + 70, True, True, True),
        (LOW, LOW + 30, True, True, False),
        (LOW, np.arange(100, 200), True, False, False),  # whole numbers, as ids in order are
        (np.arange(100), np.arange(100, 200), False, True, False),
    ],
)
def test_a_flag_or_a_loss_reveals_the_outcome(on_right, on_wrong, are_numbers, named, expected):
    assert reveals_outcome(on_right, on_wrong, are_numbers, named) is expected
