"""Making Dask deal numbered keys to its partitions in turn.

Dask places a key by the hash of its token. With as many readers as partitions, a third of the
partitions would get no reader, and others several.
"""

import math
from dataclasses import dataclass
from functools import cache
from itertools import count
from typing import Any

_MOST_BRANCHES = 32  # Of one stage of Dask's shuffle.


@dataclass(frozen=True)
class Turn:
    """A number as a key, with a token that sends it to a partition of our choice."""

    number: int
    token: int

    def __dask_tokenize__(self) -> int:
        return self.token


def in_turn(pair: tuple[Any, Any], partitions: int) -> tuple[Any, Any]:
    key, value = pair
    if isinstance(key, int):
        key = Turn(key, _tokens(partitions)[key % partitions])
    return key, value


@cache
def _tokens(partitions: int) -> list[int]:
    """A token for each of so many different partitions."""
    from dask.base import tokenize

    # A shuffle in several stages rounds the number of partitions up to a power.
    stages = math.ceil(math.log(partitions, _MOST_BRANCHES)) or 1
    places = math.ceil(partitions ** (1 / stages)) ** stages
    tokens: dict[int, int] = {}
    candidates = count()
    while len(tokens) < partitions:
        token = next(candidates)
        tokens.setdefault(int(tokenize(Turn(0, token)), 16) % places, token)
    return list(tokens.values())
