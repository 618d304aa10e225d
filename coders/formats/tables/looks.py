"""What a column's cells show of its kind and its logical type."""

import warnings
from collections import defaultdict
from collections.abc import Iterable, Mapping
from enum import IntEnum
from typing import NamedTuple

from ....core.errors import DataError
from ....core.kinds import Kind
from ....core.locations import Location
from ....core.logical_types import LogicalType
from ....core.paths import FeaturePath
from ....core.wording import cut, listing, show
from ...logical.telling import only_reading

# With no more distinct texts than this among its numbers, a column was hardly meant as text.
MOST_STRAYS = 3


class Rank(IntEnum):
    """What a column's values take to hold them. Each holds those before it."""

    INT = 0
    LONG_ID = 1  # Whole numbers beyond 64 bits, which a float would round.
    FLOAT = 2
    UNCLEAR = 3  # Numbers in another spelling, or else text.
    BYTES = 4


_KINDS = {Rank.INT: Kind.INT, Rank.FLOAT: Kind.FLOAT}


class Cell(NamedTuple):
    where: Location
    text: bytes

    def __str__(self) -> str:
        return cut(show(self.text), 40)


class Seen(NamedTuple):
    """What some of a column shows. `|` gives what two parts show together."""

    rank: Rank
    types: tuple[LogicalType, ...] = ()  # Those that every value can be of, the nearest first.
    example: Cell | None = None  # The first cell that is no plain number.
    has_words: bool = False  # Whether a cell is no number in any form.
    has_codes: bool = False  # Whether a cell is text though it could be read as a number.
    surplus: int = 0  # The cells that are numbers, less those that are not.
    strays: Mapping[bytes, Location] = {}  # The first few words, and where each first is.

    def __or__(self, other: "Seen") -> "Seen":
        firsts = sorted([*self.strays.items(), *other.strays.items()], reverse=True)
        return Seen(
            max(self.rank, other.rank),
            tuple(logical_type for logical_type in self.types if logical_type in other.types),
            min(filter(None, (self.example, other.example)), default=None),
            self.has_words or other.has_words,
            self.has_codes or other.has_codes,
            self.surplus + other.surplus,
            dict(sorted(dict(firsts).items())[: MOST_STRAYS + 1]),
        )

    @property
    def kind(self) -> Kind:
        """Digits that are in the user's date format, such as 20240131, are text."""
        if any(logical_type.format for logical_type in self.types):
            return Kind.BYTES
        return _KINDS.get(self.rank, Kind.BYTES)

    @property
    def is_plainly_text(self) -> bool:
        """Whether no other cell could change how the column is read, or what is said of it."""
        return not self.types and (self.has_codes or len(self.strays) > MOST_STRAYS)


def kinds_of(columns: Mapping[FeaturePath, Seen]) -> dict[FeaturePath, Kind]:
    return {path: seen.kind for path, seen in sorted(columns.items())}


def types_of(
    columns: Mapping[FeaturePath, Seen], date_format: str | None
) -> dict[FeaturePath, LogicalType | None]:
    return {path: only_reading(seen.types, date_format) for path, seen in columns.items()}


def voice_doubts(columns: Mapping[FeaturePath, Seen], date_format: str | None) -> None:
    """Ask what numbers with commas mean, and warn of numbers and dates that are read as text."""
    spoilt: dict[Location, list[str]] = defaultdict(list)
    for path, seen in sorted(columns.items()):
        if seen.example is None or seen.is_plainly_text:
            continue
        name, example = repr(str(path)), seen.example
        if seen.rank == Rank.UNCLEAR:
            raise DataError(
                f"{example.where}: {name} has numbers such as {example}; give --decimal , or "
                "--thousands , to say what the comma means (1.234,5 takes --decimal , "
                "--thousands .), or --decimal . to keep them as text"
            )
        if seen.types:
            if not only_reading(seen.types, date_format):
                formats = " or ".join(repr(each.format) for each in seen.types)
                _warn(
                    f"{example.where}: {name} is read as text, since dates such as {example} can "
                    f"be read in more than one way. Say which with --date-format {formats}"
                )
        elif not seen.has_words:
            _warn(
                f"{example.where}: {name} is read as text, since its numbers are written as "
                f"{example}. Name what groups their digits with --thousands, or save them with "
                "no units, currencies or brackets, and with - in front"
            )
        elif seen.strays and seen.surplus > 0:
            stray = min(Cell(where, text) for text, where in seen.strays.items())
            spoilt[stray.where].append(f"{stray} in {name}")
    for where, causes in sorted(spoilt.items()):
        _warn(
            f"{where}: a column of numbers is read as text because of {listing(causes)}. Remove a "
            "row of totals or units, name marks for no value with --missing-values, or give a "
            "schema"
        )


def warn_if_unused(date_format: str, types: Iterable[LogicalType | None]) -> None:
    if not any(found and found.format.startswith(date_format) for found in types):
        _warn(f"no column has all its values in the date format {date_format!r}")


def _warn(message: str) -> None:
    warnings.warn(message, stacklevel=1)
