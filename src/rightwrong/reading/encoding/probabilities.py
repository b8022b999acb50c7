"""Convert scores to probabilities, and find the class of each column of them."""

import numpy as np

from rightwrong.dataset.cells import class_order
from rightwrong.errors import AmbiguousInput, Message, Notice, WayOut
from rightwrong.metrics.scores.conversions import (
    ROUNDING,
    clipped,
    from_percent,
    range_and_sums,
    sigmoid,
    softmax,
)
from rightwrong.metrics.scores.lazy_matrix import (
    Matrix,
    blocks_of,
    without_rows,
)
from rightwrong.reading.class_spelling import all_whole_numbers
from rightwrong.reading.column_names import POLARITY, NameHint
from rightwrong.reading.encoding.class_resolver import ClassResolver
from rightwrong.reading.profiling.class_columns import ClassColumn
from rightwrong.reading.profiling.column_profile import ColumnProfile
from rightwrong.reading.profiling.numeric_columns import several_classes_error
from rightwrong.reading.roles.guessing.score_columns import ScoreColumns, ScoreLayout
from rightwrong.support.array_types import MISSING, Floats, Ints
from rightwrong.support.formatting import listed

_SUM_ROUNDING = 0.02
_ROWS_COMPARED = 10_000
_ABSURD_LOGIT = 40
"""Its probability is exactly 1 as a float."""
_PERCENT_WORDS = frozenset({"pd", "pct", "percent", "percentage"})


def to_probabilities(
    values: Matrix, scores: ScoreColumns, kind: str | None, notices: list[Notice]
) -> tuple[Matrix, bool]:
    """Convert percentages or logits, a plain array in place, and tell whether each row then sums to one.

    A warning about the conversion is added to `notices`.
    """
    low, high, row_sums, gaps = range_and_sums(values)
    values = without_rows(values, gaps)
    sums, lone = row_sums[~np.isnan(row_sums)], values.shape[1] == 1
    slack = min(_SUM_ROUNDING + 0.0005 * values.shape[1], 0.1)
    shares, scale = not (low < -ROUNDING or high > 1 + ROUNDING), 1
    if kind != "logits" and not shares and low >= 0 and high <= 100 * (1 + ROUNDING):
        sum_to_100 = not lone and bool((np.abs(sums / 100 - 1) <= slack).all())
        if lone:
            are_percent = kind == "probabilities" or _is_in_percent(scores.columns[0], high)
        else:
            are_percent = sum_to_100 or _are_partly_signed(scores)
        if are_percent:
            values, shares, scale = from_percent(values), True, 100
            if not sum_to_100:
                message = Message(
                    f"{scores.place} goes past 1, and is read as percentages."
                    if lone
                    else f"The scores in {scores.place} go past 1, and are read as percentages."
                )
                if kind is None:
                    message = Message(message, " If they are not, use ", WayOut("scores", "logits"), ".")
                notices.append(Notice("scores-as-percentages", message))
    if kind == "probabilities" and not shares:
        raise not_probabilities_error(scores, low, high)
    if shares and kind != "logits":
        if scores.layout is ScoreLayout.ARRAY and (sums > scale).any() and _all_whole(values):
            raise several_classes_error(scores.place, int(np.argmax(row_sums > scale)))
        values = clipped(values) if low < 0 or high > 1 else values
        return values, lone or bool((np.abs(sums / scale - 1) <= slack).all())
    if kind is None:
        notices.append(logits_warning(scores, low, high, "sigmoid" if lone else "softmax"))
    return sigmoid(values) if lone else softmax(values), True


def not_probabilities_error(scores: ScoreColumns, low: float, high: float) -> AmbiguousInput:
    return AmbiguousInput(
        scores.place,
        f" runs from {low:g} to {high:g}, so it cannot hold probabilities. Try ",
        WayOut("scores", "logits"),
        ".",
    )


def logits_warning(scores: ScoreColumns, low: float, high: float, function: str) -> Notice:
    advice = Message(WayOut("scores"), " says what they are.")
    if function == "sigmoid" and low >= 0 and high <= 100:
        advice = Message(
            "None is negative: if they are percentages, use ", WayOut("scores", "probabilities"), "."
        )
    message = Message(
        f"The scores in {scores.place} run from {low:.3g} to {high:.3g}, so they are read as logits "
        f"and put through a {function}. ",
        advice,
    )
    return Notice("scores-as-logits", message)


def _are_partly_signed(scores: ScoreColumns) -> bool:
    """Whether several columns have percent signs, but too few to have been divided as they were read."""
    columns = scores.columns
    return any(own.hints_at_percent for own in columns) and not all(own.in_percent for own in columns)


def _is_in_percent(column: ColumnProfile, highest: float) -> bool:
    """Whether a lone score that lies within 0 to 100 is surely a percentage rather than a logit.

    That none is negative does not show it, as a file may hold only the rows that a model flagged.
    """
    name = column.name
    if name.has(NameHint.PROBABILITY, NameHint.CONFIDENCE):
        return True
    is_named_so = "%" in column.title or column.hints_at_percent or not _PERCENT_WORDS.isdisjoint(name.words)
    return not name.has(NameHint.LOGIT) and (is_named_so or highest >= _ABSURD_LOGIT)


def refuse_infinite_probability(values: Floats, scores: ScoreColumns, rows: Ints | None) -> None:
    """Refuse an infinity among probabilities, as it would turn them all into logits.

    `rows` is the file's row for each row of `values`, unless they are the same.
    """
    first, lone = scores.columns[0], values.shape[1] == 1
    # In a matrix, minus infinity is the usual logit of a class that is ruled out.
    infinite = np.isinf(values) if lone else values == np.inf
    if first.name.has(NameHint.LOGIT) or not infinite.any():
        return
    others = values[~infinite & ~np.isnan(values)]
    high = others.max(initial=0)
    limit = 100 if lone and _is_in_percent(first, high) else 1
    if others.min(initial=0) >= -ROUNDING and 0 < high <= limit * (1 + ROUNDING):
        found = np.flatnonzero(infinite.any(axis=1))
        row = int((found if rows is None else rows[found]).min())
        raise AmbiguousInput(
            scores.place,
            f" should hold probabilities, but row {row + 1:,} holds an infinite number. Correct or empty "
            "that cell. If the scores are logits, use ",
            WayOut("scores", "logits"),
            ".",
        )


def _all_whole(values: Matrix) -> bool:
    return not any((block % 1 > 0).any() for _, block in blocks_of(values))


def best_columns(values: Matrix) -> Ints:
    """Return the column of each row's first highest score, or MISSING for a row without scores."""
    best = np.concatenate([block.argmax(axis=1) for _, block in blocks_of(values)]).astype(np.int32)
    best[~(values[np.arange(len(values)), best] > 0)] = MISSING
    return best


def classes_of_scores(
    scores: ScoreColumns,
    values: Matrix,
    resolver: ClassResolver,
    prediction: tuple[ClassColumn, Ints] | None,
    notices: list[Notice],
) -> list[str] | None:
    """Return the class of each score column, and add any warning to `notices`.

    Where nothing tells the classes, return None if there is a prediction column, and else raise an error.
    """
    count = values.shape[1]
    written = scores.classes or list(map(str, range(count)))
    true = resolver.true or resolver.held
    if resolver.given and all_whole_numbers(written) and not scores.classes and len(resolver.given) == count:
        return list(resolver.given.values())
    names = resolver.of_score_columns(written, scores.place)
    # The 1 of prob_1 may count the columns and not name a class, which the predictions then show.
    doubtful = not resolver.given and all_whole_numbers(written) and bool(scores.classes or true - set(names))
    shown: list[str | None] = [None] * count
    if prediction and doubtful:
        some = slice(0, None, max(len(values) // _ROWS_COMPARED, 1))
        shown = _classes_shown(values[some], resolver.of(prediction[0]), prediction[1][some])
    contradicted = _contradicts(shown, names)
    if not contradicted and (
        true <= set(names)
        or resolver.given
        or (not all_whole_numbers(written) and not true.isdisjoint(names))
    ):
        return names
    if true == {POLARITY.get(name.lower()) for name in written} and count == 2:
        return [POLARITY[name.lower()] for name in written]
    # MATLAB and R count columns from 1, even where the classes start lower.
    start = int("0" not in written and not true.isdisjoint({"0", "-1"}))
    indices = sorted(written, key=class_order) == list(map(str, range(start, start + count)))
    if indices and len(true) == count and all_whole_numbers(true):
        order = sorted(true, key=class_order)
        in_order = [order[int(index) - start] for index in written]
        if not _contradicts(shown, in_order):
            notices.append(_order_warning(scores, order, "in that order"))
            return in_order
    if scores.layout is ScoreLayout.NAMED and not true.isdisjoint(names) and not contradicted:
        return names
    if prediction:
        shown = _classes_shown(values, resolver.of(prediction[0]), prediction[1])
    if prediction and (completed := _completed(shown, true)):
        if contradicted and all_whole_numbers(completed):
            notices.append(_order_warning(scores, completed, "as the predictions show"))
        return completed
    cause = Message(
        f"Nothing tells which of the classes, such as {listed(sorted(true, key=class_order)[:3])}, "
        f"each of the {count:,} scores in ",
        scores.place,
        " stands for",
    )
    if prediction is None:
        raise AmbiguousInput(
            cause, ". Give the classes in the scores' order with ", WayOut("classes", typed=" FILE"), "."
        )
    notices.append(
        Notice(
            "scores-unused",
            Message(
                f"{cause}, so the scores are left out. ",
                WayOut("classes", typed=" FILE"),
                " gives their order.",
            ),
        )
    )
    return None


def _order_warning(scores: ScoreColumns, classes: list[str], why: str) -> Notice:
    message = Message(
        f"The scores in {scores.place} are taken as those of {listed(classes)}, {why}. "
        "If the order is another, give it with ",
        WayOut("classes"),
        ".",
    )
    return Notice("scores-by-order", message)


def _classes_shown(values: Matrix, predicted: list[str], codes: Ints) -> list[str | None]:
    """Give each score column the class that is predicted whenever its score alone is the highest.

    A column that never leads has None. So has every column, unless they and the classes pair one to one.
    """
    best = best_columns(values)
    tied = np.concatenate([(b == b.max(axis=1, keepdims=True)).sum(axis=1) > 1 for _, b in blocks_of(values)])
    both = (best != MISSING) & (codes != MISSING) & ~tied
    class_of = np.full(values.shape[1], MISSING)
    class_of[best[both]] = codes[both]
    known = class_of[class_of != MISSING]
    if (class_of[best[both]] != codes[both]).any() or len(np.unique(known)) < len(known):
        return [None] * values.shape[1]
    return [None if code == MISSING else predicted[code] for code in class_of.tolist()]


def _completed(shown: list[str | None], true: set[str]) -> list[str] | None:
    """Give a column that never leads the one class that is left, or return None if that is not enough."""
    left = true - set(shown)
    filled = [name or (min(left) if len(left) == 1 else "") for name in shown]
    return filled if all(filled) and len(set(filled)) == len(filled) else None


def _contradicts(shown: list[str | None], names: list[str]) -> bool:
    """Whether the predictions show other classes than the columns' numbers. A lone class shows nothing."""
    pairs = [(seen, name) for seen, name in zip(shown, names, strict=True) if seen]
    return len(pairs) > 1 and any(seen != name for seen, name in pairs)
