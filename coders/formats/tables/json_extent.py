"""How much JSON Arrow is given at once. It recurses, and makes a cell of each name in each row."""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow.compute as pc

from ...columns import Indices, Strings
from .text import Fault

DEEPEST = 100
_MOST_CELLS = 1 << 22
_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?')


def portions(texts: Strings, lines: Indices, most_names: int) -> Iterator[Indices | Fault]:
    """Runs of these consecutive lines that are safe to parse, and the lines that never are."""
    text = texts.data[texts.offsets[lines[0]] : texts.offsets[lines[-1] + 1]]
    names, depth = _count_names(text), _depth(text)
    if names <= most_names and names * (len(lines) - 1) <= _MOST_CELLS and depth <= DEEPEST:
        yield lines
    elif len(lines) > 1:
        for half in np.array_split(lines, 2):
            yield from portions(texts, half, most_names)
    elif names > most_names:
        yield Fault(
            int(lines[0]),
            f"the object has more than {most_names:,} features; "
            "if that is meant, raise max_features (--max-features)",
        )
    elif _depth(np.frombuffer(_STRING.sub(b"", text.data), np.uint8)) > DEEPEST:
        yield Fault(int(lines[0]), f"the object is nested more than {DEEPEST} deep")
    else:
        yield lines


def _count_names(text: np.ndarray) -> int:
    """The distinct strings that a colon follows at once."""
    quotes = np.flatnonzero(text[:-1] == ord('"'))
    ends = quotes[1:]
    names = np.flatnonzero((text[ends + 1] == ord(":")) & (text[ends - 1] != ord("\\")))
    return len(names) and len(pc.unique(Strings(quotes, text)[names].to_arrow()))


def _depth(text: np.ndarray) -> int:
    """Of all brackets and braces, also those in strings."""
    folded = text | 0x20  # A bracket and a brace differ in this bit alone.
    marks = folded[(folded == ord("{")) | (folded == ord("}"))]
    levels = np.cumsum(np.where(marks == ord("{"), 1, -1))
    return int(levels.max(initial=0) - levels.min(initial=0))
