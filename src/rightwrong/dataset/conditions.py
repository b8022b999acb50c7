"""Parse a condition on a column, such as age>=60, and find the rows that meet it."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rightwrong.dataset.arrow import from_texts, to_floats
from rightwrong.dataset.cells import MISSING_AMONG_NUMBERS, NUMBER, as_numbers, moment_pattern
from rightwrong.dataset.column import Column
from rightwrong.dataset.dataset import Dataset
from rightwrong.errors import InputError, WayOut
from rightwrong.support.array_types import Floats, Mask
from rightwrong.support.formatting import quoted

ScopeCondition = tuple[str, str] | tuple[str, str, str]
"""A column, a value and, unless it is "=", an operator. Review files hold conditions in this form."""

_COMPARISONS = {">": np.greater, ">=": np.greater_equal, "<": np.less, "<=": np.less_equal}
_SHOWN = {">=": "≥", "<=": "≤", "!=": "≠", "~": "contains"}
_OPERATOR = re.compile(r"[<>]=?|!=|~")
_UNSPLIT = "?"
"""In place of an operator: a text that only the names of the columns can split."""
_CLOCK = r"^(\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,6})?)?)?)\d*(?:Z|[+-]\d\d:?\d\d)?$"


def condition_of(column: str, operator: str, value: str) -> ScopeCondition:
    return (column, value) if operator == "=" else (column, value, operator)


def parts_of(condition: ScopeCondition) -> tuple[str, str, str]:
    """Return a condition's column, operator and value."""
    return condition[0], condition[2] if len(condition) == 3 else "=", condition[1]


def shown_operator(operator: str) -> str:
    return _SHOWN.get(operator, operator)


def parse_condition(text: str) -> ScopeCondition:
    """Parse a condition before the data is read. One with several signs is left for `resolved` to split."""
    name, equals, value = text.partition("=")
    if _OPERATOR.search(text) or "=" in value:
        return text, "", _UNSPLIT
    if not equals:
        raise InputError(
            WayOut("where"), f" takes COLUMN=VALUE, or >, >=, <, <=, != or ~ for =, not {quoted(text)}."
        )
    return name, value


def likely_column(condition: ScopeCondition) -> str:
    """Return the name that a condition seems to hold, before the data is read."""
    name, operator, _ = parts_of(condition)
    if operator != _UNSPLIT:
        return name
    return name.partition("=")[0].rstrip("<>!") if "=" in name else _OPERATOR.split(name)[0]


def resolved(condition: ScopeCondition, dataset: Dataset) -> ScopeCondition:
    """Return the condition with its column as the dataset names it, or raise if there is no such column."""
    name, operator, value = parts_of(condition)
    if operator == _UNSPLIT:
        for column, sign, rest in _splits(name):
            with suppress(InputError):
                return condition_of(dataset.column(column).name, sign, rest)
        name = re.split(f"{_OPERATOR.pattern}|=", name)[0]
    return condition_of(dataset.column(name).name, operator, value)


def rows_meeting(conditions: Iterable[ScopeCondition], dataset: Dataset) -> Mask:
    """Mark the rows that meet every condition, where several "=" on one column mean any of the values."""
    equal: dict[str, Mask] = {}
    compared = []
    for condition in conditions:
        name, operator, value = parts_of(resolved(condition, dataset))
        column = dataset.column(name)
        if operator == "=":
            equal[name] = column.equals(value) | equal.get(name, False)
        else:
            compared.append(_compare(column, operator, value))
    return reduce(np.logical_and, [*equal.values(), *compared])


def _splits(text: str) -> Iterator[tuple[str, str, str]]:
    """Yield each way to read a text: at every "=" from the first, then at the operators from the last."""
    for found in (*re.finditer("=", text), *reversed(list(_OPERATOR.finditer(text)))):
        yield text[: found.start()], found[0], text[found.end() :]


def _compare(column: Column, operator: str, value: str) -> Mask:
    if operator == "!=":
        return ~column.equals(value)
    if not value.strip():
        raise InputError(f"{quoted(column.name + operator)} needs a value after the {operator}.")
    if operator == "~":
        return column.contains(value.strip())
    if operator not in _COMPARISONS:  # a later release may have saved it
        raise InputError(f"A condition has no operator {quoted(operator)}.")
    cells, limit = (_dates if column.numbers is None else _numbers)(column, value.strip())
    meeting: Mask = _COMPARISONS[operator](cells, limit)
    return meeting


def _numbers(column: Column, value: str) -> tuple[Floats, float]:
    assert column.numbers is not None
    limit = as_numbers(from_texts([value]), column.decimal_comma)
    if limit is None or np.isnan(limit[0]):
        raise InputError(f"{quoted(column.name)} holds numbers, and {quoted(value)} is not one.")
    # The 0.1 of a 32-bit column is not the 0.1 that was typed.
    is_narrow = pa.types.is_float32(column.type) and abs(limit[0]) < float(np.finfo(np.float32).max)
    return column.numbers, float(np.float32(limit[0]) if is_narrow else limit[0])


def _dates(column: Column, value: str) -> tuple[Floats, float]:
    codes, texts = column.values
    cells = _microseconds(texts)
    if cells is None:
        words = (text for text in texts[:1000].to_pylist() if text.lower() not in MISSING_AMONG_NUMBERS)
        odd = next((text for text in words if not re.match(f"{NUMBER}|{_CLOCK}", text)), None)
        example = f" It has {quoted(odd)}." if odd else ""
        raise InputError(
            f"{quoted(column.name)} has no order, since it holds neither numbers alone nor dates alone, "
            f"written as 2024-01-31.{example}"
        )
    has_no_zone = moment_pattern(value) and re.sub(_CLOCK, r"\1", value) == value
    limit = _microseconds(from_texts([value])) if has_no_zone else None
    if limit is None:
        raise InputError(
            f"{quoted(column.name)} holds dates. Give one as 2024-01-31 or 2024-01-31T09:30, with no time "
            f"zone, not {quoted(value)}."
        )
    return np.append(cells, [np.nan])[codes], float(limit[0])


def _microseconds(texts: pa.Array) -> Floats | None:
    """Read ISO dates and times by the clock as written, in any zone. None if any text is something else."""
    is_missing = pc.is_in(pc.utf8_lower(texts), from_texts(list(MISSING_AMONG_NUMBERS)).cast(texts.type))
    clocks = pc.if_else(is_missing, pa.nulls(len(texts), texts.type), texts)
    try:
        moments = pc.replace_substring_regex(clocks, _CLOCK, r"\1").cast(pa.timestamp("us"))
    except pa.ArrowInvalid:
        return None
    return to_floats(moments.cast(pa.int64()))
