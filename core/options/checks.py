"""Checks as users write them, in a config file or in Python."""

import os
import re
import reprlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import date, timedelta
from typing import Annotated, Any, TypeAlias

import msgspec
from msgspec import Meta, structs

from ..errors import BeamgaugeError, OptionError, did_you_mean
from .gate import Severity

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 7 * 86_400}
_SPAN_PART = r"(\d+(?:\.\d+)?) *([smhdw]) *"

Text: TypeAlias = Annotated[str, Meta(min_length=1)]
Names: TypeAlias = Text | Annotated[list[Text], Meta(min_length=1)]
Fraction: TypeAlias = Annotated[float, Meta(ge=0, le=1)]


def _about(description: str) -> Meta:
    return Meta(description=description)


class Check(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """What every kind of check may have."""

    name: Annotated[Text | None, _about("What findings and rules call the check.")] = None
    severity: Severity | None = None
    tolerance: Annotated[Fraction | None, _about("The share of records that may fail.")] = None
    by: Annotated[Names | None, _about("Check each group of these features' values.")] = None
    when: Annotated[Text | None, _about("SQL. Check only the records of which it is true.")] = None
    lists: Annotated[Names | None, _about("The features that SQL is to read as lists.")] = None

    @property
    def usual_name(self) -> str:
        raise NotImplementedError


class RowCheck(Check, frozen=True, kw_only=True):
    """A condition that each record meets."""

    row: Annotated[Any, Meta(description="SQL.", extra_json_schema={"type": "string"})]

    def __post_init__(self) -> None:
        if not (callable(self.row) or (isinstance(self.row, str) and self.row.strip())):
            raise ValueError(f"row is {self.row!r}; write SQL, or in Python a function")

    @property
    def usual_name(self) -> str:
        if isinstance(self.row, str):
            return self.row
        return getattr(self.row, "__name__", type(self.row).__name__)


class ShareCheck(Check, frozen=True, kw_only=True):
    """Bounds on the share of the records that meet a condition."""

    share: Annotated[Text, _about("SQL.")]
    min: Fraction | None = None
    max: Fraction | None = None

    def __post_init__(self) -> None:
        _require_bounds(self.min, self.max)

    @property
    def usual_name(self) -> str:
        return f"share of {self.share}"


class MetricCheck(Check, frozen=True, kw_only=True):
    """Bounds on a metric of a feature. With no feature, `count` is the number of records."""

    metric: Text
    feature: Text | None = None
    min: Annotated[int | float | str | None, _about("A number, or a time.")] = None
    max: Annotated[int | float | str | None, _about("A number, or a time.")] = None

    def __post_init__(self) -> None:
        _require_bounds(self.min, self.max)
        _require_groups_to_tolerate(self, "widen min or max")

    @property
    def usual_name(self) -> str:
        return f"{self.metric} of {self.feature or 'records'}"


class UniqueCheck(Check, frozen=True, kw_only=True):
    """No two records have the same values of these features."""

    unique: Names

    @property
    def usual_name(self) -> str:
        return f"unique {', '.join(as_list(self.unique))}"


class InCheck(Check, frozen=True, kw_only=True):
    """Each value of a feature is in a column of a file, or in a list."""

    feature: Text
    reference: Text | Annotated[list[str | bool | int | float], Meta(min_length=1)] = msgspec.field(
        name="in"
    )
    column: Annotated[Text | None, _about("By default it has the feature's name.")] = None

    def __post_init__(self) -> None:
        if self.column and isinstance(self.reference, list):
            raise ValueError("column goes with a file, not with a list of values")

    @property
    def usual_name(self) -> str:
        return (
            f"{self.feature} in {self.reference if isinstance(self.reference, str) else 'a list'}"
        )


class FreshCheck(Check, frozen=True, kw_only=True):
    """The newest value of a time is no older than a span."""

    fresh: Text
    within: Annotated[str, _about("Such as 90m, 36h, 1d or 2w.")]

    def __post_init__(self) -> None:
        if not re.fullmatch(f"(?:{_SPAN_PART})+", self.within):
            raise ValueError(f"within is {self.within!r}; write {_SPAN}")
        _require_groups_to_tolerate(self, "lengthen within")

    @property
    def seconds(self) -> float:
        parts = re.findall(_SPAN_PART, self.within)
        return sum(float(number) * _SECONDS[unit] for number, unit in parts)

    @property
    def usual_name(self) -> str:
        return f"fresh {self.fresh}"


# Each kind of check, by the key that tells it.
KINDS: dict[str, type[Check]] = {
    "row": RowCheck,
    "share": ShareCheck,
    "metric": MetricCheck,
    "unique": UniqueCheck,
    "in": InCheck,
    "fresh": FreshCheck,
}

_SHARE, _SPAN = "a share from 0 to 1, such as 0.05", "a span such as 90m, 36h, 1d or 2w"
# How the value of each key is written.
_FORMS = {
    **dict.fromkeys(("row", "share", "when"), "a condition in SQL"),
    **dict.fromkeys(("feature", "fresh", "column", "metric", "name"), "a name"),
    **dict.fromkeys(("unique", "by", "lists"), "a feature, or a list of features"),
    **dict.fromkeys(("min", "max"), "a number or a time"),
    "in": "the path of a file, or a list of values with no null",
    "severity": "error, warning or note",
    "tolerance": _SHARE,
    "within": _SPAN,
}


class Located(dict[str, Any]):
    """A mapping that knows its file and line."""

    place = ""


def as_list(names: str | list[str] | None) -> list[str]:
    return [names] if isinstance(names, str) else names or []


def parse_checks(written: Iterable[Any] | None) -> list[tuple[str, Check]]:
    """Each check with the place where it is written. All get names, and no two the same."""
    if not isinstance(written, list | tuple | None):
        raise OptionError(f"checks must be a list, not a {type(written).__name__}")
    parsed, uses = [], Counter[str]()
    for number, entry in enumerate(written or ()):
        place = getattr(entry, "place", "") or f"checks[{number}]"
        with blaming_check(place):
            check = _parse(entry)
            name = check.name or " ".join(check.usual_name.split())
            if uses[name] and check.name:
                raise OptionError(f"two checks are named {name!r}")
        uses[name] += 1
        numbered = name if uses[name] == 1 else f"{name} ({uses[name]})"
        parsed.append((place, structs.replace(check, name=numbered)))
    return parsed


def reference_files(written: Iterable[Any] | None) -> list[str]:
    """The files that the checks with `in` name."""
    references = (check.reference for _, check in parse_checks(written) if type(check) is InCheck)
    return [reference for reference in references if isinstance(reference, str)]


@contextmanager
def blaming_check(place: str) -> Iterator[None]:
    """Whatever keeps a check from working is told with its place."""
    try:
        yield
    except BeamgaugeError as error:
        raise OptionError(f"{place}: {error}") from None
    except Exception as error:  # A user's function keeps its own error and traceback.
        error.add_note(f"It was raised by the check at {place}.")
        raise


def _parse(entry: Any) -> Check:
    if callable(entry):
        return RowCheck(row=entry)
    if not isinstance(entry, Mapping):
        raise OptionError(f"a check is a mapping such as {{row: a < b}}, not {entry!r}")
    keys = [key for key in KINDS if key in entry]
    if len(keys) != 1:
        hint = "" if keys else _kind_meant(entry)
        raise OptionError(f"a check has just one of the keys {', '.join(KINDS)}{hint}")
    kind = KINDS[keys[0]]
    known = [field.encode_name for field in structs.fields(kind)]
    for key, value in entry.items():
        if key not in known:
            # In YAML, a comma inside braces starts a new key.
            hint = "; put SQL that has a comma in quotes" if value is None else ""
            hint = hint or did_you_mean(str(key), known)
            raise OptionError(f"a check with {keys[0]!r} has no key {key!r}{hint}")
    if entry.get("lists") and not any(map(entry.get, ("row", "share", "when"))):
        raise OptionError("lists says how SQL reads a feature, but the check has no SQL")
    plain = {key: as_written(value) for key, value in entry.items()}
    for bound in plain.keys() & {"min", "max"}:
        if isinstance(plain[bound], str):
            with suppress(ValueError):  # YAML takes 1e6 for text.
                plain[bound] = float(plain[bound])
    for field in structs.fields(kind):
        if field.required and field.encode_name not in entry:
            raise OptionError(f"a check with {keys[0]!r} needs {field.encode_name!r}")
    try:
        return msgspec.convert(plain, kind, strict=False)
    except msgspec.ValidationError as error:
        raise OptionError(_in_plain_words(error, entry, keys[0])) from None


def _kind_meant(entry: Mapping[str, Any]) -> str:
    """The end of the message about a check that has no kind."""
    hints = (did_you_mean(str(key), KINDS) for key in entry if key not in _FORMS)
    bounds = "; to bound each value, write a row such as 'x between 0 and 5'"
    return next(filter(None, hints), bounds if entry.keys() & {"min", "max"} else "")


def _in_plain_words(error: msgspec.ValidationError, entry: Mapping[str, Any], kind: str) -> str:
    """msgspec's message ends in the key at fault, and speaks of Python's types."""
    found = re.search(r" - at `\$\.(\w+)", str(error))
    if found is None:
        return str(error)
    key = found[1]
    form = _SHARE if kind == "share" and key in ("min", "max") else _FORMS[key]
    return f"{key} is {reprlib.repr(entry[key])}; write {form}"


def as_written(value: Any) -> Any:
    """What Python and YAML have types for is taken as a config file would spell it."""
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, timedelta):
        from ..logical_types import show_duration  # It needs NumPy, which --help does without.

        return show_duration(value // timedelta(microseconds=1))
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, set | frozenset):
        return sorted(map(as_written, value), key=repr)
    if isinstance(value, list | tuple | range):
        return list(map(as_written, value))
    return as_written(value.tolist()) if hasattr(value, "tolist") else value


def _require_bounds(least: float | str | None, most: float | str | None) -> None:
    if least is None and most is None:
        raise ValueError("the check needs a min, a max or both")
    if least != least or most != most:
        raise ValueError("a bound cannot be NaN")
    if isinstance(least, int | float) and isinstance(most, int | float) and least > most:
        raise ValueError(f"the min, {least}, is above the max, {most}")


def _require_groups_to_tolerate(check: Check, instead: str) -> None:
    """A check that blames no record has nothing to tolerate but whole groups."""
    if check.tolerance is not None and check.by is None:
        raise ValueError(f"this check blames no record, so tolerance needs by; or {instead}")
