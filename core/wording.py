"""Numbers and users' values, as messages show them."""

from collections.abc import Iterable
from decimal import ROUND_FLOOR, Context
from typing import TypeAlias

import numpy as np

Value: TypeAlias = bytes | int | float


def as_text(value: bytes) -> str:
    return value.decode("utf-8", "backslashreplace")


def show(value: Value | str) -> str:
    """Text in quotes, and numbers with just enough digits to tell them from their neighbours."""
    if isinstance(value, bytes | str):
        try:
            return repr(value if isinstance(value, str) else value.decode())
        except UnicodeDecodeError:
            return repr(value)
    if isinstance(value, float) and abs(value) < 2**24 and float(np.float32(value)) == value:
        value = float(str(np.float32(value)))
    return str(value).removesuffix(".0")


def show_apart(*numbers: float) -> list[str]:
    """The numbers in three digits, or as many as tell them apart. Whole digits all stay."""
    for digits in range(3, 18):
        shown = [_in_digits(number, digits) for number in numbers]
        if len(set(shown)) == len(set(numbers)):
            break
    return shown


def _in_digits(number: float, digits: int) -> str:
    if 10 ** (digits - 1) <= abs(number) < 1e15:
        return f"{number:,.0f}"
    return f"{number:,.{digits}g}"


def capitalized(text: str) -> str:
    """Unlike str.capitalize, it leaves the other letters as they are."""
    return text[:1].upper() + text[1:]


def listing(items: Iterable[str], most: int = 5) -> str:
    items = list(items)
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + rest


def count(number: float, noun: str) -> str:
    digits = f"{number:,.0f}" if number == int(number) else f"{number:,.6g}"
    return f"{digits} {noun}{'' if number == 1 else 's'}"


def percent(share: float) -> str:
    """A share as a percentage, which is never rounded to 0% or 100%."""
    digits = next(n for n in range(3, 18) if share >= 1 or float(f"{100 * share:.{n}g}") < 100)
    shown = np.format_float_positional(100 * share, digits, fractional=False, trim="-")
    return f"{shown}%"


def round_down(share: float) -> float:
    """A share in three significant digits that is no more than it, to go in a schema."""
    return float(Context(3, ROUND_FLOOR).create_decimal(repr(float(share))))


def round_up(share: float) -> float:
    return -round_down(-share)


def cut(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def printable(text: str) -> str:
    """Text that cannot steer a terminal, reorder a line or break a file: the rest is escaped."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
