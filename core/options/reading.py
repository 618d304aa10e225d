"""How files are read."""

import string
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import msgspec

from ..errors import OptionError
from .fields import Positive, check_fields, option

MAX_FEATURES = 50_000
EMPTY_ROW_ADVICE = (
    "Give --empty-rows keep if they are records with every value missing, or --empty-rows skip."
)


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """How files are read. Each option is also a flag, and a key of a config file.

    Examples:
        >>> frame.to_csv("prices.csv", sep=";", decimal=",", index=False)
        >>> commas = beamgauge.ReadOptions(decimal=",")
        >>> beamgauge.compute_profile("prices.csv", read_options=commas)
        <Profile: 3 records, 2 features>
    """

    format: Literal["auto", "tfrecord", "parquet", "csv", "jsonl"] = option(
        "auto", "the files' format, csv also for TSV; auto goes by content"
    )
    compression: Literal["auto", "none", "gzip", "zlib", "zstd"] = option(
        "auto", "the files' compression; auto goes by content"
    )
    record_type: Literal["auto", "example", "sequence_example"] = option(
        "auto", "what the records are; example passes over feature lists"
    )
    on_bad_record: Literal["fail", "skip"] = option(
        "fail", "stop at an unreadable record, or set it aside, count it and go on"
    )
    max_record_bytes: Positive = option(64 << 20, "refuse a larger record", "N")
    partition_columns: bool | None = option(
        None,
        "make a column of each key=value folder (default: yes, but not for what feeds a trainer)",
    )
    encoding: str = option("utf-8", "the encoding of CSV and JSON Lines", "NAME")
    delimiter: str | None = option(
        None, "what separates the cells of CSV (default: comma, tab, semicolon or |)", "CHAR"
    )
    quote: str = option(
        "auto", 'what encloses a cell of CSV, or none; auto is ", and warns of stray ones', "CHAR"
    )
    escape: str | None = option(
        None, "what makes a quote in CSV ordinary text, such as \\ (default: doubling it)", "CHAR"
    )
    empty_rows: Literal["auto", "skip", "keep"] = option(
        "auto", "whether CSV rows of delimiters alone are records; auto skips them, and warns"
    )
    column_names: list[str] | None = option(None, "the columns of CSV with no header", "NAME")
    skip_rows: Annotated[int, msgspec.Meta(ge=0)] | None = option(
        None, "the rows of CSV that stand above the table, empty ones too", "N"
    )
    missing_values: list[str] | None = option(
        None,
        "what marks a missing cell of CSV, if not NA, null and the like among numbers",
        "TEXT",
        may_be_empty=True,
    )
    decimal: Literal["auto", ".", ","] = option(
        "auto", "the decimal mark of CSV; auto is a point, and asks about numbers with commas"
    )
    thousands: str | None = option(None, "what groups the digits of numbers in CSV", "CHAR")
    date_format: str | None = option(
        None, "how tables write dates, such as %d/%m/%Y, if not as 2024-01-31", "FORMAT"
    )

    def __post_init__(self) -> None:
        check_fields(self)
        if self.delimiter in ("tab", r"\t"):  # A tab is hard to type.
            object.__setattr__(self, "delimiter", "\t")
        for name, mark in ("delimiter", self.delimiter), ("thousands", self.thousands):
            if mark is not None and (len(mark.encode()) != 1 or mark in '"\r\n0123456789'):
                raise OptionError(f"{name} cannot be {mark!r}: it is one ASCII mark, such as ;")
        for name, mark in ("quote", self.quote), ("escape", self.escape):
            if mark is None or (name == "quote" and mark in ("auto", "none")):
                continue
            if (
                len(mark) != 1
                or mark not in string.punctuation
                or mark in (self.delimiter or ",;|")
            ):
                raise OptionError(
                    f"{name} cannot be {mark!r}: it is one ASCII mark, and no delimiter"
                )
        if self.thousands == self.decimal.replace("auto", "."):
            raise OptionError(f"thousands and decimal are both {self.thousands!r}")
        if self.date_format is not None:
            _check_date_format(self.date_format)
        if self.column_names is not None and not self.column_names:
            raise OptionError("column_names is empty")
        try:
            "".encode(self.encoding)
        except LookupError:
            raise OptionError(f"there is no text encoding {self.encoding!r}") from None


def _check_date_format(date_format: str) -> None:
    from ..logical_types import type_of_format  # It imports NumPy, which --help can do without.

    if type_of_format(date_format) is None:
        raise OptionError(
            f"date_format cannot be {date_format!r}: it is a format of strptime with a "
            "year, a month and a day, such as %d/%m/%Y, or with a time of day"
        )


@dataclass(frozen=True, kw_only=True)
class Selection:
    """What a job wants of its input, so that a reader can spare itself the rest."""

    only: frozenset[Any] | None = None  # FeaturePaths; None for all.
    max_features: int = MAX_FEATURES
    sample_rate: float | None = None
    sample_seed: int = 0
    schema: Any = None  # Decides the types of a table's columns.
    partition_columns: bool = False  # Whether it wants them all, unless the options say.
