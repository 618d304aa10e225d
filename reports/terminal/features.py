"""A data set's features, a line each."""

from collections.abc import Iterator
from itertools import islice

from ...core.kinds import Kind
from ...core.options import Privacy
from ...core.wording import cut, percent, printable, show
from ...summaries.summary import FeatureSummary, Summary
from .screen import Line

_MOST_FEATURES = 40
_WIDEST_NAME = 28
_WIDEST_VALUE = 22


def feature_lines(data: Summary, privacy: Privacy) -> Iterator[Line]:
    features = [seen for seen in data.features.values() if seen.kind != Kind.STRUCT]
    rows = [
        (
            cut(printable(".".join(seen.path)), _WIDEST_NAME),
            seen.kind.name if seen.kind else "",
            percent(data.share_present(seen.path)),
            _lengths(seen),
            "" if privacy.hides(seen.path) else _values(seen),
        )
        for seen in islice(features, _MOST_FEATURES)
    ]
    if not rows:
        return
    rows.insert(0, ("feature", "type", "present", "length", "values"))
    name, kind, present, length, _ = (max(map(len, column)) for column in zip(*rows, strict=True))
    for number, row in enumerate(rows):
        text = (
            f"  {row[0]:{name}}  {row[1]:{kind}}  {row[2]:>{present}}  {row[3]:{length}}  {row[4]}"
        )
        yield [(text, "" if number else "dim")]
    if len(features) > _MOST_FEATURES:
        yield [(f"  and {len(features) - _MOST_FEATURES:,} more, in the report", "dim")]


def _lengths(seen: FeatureSummary) -> str:
    ends = [(level.min_num_values, level.max_num_values) for level in seen.levels]
    return " x ".join(f"{a}" if a == b else f"{a}-{b}" for a, b in ends) if seen.present else ""


def _values(seen: FeatureSummary) -> str:
    stats = seen.stats
    if not seen.value_count:
        return ""
    if seen.field == "num_stats":
        return f"{_short(stats.min)} to {_short(stats.max)}, mean {_short(stats.mean)}"
    if seen.field == "bytes_stats":
        return f"{stats.min_num_bytes:,.0f} to {stats.max_num_bytes:,.0f} bytes"
    distinct = "about " * (not seen.counts_are_exact) + f"{stats.unique:,} distinct"
    if not stats.top_values or stats.top_values[0].frequency <= 1:
        return distinct
    return f"{distinct}, top {show(cut(stats.top_values[0].value, _WIDEST_VALUE))}"


def _short(number: float) -> str:
    return f"{number:,.0f}" if 1000 <= abs(number) < 1e13 else f"{number:.4g}"
