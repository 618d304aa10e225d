"""The values that a chart of strings, or of categories, shows."""

from collections.abc import Collection, Iterable, Sequence
from heapq import nlargest
from itertools import islice
from os.path import commonprefix

from ...core.kinds import Kind
from ...core.wording import as_text, printable, show
from ...summaries.feature import FeatureSummary

# A feature's values are all listed if they are few, and otherwise the most frequent are.
_FEW, _MOST_FREQUENT = 60, 20
_MOST_NOTABLE = 3
_LONGEST_LABEL, _LONGEST_IN_CHART = 120, 20
# What a shortened label keeps before and after a place where it parts from another.
_LEAD_IN, _FOLLOWING = 4, 8


def _room(feature: FeatureSummary) -> int:
    return _FEW if feature.text.distinct <= _FEW else _MOST_FREQUENT


def _most_frequent(feature: FeatureSummary, most: int) -> dict[str, float]:
    counts = feature.by_weight.text.counts
    return {as_text(value): count for value, count in islice(counts.items(), most)}


def _all_listed(feature: FeatureSummary) -> tuple[dict[str, float], bool]:
    """The count of each value that is listed, and whether there are no other values."""
    if feature.form == "strings":
        counts = {as_text(value): count for value, count in feature.by_weight.text.counts.items()}
        return counts, feature.counts_are_exact and feature.text.distinct <= len(counts)
    # A baseline that was made without the schema has numbers where the data has categories.
    if (points := feature.by_weight.numbers.points) and points.exact:
        labels = map(show, points.values.tolist())
        return dict(zip(labels, points.weights.tolist(), strict=True)), feature.kind == Kind.INT
    return {}, False


def choose_values(
    feature: FeatureSummary | None,
    baselines: Iterable[FeatureSummary],
    domain: Collection[str] | None,
) -> list[str]:
    """The most frequent, then those that the domain lacks, then the baselines' most frequent."""
    chosen = list(_most_frequent(feature, _room(feature))) if feature else []
    if feature and domain is not None:
        strays = {value: n for value, n in _all_listed(feature)[0].items() if value not in domain}
        chosen += nlargest(_MOST_NOTABLE, strays, strays.__getitem__)
    for baseline in baselines:
        chosen += _most_frequent(baseline, _MOST_NOTABLE if chosen else _room(baseline))
    return list(dict.fromkeys(chosen))


def shares_of(feature: FeatureSummary, values: list[str]) -> list[float | None]:
    """Each value's share, or None if the statistics neither list it nor rule it out."""
    counts, is_complete = _most_frequent(feature, _room(feature)), False
    if not counts.keys() >= set(values):  # Decoding all that are listed is slow.
        listed, is_complete = _all_listed(feature)
        counts |= listed
    total, unlisted = feature.by_weight.value_count or 1, 0.0 if is_complete else None
    return [float(f"{counts[v] / total:.6g}") if v in counts else unlisted for v in values]


def labels_of(values: Sequence[str], width: int = _LONGEST_LABEL) -> list[str]:
    """Labels that can be told apart, in quotes if their ends would not show without them."""
    labels = []
    for value in values:
        text = printable(value if len(value) <= width else _shortened(value, values, width))
        labels.append(text if value and value == value.strip() else f"'{text}'")
    return labels


def short_labels_of(values: Sequence[str]) -> list[str] | None:
    """Shorter labels for a chart, or None if the values fit as they are."""
    if max(map(len, values), default=0) <= _LONGEST_IN_CHART:
        return None
    return labels_of(values, _LONGEST_IN_CHART)


def label(value: str) -> str:
    return labels_of([value])[0]


def _shortened(value: str, values: Sequence[str], width: int) -> str:
    """The value's start, and each later place at which it differs from another value."""
    others = [other for other in values if other != value]
    if not any(other.startswith(value[:width]) for other in others):
        return f"{value[:width]}…"
    end = width // 3
    shared = {len(commonprefix([value, other])) for other in others}  # noqa: RUF071
    forks = sorted(length for length in shared if length >= end)
    text = value[:end]
    for fork in forks:
        start = max(fork - _LEAD_IN, end)
        text += ("…" if start > end else "") + value[start : fork + _FOLLOWING]
        end = fork + _FOLLOWING
    return text if end >= len(value) else f"{text}…"
