import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.calibration import calibration_curve

from rightwrong.metrics.scores.calibration import bin_confidence
from rightwrong.metrics.statistics import Rate
from tests.metrics.made_scores import one_class


@given(one_class(), st.sampled_from([1, 4, 8, 16]))
def test_bins_are_scikit_learns_in_any_row_order(made, count):
    confidence, right = made
    accuracy, means = calibration_curve(right, confidence, n_bins=count, pos_label=True, strategy="uniform")
    bins = bin_confidence(confidence[::-1], right[::-1], count)
    filled = bins.right + bins.wrong > 0
    assert_allclose([bins.accuracy[filled], bins.confidence[filled]], [accuracy, means])
    assert np.isnan([bins.accuracy[~filled], bins.confidence[~filled]]).all()


@given(one_class())
def test_a_bin_finds_the_rows_that_it_counted(made):
    confidence, right = np.append(made[0], [np.nan]), np.append(made[1], [True])
    bins = bin_confidence(confidence, right)
    for place in range(10):
        rows = bins.holds(place, confidence)
        assert bins.rate(place) == Rate(right[rows].sum(), rows.sum())
    assert bins.right.sum() + bins.wrong.sum() == len(right) - 1


@pytest.mark.parametrize("precision", ["f4", "f8"])
def test_a_bin_holds_its_upper_edge(precision):
    bins = bin_confidence((np.arange(11) / 10).astype(precision), np.ones(11, bool))
    assert bins.right.tolist() == [2, *[1] * 9]


def test_the_calibration_error_weighs_bins_by_their_rows():
    bins = bin_confidence(np.array([0.9, 0.9, 0.9, 0.6]), np.array([True, True, False, True]))
    assert bins.calibration_error == pytest.approx((3 * (0.9 - 2 / 3) + 0.4) / 4)
    assert bin_confidence(np.empty(0), np.empty(0, bool)).calibration_error is None
