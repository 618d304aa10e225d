"""Values that must be in some format: URLs, knowledge-graph ids, times and times of day."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from tensorflow_metadata.proto.v0 import schema_pb2

from ....coders.columns import Indices
from ....coders.patterns import matching
from ....coders.times import are_times, time_pattern, unix_range
from ....core.kinds import Kind
from ..constraint import Constraint, ValueConstraint
from ..declared import DOMAIN_SPECIFICATION, Declared
from .numbers import IntAtLeast, IntAtMost

FIELDS = """
    Feature.url_domain Feature.mid_domain
    Feature.time_domain TimeDomain.string_format TimeDomain.integer_format
    Feature.time_of_day_domain TimeOfDayDomain.string_format TimeOfDayDomain.integer_format
"""


def of_feature(declared: Declared) -> Iterator[Constraint]:
    field = declared.domain_field
    if field in ("url_domain", "mid_domain") and declared.kinds(Kind.BYTES):
        yield (Url if field == "url_domain" else Mid)(*declared.values_of(Kind.BYTES))
    elif field in ("time_domain", "time_of_day_domain"):
        if declared.domain.HasField("string_format") and declared.kinds(Kind.BYTES):
            yield from _of_strings(declared)
        elif declared.domain.integer_format and declared.kinds(Kind.INT):
            yield from _of_integers(declared)


def _of_strings(declared: Declared) -> Iterator[Constraint]:
    try:
        time_pattern(declared.domain.string_format)
    except ValueError as error:
        field = f"{declared.domain_field}.string_format"
        yield declared.flaw(DOMAIN_SPECIFICATION, f"in {field}, {error}", remove=field)
        return
    if not declared.holds_any_kind:
        yield Time(*declared.values_of(Kind.BYTES), declared.domain.string_format)


def _of_integers(declared: Declared) -> Iterator[Constraint]:
    about = declared.values_of(Kind.INT)
    if declared.domain_field == "time_of_day_domain":
        yield from (NotBeforeMidnight(*about, 0), PackedTime(*about))
        return
    unit = schema_pb2.TimeDomain.IntegerTimeFormat.Name(declared.domain.integer_format)
    first, last = unix_range(unit, 1, 9999)
    # Every int64 of nanoseconds is in those years. With a logical type, the unit may be another.
    if last < 2**63 and not declared.holds_any_kind:
        yield from (FromYearOne(*about, first, unit), UpToYear9999(*about, last, unit))


class Formatted(ValueConstraint):
    pattern: ClassVar[str]

    headline = "Values in the wrong format"
    anomaly, fault = "ENUM_TYPE_UNEXPECTED_STRING_VALUES", "there are other values"

    def offending(self, values: Any) -> Indices:
        return np.flatnonzero(~matching(values, self.pattern))


class Url(Formatted):
    expected = "URLs with a scheme and a host, and no spaces"
    pattern = (
        r"(?i)^[a-z][a-z\d+.-]*://([^\x00- /?#@]*@)?"  # The scheme and any user,
        r"([^\x00- /?#@:\[\]]+|\[[\da-f:.]+\])(:\d*)?"  # the host and any port,
        r"([/?#][^\x00- ]*)?$"  # and the rest.
    )
    stored_as = "Url(path={path}, kind={kind})"


class Mid(Formatted):
    expected = "knowledge-graph ids, such as /m/0dl567"
    pattern = "^/[mg]/[0-9a-z_]+$"
    stored_as = "Mid(path={path}, kind={kind})"


@dataclass(frozen=True)
class Time(Formatted):
    format: str

    stored_as = "Time(path={path}, kind={kind}, format={format})"

    @property
    def expected(self) -> str:
        return f"real times in the format {self.format!r}"

    def offending(self, values: Any) -> Indices:
        return np.flatnonzero(~are_times(values, self.format))


@dataclass(frozen=True)
class FromYearOne(IntAtLeast):
    unit: str

    fault, repair, watches_values = "there are earlier times", ValueConstraint.repair, False
    stored_as = "FromYearOne(path={path}, kind={kind}, limit={limit}, unit={unit})"

    @property
    def expected(self) -> str:
        return f"times in {self.unit} from the year 1 on"


@dataclass(frozen=True)
class UpToYear9999(IntAtMost):
    unit: str

    fault, repair, watches_values = "there are later times", ValueConstraint.repair, False
    stored_as = "UpToYear9999(path={path}, kind={kind}, limit={limit}, unit={unit})"

    @property
    def expected(self) -> str:
        return f"times in {self.unit} up to the year 9999"


class NotBeforeMidnight(IntAtLeast):
    expected, fault = "times of day in PACKED_64_NANOS", "there are negative numbers"
    repair = ValueConstraint.repair
    stored_as = "NotBeforeMidnight(path={path}, kind={kind}, limit={limit})"


class PackedTime(ValueConstraint):
    headline = Formatted.headline
    anomaly, expected = "INT_TYPE_BIG_INT", NotBeforeMidnight.expected
    fault = "the hours, minutes, seconds or nanoseconds are out of range"
    stored_as = "PackedTime(path={path}, kind={kind})"

    def offending(self, values: Any) -> Indices:
        nanos, seconds, minutes = values & (1 << 30) - 1, values >> 30 & 63, values >> 36 & 63
        is_late = (nanos >= 10**9) | (seconds > 59) | (minutes > 59) | (values >> 42 > 23)
        return np.flatnonzero(is_late & (values >= 0))
