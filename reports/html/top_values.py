"""The values that a chart of strings, or of categories, shows."""

from collections.abc import Collection
from heapq import nlargest
from itertools import islice

from ...core.kinds import Kind
from ...core.wording import as_text, show
from ...summaries.feature import FeatureSummary
from .templating import visible

_MOST_FREQUENT = 10
_MOST_NOTABLE = 3
_LONGEST_LABEL = 60


def _most_frequent(seen: FeatureSummary, most: int) -> dict[str, float]:
    counts = seen.by_weight.text.counts
    return {as_text(value): count for value, count in islice(counts.items(), most)}


def _all_listed(seen: FeatureSummary) -> tuple[dict[str, float], bool]:
    """And whether there are no others."""
    if seen.form == "strings":
        counts = {as_text(value): count for value, count in seen.by_weight.text.counts.items()}
        return counts, seen.counts_are_exact and seen.text.distinct <= len(counts)
    # A baseline that was made without the schema has numbers where the data has categories.
    if (points := seen.by_weight.numbers.points) and points.exact:
        labels = map(show, points.values.tolist())
        return dict(zip(labels, points.weights.tolist(), strict=True)), seen.kind == Kind.INT
    return {}, False


def choose_values(
    seen: FeatureSummary | None, baseline: FeatureSummary | None, domain: Collection[str] | None
) -> list[str]:
    """The most frequent, then those that the domain lacks, then the baseline's most frequent."""
    chosen = list(_most_frequent(seen, _MOST_FREQUENT)) if seen else []
    if seen and domain is not None:
        strays = {value: n for value, n in _all_listed(seen)[0].items() if value not in domain}
        chosen += nlargest(_MOST_NOTABLE, strays, strays.__getitem__)
    if baseline:
        chosen += _most_frequent(baseline, _MOST_NOTABLE if chosen else _MOST_FREQUENT)
    return list(dict.fromkeys(chosen))


def shares_of(seen: FeatureSummary, values: list[str]) -> list[float | None]:
    """None for a value that the statistics neither list nor rule out."""
    counts, is_complete = _most_frequent(seen, _MOST_FREQUENT), False
    if not counts.keys() >= set(values):  # Decoding all that are listed is slow.
        listed, is_complete = _all_listed(seen)
        counts |= listed
    total, unlisted = seen.by_weight.value_count or 1, 0.0 if is_complete else None
    return [float(f"{counts[v] / total:.4g}") if v in counts else unlisted for v in values]


def label(value: str) -> str:
    """In quotes, if its ends would not show without them."""
    text = visible(value if len(value) <= _LONGEST_LABEL else value[:_LONGEST_LABEL] + "…")
    return text if value and value == value.strip() else f"'{text}'"
