"""A data set's features, a line each."""

import math
from collections.abc import Iterator
from itertools import islice

from msgspec import Struct

from ...core.kinds import Kind
from ...core.logical_types import BOOLEAN, show_value
from ...core.options import Privacy
from ...core.wording import as_text, cut, percent, printable, show
from ...summaries.feature import FeatureSummary
from ...summaries.logical_types import share_true, shown_type
from ...summaries.summary import Summary
from .screen import Line

_MOST_FEATURES = 40
_WIDEST_NAME = 28
_WIDEST_VALUE = 22
_USUAL_DIGITS = 4


class Overview(Struct):
    """What the terminal shows of a data set."""

    features: int
    slices: int
    rows: list[tuple[str, str, str, str, str]]
    left_out: int  # The features that have no row.


def overview_of(data: Summary, privacy: Privacy) -> Overview:
    features = [feature for feature in data.features.values() if feature.kind != Kind.STRUCT]
    rows = [
        (
            cut(printable(".".join(feature.path)), _WIDEST_NAME),
            _type(feature),
            percent(data.share_present(feature.path)),
            _lengths(feature),
            "" if privacy.hides(feature.path) else _values(feature),
        )
        for feature in islice(features, _MOST_FEATURES)
    ]
    return Overview(len(data.features), len(data.slices), rows, len(features) - len(rows))


def feature_lines(overview: Overview) -> Iterator[Line]:
    if not overview.rows:
        return
    rows = [("feature", "type", "present", "length", "values"), *overview.rows]
    name, kind, present, length, _ = (max(map(len, column)) for column in zip(*rows, strict=True))
    for number, row in enumerate(rows):
        text = (
            f"  {row[0]:{name}}  {row[1]:{kind}}  {row[2]:>{present}}  {row[3]:{length}}  {row[4]}"
        )
        yield [(text, "" if number else "dim")]
    if overview.left_out:
        yield [(f"  and {overview.left_out:,} more, in the report", "dim")]


def _type(feature: FeatureSummary) -> str:
    if logical_type := shown_type(feature):
        return logical_type.name
    return feature.kind.name if feature.kind else ""


def _lengths(feature: FeatureSummary) -> str:
    ends = [(level.shortest, level.longest) for level in feature.levels]
    return " x ".join(f"{a}" if a == b else f"{a}-{b}" for a, b in ends) if feature.present else ""


def _values(feature: FeatureSummary) -> str:
    numbers, text = feature.numbers, feature.text
    if not feature.value_count or feature.form == "struct":
        return ""
    logical_type, extremes = shown_type(feature), feature.numeric.numbers.extremes
    if logical_type == BOOLEAN:
        return f"{percent(share_true(feature) or 0)} true"
    if logical_type and logical_type.is_temporal and extremes:
        return " to ".join(dict.fromkeys(show_value(end, logical_type) for end in extremes))
    if feature.form == "numbers":
        least, greatest = numbers.extremes or (math.nan, math.nan)
        return _range(least, greatest, numbers.mean)
    if feature.form == "bytes":
        return f"{text.shortest or 0:,} to {text.longest or 0:,} bytes"
    distinct = f"{text.distinct:,} distinct"
    if not feature.counts_are_exact:
        distinct = f"about {distinct}"
    top, times = next(iter(text.counts.items()), (b"", 0))
    if times <= 1:
        return distinct
    return f"{distinct}, top {show(cut(as_text(top), _WIDEST_VALUE))}"


def _range(least: float, greatest: float, mean: float) -> str:
    """A narrow range gets more digits: 2016.5 to 2017.7 is not 2017 to 2018."""
    if least == greatest:
        return f"always {_short(least, _USUAL_DIGITS)}"
    narrowness, digits = max(-least, greatest) / (greatest - least), _USUAL_DIGITS
    if narrowness > 1:
        digits = max(digits, 1 + math.ceil(math.log10(narrowness)))
    return f"{_short(least, digits)} to {_short(greatest, digits)}, mean {_short(mean, digits)}"


def _short(number: float, digits: int) -> str:
    """Four digits are not grouped, since they may be a year or a time of day."""
    if isinstance(number, int) and abs(number) >= 1e13:
        return str(number)
    return f"{number:,.0f}" if 9999.5 <= abs(number) < 1e13 else f"{number:.{digits}g}"
