"""Numbers and lists as they stand in a sentence."""

import difflib
import math
from collections.abc import Iterable, Sequence


def shorten(text: str, length: int = 60) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def listing(items: Iterable[object], most: int = 6) -> str:
    """'a, b and c', or 'a, b and 5 more'."""
    words = [str(item) for item in items]
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1:,} more"]
    return " and ".join([", ".join(words[:-1]), words[-1]]) if len(words) > 1 else "".join(words)


def counted(number: float, noun: str) -> str:
    """'1 case', '1,200 cases'."""
    return f"{number:,.0f} {noun}{'' if round(number) == 1 else 's'}"


def nearest(name: str, valid: Sequence[str]) -> str:
    """A sentence that offers the valid name nearest to a mistyped one, or lists the valid ones."""
    by_case = {option.casefold(): option for option in valid}
    close = difflib.get_close_matches(name.casefold(), by_case, n=1)
    if close:
        return f"Did you mean '{by_case[close[0]]}'?"
    return f"The choices are {listing(map(shorten, valid), 12)}." if valid else ""


def fixed(value: float, decimals: int, grouped: bool = False) -> str:
    """The one place that rounds. Halves go away from zero, as in SPSS, and nothing prints as -0."""
    return f"{value * (1 + 1e-15):z{',' * grouped}.{decimals}f}"


def bare(value: float, decimals: int = 3) -> str:
    """Without the leading zero, as SPSS and the APA print a value under 1."""
    text = fixed(value, decimals)
    return text.replace("0.", ".", 1) if text.lstrip("-").startswith("0.") else text


def percent(share: float, decimals: int = 1) -> str:
    """A share as a percent, which is never rounded to all or none."""
    if math.isnan(share):
        return "undefined"
    text, step = fixed(100 * share, decimals), 10.0**-decimals
    if float(text) == 100 and share < 1 - 1e-12:
        return f">{fixed(100 - step, decimals)}%"
    return f"<{fixed(step, decimals)}%" if float(text) == 0 and share > 1e-12 else f"{text}%"


def p_value(p: float) -> str:
    return "p < .001" if p < 0.001 else f"p = {bare(p)}"


def significant(value: float, digits: int = 3) -> str:
    """A measurement to about `digits` significant digits, without an exponent where that stays short."""
    if value == 0 or not 1e-6 <= abs(value) < 1e12:
        return f"{value:z.{digits}g}"
    text = fixed(value, max(0, digits - 1 - math.floor(math.log10(abs(value)))))
    return text.rstrip("0").rstrip(".") if "." in text else text
