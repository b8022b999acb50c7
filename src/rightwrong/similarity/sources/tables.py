"""Describe the rows of a table by their standardised numbers and one-hot categories."""

from collections.abc import Callable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rightwrong.dataset.arrow import to_codes, to_floats
from rightwrong.dataset.column import Column
from rightwrong.support.array_types import MISSING, Floats, Ints
from rightwrong.support.progress import Progress

_MOST_DIMENSIONS, _MOST_VALUES, _MOST_DEVIATIONS = 256, 50, 5
_SAMPLE_ROWS = 10_000
_RADIUS = 2
_DATE = r"^\d{4}-\d\d-\d\d"


def fit_numbers(columns: Sequence[Column], progress: Progress) -> Callable[[Sequence[Column]], Floats]:
    """Return what turns these columns, or other rows of them, into centred numbers of equal weight."""
    coders = []
    for place, column in enumerate(columns):
        progress.report("Reading columns", place / len(columns))
        coders.append(_fit_column(column))

    def numbers(own: Sequence[Column]) -> Floats:
        parts = (code(column) for code, column in zip(coders, own, strict=True))
        return np.hstack([np.zeros((len(own[0]), 1), np.float32), *parts])

    return numbers


def fit_sphere(numbers: Floats, progress: Progress) -> tuple[Floats, Callable[[Floats], Floats]]:
    """Put centred rows on a sphere, so that the cosine between near rows follows their distance.

    This is the inverse of a stereographic projection. The cosine of the rows themselves would ignore size.
    Also return what puts other rows there.
    """
    axes = None
    if numbers.shape[1] > _MOST_DIMENSIONS:
        from sklearn.utils.extmath import randomized_svd

        progress.report("Finding what the rows have in common")
        sample = numbers[np.random.default_rng(0).permutation(len(numbers))[:_SAMPLE_ROWS]]
        axes = randomized_svd(sample, _MOST_DIMENSIONS, n_iter=2, random_state=0)[2].T
        numbers = numbers @ axes
    radius = _RADIUS * float(np.sqrt(np.einsum("ij,ij->i", numbers, numbers).mean())) or 1.0

    def on_sphere(own: Floats) -> Floats:
        return np.hstack([own * (2 / radius), 1 - np.einsum("ij,ij->i", own, own)[:, None] / radius**2])

    return on_sphere(numbers), lambda more: on_sphere(more if axes is None else more @ axes)


def numbers_of(column: Column) -> Floats | None:
    """Return a column's numbers, or its ISO dates as days. None for categories."""
    if column.numbers is not None:
        return column.numbers
    codes, texts = column.values
    if not len(texts) or not pc.all(pc.match_substring_regex(texts, _DATE)).as_py():
        return None
    days = pc.strptime(pc.utf8_slice_codeunits(texts, 0, 10), "%Y-%m-%d", "s", error_is_null=True)
    numbers: Floats = np.append(to_floats(days.cast(pa.int64())) / 86_400, [np.nan])[codes]
    return numbers


def standardised(numbers: Floats) -> Floats:
    """Return one column of deviations from the mean, and another that marks any missing numbers."""
    return _fit_deviations(numbers)(numbers)


def _fit_column(column: Column) -> Callable[[Column], Floats]:
    if (numbers := numbers_of(column)) is None:
        return _fit_one_hot(column)
    deviations = _fit_deviations(numbers)

    def code(own: Column) -> Floats:
        found = numbers_of(own)
        return deviations(np.full(len(own), np.nan) if found is None else found)

    return code


def _fit_deviations(numbers: Floats) -> Callable[[Floats], Floats]:
    known = np.isfinite(numbers)
    share, largest, mean, spread = known.mean(), np.abs(numbers[known]).max(initial=0), 0.0, 0.0
    if largest:
        values = numbers[known] / largest  # whose squares cannot overflow
        # One wild value, such as 99999 for "unknown", would otherwise flatten all others.
        usual = np.clip(values, *np.quantile(values, (0.005, 0.995), method="nearest"))
        usual = usual if np.ptp(usual) else values
        mean, spread = usual.mean(), usual.std() if np.ptp(usual) else 0.0

    def standardise(own: Floats) -> Floats:
        is_known, deviations = np.isfinite(own), np.zeros(len(own))
        if spread:
            deviations[is_known] = (own[is_known] / largest - mean) / spread
        parts = [np.clip(deviations, -_MOST_DEVIATIONS, _MOST_DEVIATIONS)]
        if share < 1:
            parts.append(is_known - share)
        return np.column_stack(parts).astype(np.float32)

    return standardise


def _fit_one_hot(column: Column) -> Callable[[Column], Floats]:
    """Give a centred column to each of the commonest values. A value of one row likens it to no other."""
    codes, texts = column.values
    counts = np.bincount(codes - MISSING)
    common = np.argsort(-counts, kind="stable")[:_MOST_VALUES]
    common = common[counts[common] > 1]
    shares = (counts[common] / len(codes)).astype(np.float32)

    def code(own: Column) -> Floats:
        own_codes: Ints = codes
        if own is not column:
            known = to_codes(pc.index_in(own.values[1], texts))
            own_codes = np.append(np.where(known == MISSING, len(texts), known), [MISSING])[own.values[0]]
        centred: Floats = (own_codes[:, None] == common + MISSING) - shares
        return centred

    return code
