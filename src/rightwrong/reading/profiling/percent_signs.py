"""Find the percent signs in a column's cells, and put its numbers on one scale."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from rightwrong.dataset.arrow import Cells, to_mask
from rightwrong.metrics.scores.conversions import ROUNDING
from rightwrong.support.array_types import Floats, Mask

_WIDE_PERCENT = "\N{FULLWIDTH PERCENT SIGN}"


@dataclass(frozen=True, eq=False)
class PercentCells:
    """A column's numbers as they are written, and which have the sign. A sign alone is no number."""

    numbers: Floats
    signed: Mask

    @cached_property
    def unsigned(self) -> Floats:
        return self.numbers[~self.signed & ~np.isnan(self.numbers)]

    @cached_property
    def mostly_signed(self) -> bool:
        return bool(np.count_nonzero(~np.isnan(self.numbers)) > 2 * len(self.unsigned))

    def unsigned_within(self, highest: float) -> bool:
        return bool(((self.unsigned >= -ROUNDING) & (self.unsigned <= highest * (1 + ROUNDING))).all())

    def on_one_scale(self) -> Floats:
        """Read 85% as 0.85 among fractions, and otherwise on the scale that most of the cells have."""
        if self.unsigned_within(1):
            return np.where(self.signed, self.numbers / 100, self.numbers)
        return self.numbers / 100 if self.mostly_signed else self.numbers

    def doubt(self) -> str | None:
        """Say how the cells were read, if the signs leave that in doubt."""
        if self.unsigned_within(1) and self.unsigned.any():
            return "Those without it are read as fractions, so 0.5 as 50%."
        if not self.unsigned_within(100) and not self.mostly_signed:
            return "The others are no percentages, so the sign is ignored."
        return None


def percent_signed(cells: Cells) -> Mask:
    """Mark the text cells that end in a percent sign or, as Turkish writes it, begin with one."""
    cells = pc.utf8_trim_whitespace(cells)
    at_end = pc.or_(pc.ends_with(cells, "%"), pc.ends_with(cells, _WIDE_PERCENT))
    return to_mask(pc.or_(at_end, pc.starts_with(cells, "%")))


def without_percent(cells: Cells) -> Cells:
    return pc.utf8_ltrim(pc.utf8_rtrim(cells, f"%{_WIDE_PERCENT} \t\xa0\u202f"), "% ")
