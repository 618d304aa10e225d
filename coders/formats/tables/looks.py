"""What a column's cells show of its kind."""

import warnings
from collections import defaultdict
from collections.abc import Mapping
from enum import IntEnum
from typing import NamedTuple

from ....core.errors import DataError
from ....core.kinds import Kind
from ....core.locations import Location
from ....core.paths import FeaturePath
from ....core.wording import cut, listing, show

# With no more distinct texts than this among its numbers, a column was hardly meant as text.
MOST_STRAYS = 3


class Rank(IntEnum):
    """What a column's values take to hold them. Each holds those before it."""

    INT = 0
    FLOAT = 1
    UNCLEAR = 2  # Numbers in another spelling, or else text.
    BYTES = 3


class Seen(NamedTuple):
    rank: Rank
    question: str = ""  # To ask if the rank stays UNCLEAR.
    surplus: int = 0  # The cells that are numbers, less those that are not.
    strays: Mapping[bytes, Location] = {}  # Where each text first is, if it might be a number.

    def __or__(self, other: "Seen") -> "Seen":
        rank, question = max(self[:2], other[:2])
        firsts = sorted([*self.strays.items(), *other.strays.items()], reverse=True)
        strays = dict(sorted(dict(firsts).items())[: MOST_STRAYS + 1])
        return Seen(rank, question, self.surplus + other.surplus, strays)

    @property
    def is_plainly_text(self) -> bool:
        return self.rank == Rank.BYTES and not 0 < len(self.strays) <= MOST_STRAYS


def kinds_of(columns: Mapping[FeaturePath, Seen]) -> dict[FeaturePath, Kind]:
    """Asks where the cells leave a doubt, and tells where a few have made numbers text."""
    spoilt: dict[Location, dict[str, bytes]] = defaultdict(dict)
    for path, seen in sorted(columns.items()):
        if seen.rank == Rank.UNCLEAR:
            raise DataError(seen.question)
        if seen.rank == Rank.BYTES and not seen.is_plainly_text and seen.surplus > 0:
            where, text = min((where, text) for text, where in seen.strays.items())
            spoilt[where][str(path)] = text
    for where, texts in sorted(spoilt.items()):
        causes = listing(f"{cut(show(text), 40)} in {name!r}" for name, text in texts.items())
        warnings.warn(
            f"{where}: a column of numbers is read as text because of {causes}. Remove a row of "
            "totals or units, name marks for no value with --missing-values, or give a schema",
            stacklevel=1,
        )
    return {path: Kind[seen.rank.name] for path, seen in sorted(columns.items())}
