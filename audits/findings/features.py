"""Features that are of no use to a model, and values that are one value spelt in several ways."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator

from ...checks.findings import Finding
from ...core.paths import FeaturePath
from ...core.wording import as_text, percent, show
from ...summaries.feature import FeatureSummary
from ..observations import Signature
from ..roles import name_of
from .evidence import Evidence, Side, records_among

_NEARLY_EMPTY = 0.01  # Of the records.
_USEFUL_SCORE = 0.01
_MOST_VALUES = 10


def feature_findings(evidence: Evidence, scores: dict[str, float]) -> Iterator[Finding]:
    train, records = evidence.train, evidence.train.summary.records
    first_with_checksum: dict[int, FeaturePath] = {}
    for feature in evidence.features("feature"):
        path = feature.path
        signature = train.observations.signatures.get(path, Signature())
        if path in train.partition_columns or records < 2:
            continue
        if signature.has_one_value and signature.records == records:
            yield _constant(feature)
        elif signature.records < _NEARLY_EMPTY * records:
            if scores.get(name_of(path), 0) < _USEFUL_SCORE:
                yield _nearly_empty(path, signature.records / records)
        elif (first := first_with_checksum.setdefault(signature.checksum, path)) != path:
            yield _copy(path, first)
    for feature in evidence.features("feature", "label"):
        # Values that seldom repeat are ids or free text, in which case may matter.
        if 2 * feature.text.distinct <= max(feature.value_count, 2 * _MOST_VALUES):
            yield from _spellings(feature, train)


def _constant(feature: FeatureSummary) -> Finding:
    return Finding.saying(
        path=feature.path,
        kind="FEATURE_CONSTANT",
        severity="warning",
        expected="values that differ between records",
        seen="the feature has the same value in every record",
    )


def _nearly_empty(path: FeaturePath, share: float) -> Finding:
    return Finding.saying(
        path=path,
        kind="FEATURE_NEARLY_EMPTY",
        severity="note" if share else "warning",
        expected=f"a value in {percent(_NEARLY_EMPTY)} of the records or more",
        seen=f"only {percent(share)} of the records have a value"
        if share
        else "no record has a value",
    )


def _copy(path: FeaturePath, original: FeaturePath) -> Finding:
    return Finding.saying(
        path=path,
        kind="FEATURE_COPY",
        severity="warning",
        expected="a feature that tells something of its own",
        seen=f"the feature equals {name_of(original)} in every record",
    )


def _spellings(feature: FeatureSummary, train: Side) -> Iterator[Finding]:
    counts, by_plain_form = feature.text.counts, defaultdict(list)
    for value in counts:  # The most frequent come first.
        by_plain_form[_plain_form(value)].append(value)
    groups = [values for values in by_plain_form.values() if len(values) > 1]
    if not groups:
        return
    rarer = [value for _, *others in groups for value in others]
    found = sum(counts[value] for value in rarer)
    yield Finding.saying(
        path=feature.path,
        kind="FEATURE_SPELLINGS",
        severity="warning",
        expected="one spelling of each value",
        seen="a value is spelt in a rarer way (by case, spaces or Unicode form)",
        advice="A model takes each spelling for a category of its own.",
        records=records_among(feature, found) if feature.counts_are_exact else None,
        out_of=train.summary.records,
        values=[_shown(values) for values in groups[:_MOST_VALUES]],
        locations=train.locations_of(feature.path, rarer),
    )


def _plain_form(value: bytes) -> str:
    return "".join(unicodedata.normalize("NFKC", as_text(value)).casefold().split())


def _shown(values: list[bytes]) -> str:
    """With escapes, if two of them would look alike."""
    texts = [show(value) for value in values[:3]]
    if len({unicodedata.normalize("NFC", text) for text in texts}) < len(texts):
        texts = [ascii(as_text(value)) for value in values[:3]]
    return " or ".join(texts)
