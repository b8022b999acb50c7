"""Word each class's F1 and specificity in a What if matrix."""

import numpy as np

from rightwrong.metrics.classification import Figures
from rightwrong.metrics.what_if import WhatIf
from rightwrong.support.formatting import counted, decimal, elide_middle, one_line, percent

_MOST_NAMED = 12


def figures_of(what_if: WhatIf) -> Figures:
    return Figures(what_if.counts, no_class=what_if.unread)


def class_f1_text(edited: WhatIf, start: WhatIf) -> tuple[str, str]:
    """Return a line with each class's F1, and a longer text with its specificity and the actual figures.

    The classes that the edits have moved come first, and then the weakest.
    """
    now, before = figures_of(edited), figures_of(start)
    places = {name: place for place, name in enumerate(start.classes)}
    was = np.array([places.get(name, -1) for name in edited.classes])
    f1, old_f1, old_specificity = (
        now.f1[: len(was)],
        *(np.append(own, [np.nan])[was] for own in (before.f1, before.specificity)),
    )
    codes = np.lexsort((f1, np.isclose(f1, old_f1, equal_nan=True)))[:_MOST_NAMED].tolist()
    line = " · ".join(f"{elide_middle(edited.names[code], 16)} {decimal(f1[code])}" for code in codes)
    lines = [
        f"{one_line(edited.names[code])}: F1 {_beside(decimal(f1[code]), decimal(old_f1[code]))}, "
        f"specificity {_beside(percent(now.specificity[code]), percent(old_specificity[code]))}."
        for code in codes
    ]
    if more := len(was) - len(codes):
        lines.append(f"And {counted(more, 'more class', 'more classes')}.")
    return f"F1: {line}", "\n".join(lines)


def _beside(edited: str, actual: str) -> str:
    return edited if edited == actual else f"{edited} (actually {actual})"
