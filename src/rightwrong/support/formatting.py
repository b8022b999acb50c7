"""Format numbers and names, the same in the window, the terminal and the report."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

UNDEFINED = "–"
_CONTROLS = dict.fromkeys([*range(32), *range(127, 160), 0x2028, 0x2029], " ") | dict.fromkeys(
    [*range(0x202A, 0x202F), *range(0x2066, 0x206A)], ""
)
_TRAILING = " .,;:!?。、…"  # not + - # or *, which tell C++ from C and A- from A
_COLOUR_CODE = r"\x1b\[[\d;]*m"
_MARKUP = r"<(\w+)>(?P<tagged>.+)</\1>|(\*\*?|`)(?P<stressed>[^*`]+)\3"


def percent(share: float | None) -> str:
    """Format a share with one decimal, but never as 100% with a miss or as 0% with a hit."""
    if share is None or share != share:
        return UNDEFINED
    if 0.9995 <= share < 1:
        return ">99.9%"
    return "<0.1%" if 0 < share < 0.0005 else f"{share:.1%}"


def decimal(value: float | None, places: int = 3) -> str:
    return UNDEFINED if value is None or value != value else f"{value:.{places}f}"


def amount(value: float) -> str:
    """Format a number of rows, or a sum of weights to about three figures."""
    if value == int(value) or abs(value) >= 100:
        return f"{round(value):,}"
    return f"{value:.3g}"


def short_amount(value: float) -> str:
    """Format rows or a weight where room is short: from a million up, to three figures and a letter."""
    rounded = float(f"{value:.3g}")
    for unit, size in (("T", 1e12), ("G", 1e9), ("M", 1e6)):
        if value >= 1e6 and rounded >= size:
            return f"{rounded / size:g}{unit}"
    return amount(value)


def term(value: float) -> str:
    """Format a number in spelled-out arithmetic, with enough figures for that to come out right."""
    return amount(value) if value == int(value) or abs(value) >= 1e5 else f"{value:,.6g}"


def plain_amount(value: float) -> str:
    """Format rows or a weight in full and without commas, for a spreadsheet or an editor."""
    return f"{value:.12g}" if isinstance(value, float) else str(value)


def fraction(part: float, whole: float) -> str:
    return f"{amount(part)} of {amount(whole)}"


def span(interval: tuple[float, float] | None) -> str:
    """Format an interval of shares as a range of percentages."""
    return UNDEFINED if interval is None else f"{interval[0] * 100:.1f}–{interval[1]:.1%}"


def p_value(value: float) -> str:
    return "p < 0.001" if value < 0.001 else f"p = {value:.3f}"


def counted(count: float, noun: str, plural: str | None = None) -> str:
    """Format a count with its noun, as in "1 row" or "1,200 rows"."""
    return f"{amount(count)} {noun if count == 1 else plural or noun + 's'}"


def rows_or_weight(value: float, noun: str = "row") -> str:
    """Word what a matrix holds: rows, which are integers, or a sum of weights, which is a float."""
    return f"a weight of {amount(value)}" if isinstance(value, float) else counted(value, noun)


def one_line(text: str, limit: int = 60) -> str:
    """Shorten users' text, and drop control characters that would steer a terminal or reorder a line."""
    return text[:limit].translate(_CONTROLS) + ("…" if len(text) > limit else "")


def elide_middle(name: str, limit: int) -> str:
    """Shorten a name in the middle, since long names often differ only at their ends."""
    head = limit // 2
    return one_line(name if len(name) <= limit else f"{name[:head]}…{name[head + 1 - limit :]}", limit)


def quoted(name: str) -> str:
    return f'"{one_line(name)}"'


def listed(names: Sequence[str], limit: int = 5) -> str:
    """Join quoted names into a phrase: "a", "b" and 3 more."""
    shown = [quoted(name) for name in names[:limit]]
    if len(names) > limit:
        shown.append(f"{len(names) - limit:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def look_alike_key(name: str) -> str:
    """Return a name without its case, width, trailing punctuation, markup and unseen characters."""
    key = unicodedata.normalize("NFKC", name).casefold()
    if not key.isprintable():
        key = re.sub(_COLOUR_CODE, "", key)
        key = "".join(letter for letter in key if letter.isprintable() or letter.isspace())
    key = " ".join(key.replace("&nbsp;", " ").split()).rstrip(_TRAILING)
    if key.startswith(("<", "*", "`")) and (marked := re.fullmatch(_MARKUP, key)):
        key = marked["tagged"] or marked["stressed"]
    return key or name


def look_alike_groups(names: Iterable[str]) -> list[tuple[str, ...]]:
    """Find the groups of several names that share a `look_alike_key`."""
    groups = defaultdict(list)
    for name in names:
        groups[look_alike_key(name)].append(name)
    return [tuple(group) for group in groups.values() if len(group) > 1]


def renames_in_words(renamed: Mapping[str, str], most: int = 3) -> str:
    pairs = [f"{quoted(old)} as {quoted(new)}" for old, new in list(renamed.items())[:most]]
    more = f" and {len(renamed) - most:,} more" if len(renamed) > most else ""
    return ", ".join(pairs) + more
