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
from ...logical.detection import unambiguous_type

# With no more distinct texts than this among its numbers, a column was hardly meant as text.
MOST_WORDS = 3


class Rank(IntEnum):
    """What a column's values take to hold them. Each holds those before it."""

    INT = 0
    LONG_ID = 1  # Whole numbers beyond 64 bits, which a float would round.
    FLOAT = 2
    UNCLEAR = 3  # Numbers in another format, or else text.
    BYTES = 4


_KINDS = {Rank.INT: Kind.INT, Rank.FLOAT: Kind.FLOAT}


class Cell(NamedTuple):
    where: Location
    text: bytes

    def __str__(self) -> str:
        return cut(show(self.text), 40)


class Evidence(NamedTuple):
    """What some of a column shows. `|` gives what two parts show together."""

    rank: Rank
    types: tuple[LogicalType, ...] = ()  # Those that every value can be of, the nearest first.
    example: Cell | None = None  # The first cell that is no plain number.
    has_text: bool = False  # Whether a cell is no number in any form.
    has_codes: bool = False  # Whether a cell is text though it could be read as a number.
    excess_numbers: int = 0  # The cells that are numbers, less those that are not.
    words: Mapping[bytes, Location] = {}  # The first few words, and where each first is.
    has_long_integers: bool = False  # Whether a float may round one of its whole numbers.
    bad_date: Cell | None = None  # The first cell that is no date, where most cells are.

    def __or__(self, other: "Evidence") -> "Evidence":
        firsts = sorted([*self.words.items(), *other.words.items()], reverse=True)
        return Evidence(
            max(self.rank, other.rank),
            tuple(logical_type for logical_type in self.types if logical_type in other.types),
            min(filter(None, (self.example, other.example)), default=None),
            self.has_text or other.has_text,
            self.has_codes or other.has_codes,
            self.excess_numbers + other.excess_numbers,
            dict(sorted(dict(firsts).items())[: MOST_WORDS + 1]),
            self.has_long_integers or other.has_long_integers,
            min(filter(None, (self.bad_date, other.bad_date)), default=None),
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
        return not self.types and (self.has_codes or len(self.words) > MOST_WORDS)


def kinds_of(columns: Mapping[FeaturePath, Evidence]) -> dict[FeaturePath, Kind]:
    return {path: evidence.kind for path, evidence in sorted(columns.items())}


def types_of(
    columns: Mapping[FeaturePath, Evidence], date_format: str | None
) -> dict[FeaturePath, LogicalType | None]:
    return {
        path: unambiguous_type(evidence.types, date_format) for path, evidence in columns.items()
    }


def report_ambiguities(
    columns: Mapping[FeaturePath, Evidence], date_format: str | None, advice_on_words: str
) -> None:
    """Ask what numbers with commas mean, and warn of numbers and dates that are read as text."""
    causes_by_row: dict[Location, list[str]] = defaultdict(list)
    for path, evidence in sorted(columns.items()):
        name, example = repr(str(path)), evidence.example
        if evidence.has_long_integers and evidence.kind == Kind.FLOAT:
            _warn(
                f"{name} has numbers with a point, so it is read as FLOAT, which rounds its whole "
                "numbers of 16 digits or more. To keep them, give a schema that says INT or BYTES"
            )
        if bad_date := evidence.bad_date:
            _warn(
                f"{bad_date.where}: {name} is read as text and not as dates, because of "
                f"{bad_date}. Under a schema that says it has dates, such a value is a finding"
            )
        if example is None or evidence.is_plainly_text or bad_date:
            continue
        if evidence.rank == Rank.UNCLEAR:
            raise DataError(
                f"{example.where}: {name} has numbers such as {example}; give --decimal , or "
                "--thousands , to say what the comma means (1.234,5 takes --decimal , "
                "--thousands .), or --decimal . to keep them as text"
            )
        if evidence.types:
            if not unambiguous_type(evidence.types, date_format):
                formats = " or ".join(repr(each.format) for each in evidence.types)
                _warn(
                    f"{example.where}: {name} is read as text, since dates such as {example} can "
                    f"be read in more than one way. Say which with --date-format {formats}"
                )
        elif not evidence.has_text:
            _warn(
                f"{example.where}: {name} is read as text, since its numbers are written as "
                f"{example}. Name what groups their digits with --thousands, or save them with "
                "no units, currencies or brackets, and with - in front"
            )
        elif evidence.words and evidence.excess_numbers > 0:
            word = min(Cell(where, text) for text, where in evidence.words.items())
            causes_by_row[word.where].append(f"{word} in {name}")
    for where, causes in sorted(causes_by_row.items()):
        cause = f"a column of numbers is read as text because of {listing(causes)}"
        _warn(f"{where}: {cause}. {advice_on_words}")


def warn_if_unused(date_format: str, types: Iterable[LogicalType | None]) -> None:
    if not any(found and found.format.startswith(date_format) for found in types):
        _warn(f"no column has all its values in the date format {date_format!r}")


def _warn(message: str) -> None:
    warnings.warn(message, stacklevel=1)
