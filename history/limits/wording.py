"""Causes as findings in plain words, and series and their numbers as people write them."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from ...checks.findings import Finding, Measurement
from ...core.logical_types import UTC_TIMESTAMP, LogicalType, show_duration, show_value
from ...core.wording import capitalized, count, listing, percent
from ...summaries.metrics import METRICS
from .causes import Breach, Cause
from .measuring import Series
from .window import Window

_SHOWN_DIGITS = 3
_TIMES = {
    "lag": "the latest values are",
    "median_lag": "the median is",
    "longest_lag": "the earliest values are",
}


def title_of(series: Series, *, hide_values: bool = False) -> str:
    """Such as "the share of 'EWR'", or with values hidden "the share of one value"."""
    is_hidden = hide_values and series.metric in ("value", "category")
    return METRICS[series.metric].words.format(key="one value" if is_hidden else series.key)


def show_number(
    series: Series,
    number: float,
    logical_type: LogicalType | None = None,
    digits: int = _SHOWN_DIGITS,
) -> str:
    """`logical_type` is that of the feature's numbers."""
    scale = METRICS[series.metric].scale
    if not math.isfinite(number):
        return str(number)
    if scale == "share":
        return percent(number)
    if scale == "lag":
        return _duration(number)
    if scale == "value" and logical_type and logical_type.is_temporal and series.metric != "std":
        return show_value(round(number), logical_type)
    if abs(number) >= 1e15:
        return f"{number:.{digits}g}"
    if abs(number) >= 10 ** (digits - 1) or series.metric in ("count", "distinct"):
        return f"{number:,.0f}"
    return f"{float(f'{number:.{digits}g}'):,}".removesuffix(".0")


def finding_of(cause: Cause, window: Window) -> Finding:
    """Values from the data go in `values` alone, where they can be hidden."""
    lead = cause.lead
    show = _shown_apart(lead, window)
    title = title_of(lead.series, hide_values=True)
    seen, before = _told(cause, window, show)
    name = ".".join(cause.path)
    return Finding(
        path=cause.path,
        kind=cause.kind,
        severity="error",
        expected=f"{title} to be {_limits(lead, show)}",
        seen=seen,
        message=f"{name}: {seen}; {before}" if name else f"{capitalized(seen)}; {before}",
        advice=_consequences(cause),
        measurement=Measurement(
            lead.series.metric,
            lead.value,
            lead.low,
            lead.high if math.isfinite(lead.high) else None,
        ),
        values=_values(cause, window),
    )


def _told(cause: Cause, window: Window, show: Callable[[float], str]) -> tuple[str, str]:
    """What is so today, and what was before."""
    lead, metric = cause.lead, cause.lead.series.metric
    lately = _lately(window)
    least, most = np.nanmin(lead.past), np.nanmax(lead.past)
    earlier = _range(least, most, show)
    if cause.kind == "NEW_FEATURE":
        return f"it is new, in {percent(1 - lead.value)} of the records", f"{lately} it was absent"
    if cause.kind == "LOST_FEATURE":
        had = _range(1 - most, 1 - least, percent)
        return "it has no values", f"{lately} {had} of the records had it"
    if cause.kind == "CHANGED_TYPE" and lead.rose:
        which = "it has" if lead.value == 1 else f"{percent(lead.value)} of it is"
        return f"{which} {lead.series.key}", f"{lately} it had {_former_type(cause)}"
    if metric in _TIMES:
        moment = round((window.start.timestamp() - lead.value) * 10**6)
        change = f"{_duration(abs(lead.value - lead.usual))} {'earlier' if lead.rose else 'later'}"
        return (
            f"{_TIMES[metric]} from {show_value(moment, UTC_TIMESTAMP)}",
            f"that is {change} than {lately}, going by the partition's time",
        )
    if new := cause.new_name:
        seen = f"a value is gone, and a new one has {percent(new.value)}, as if it were renamed"
        return seen, f"{lately} its share was {earlier}"
    if lead.is_gone:
        return "a value is gone", f"{lately} its share was {earlier}"
    if lead.is_new:
        return f"a new value has a share of {show(lead.value)}", f"{lately} it was rare or absent"
    seen = f"{title_of(lead.series, hide_values=True)} is {show(lead.value)}"
    # A season or a trend may rule out what was seen at other times.
    if least <= lead.value <= most:
        return seen, f"going by {_span(window)} it should be {_limits(lead, show)}"
    return seen, f"{lately} it was {earlier}"


def _span(window: Window) -> str:
    if window.times[0] == -len(window.past):
        return f"the last {count(len(window.past), window.period)}"
    return count(len(window.past), f"earlier {window.period}")


def _lately(window: Window) -> str:
    return f"{'on' if window.period == 'day' else 'in'} {_span(window)}"


def _former_type(cause: Cause) -> str:
    types = (other.series.key for other in cause.others if other.series.metric == "type")
    return next(types, "less of that")


def _range(least: float, most: float, show: Callable[[float], str]) -> str:
    return " to ".join(dict.fromkeys([show(least), show(most)]))


def _limits(breach: Breach, show: Callable[[float], str]) -> str:
    scale = breach.metric.scale
    if breach.low == 0 and scale in ("share", "size"):
        return f"at most {show(breach.high)}"
    if breach.high == (1 if scale == "share" else math.inf):
        return f"at least {show(breach.low)}"
    return _range(breach.low, breach.high, show)


def _shown_apart(breach: Breach, window: Window) -> Callable[[float], str]:
    """With enough digits that the value does not look like a limit."""
    features = window.partitions[-1].features
    logical_type = next((f.logical_type for f in features if f.path == breach.series.path), None)
    for digits in range(_SHOWN_DIGITS, 16):
        show = partial(show_number, breach.series, logical_type=logical_type, digits=digits)
        if show(breach.value) not in (show(breach.low), show(breach.high)):
            break
    return show


def _duration(seconds: float) -> str:
    """In its two largest units."""
    minutes = round(seconds / 60) if abs(seconds) < 86_400 else 60 * round(seconds / 3600)
    return show_duration(minutes * 60 * 10**6)


def _values(cause: Cause, window: Window) -> list[str]:
    lead = cause.lead
    if lead.is_of_one_value:
        return [breach.series.key for breach in (lead, cause.new_name) if breach]
    if lead.series.metric == "top":
        return [window.commonest(cause.path)]
    return []


def _consequences(cause: Cause) -> str:
    """What else is outside its limits, and is put down to this cause."""
    sentences = []
    titles = {each.series.metric: title_of(each.series, hide_values=True) for each in cause.others}
    titles.pop(cause.lead.series.metric, None)
    if titles:
        sentences.append(f"Also unusual: {listing(titles.values(), 3)}.")
    if cause.effects:
        affected = (".".join(each.path) or title_of(each.lead.series) for each in cause.effects)
        sentences.append(f"It also shows in {listing(dict.fromkeys(affected), 10)}.")
    return " ".join(sentences)
