"""How a raw value prints. Values stay unrounded until a writer asks."""

import math
from dataclasses import dataclass
from typing import Literal

from lda_report.phrases import bare, fixed, significant

Value = float | str | None
SMALLEST_P = 0.001


@dataclass(frozen=True)
class Format:
    """`digits` counts decimals, or significant digits for a measurement. `empty` prints for a missing value."""

    kind: Literal["fixed", "coefficient", "p", "count", "measurement", "text"]
    digits: int = 3
    empty: str = ""

    def text(self, value: Value) -> str:
        if value is None or isinstance(value, str):
            return self.empty if value is None else value
        if self.is_scientific(value):
            return f"{value:.2E}".replace("E-0", "E-").replace("E+0", "E+")
        match self.kind:
            case "p" if value < SMALLEST_P:
                return "<.001"
            case "measurement":
                return significant(value, self.digits)
            case "count":
                return fixed(value, self.decimals(value))
        return bare(value, self.decimals(value))

    def decimals(self, value: float) -> int:
        if self.kind == "count":
            return 0 if abs(value - round(value)) < 1e-9 else 1
        if self.kind == "measurement":
            return len(significant(value, self.digits).partition(".")[2])
        # A coefficient that would print as .000 keeps three significant digits.
        small = self.kind == "coefficient" and 0 < abs(value) < 0.5 * 10.0**-self.digits
        return 2 - math.floor(math.log10(abs(value))) if small else self.digits

    def is_scientific(self, value: float) -> bool:
        return self.kind != "measurement" and (
            abs(value) >= 1e12 or (self.kind == "coefficient" and 0 < abs(value) < 1e-6)
        )


DECIMAL = Format("fixed")
TWO_PLACES = Format("fixed", 2)
PERCENT = Format("fixed", 1)
COEFFICIENT = Format("coefficient")
P_VALUE = Format("p")
COUNT = Format("count")
MEASUREMENT = Format("measurement", 4)
TEXT = Format("text")
PERCENT_OR_UNDEFINED = Format("fixed", 1, "undefined")
DECIMAL_OR_UNDEFINED = Format("fixed", 3, "undefined")
