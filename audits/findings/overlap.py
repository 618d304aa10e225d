"""The test data against the training data: what they share, and where they differ."""

import math
from collections.abc import Iterator

from msgspec import structs

from ...checks.drift.measuring import compare
from ...checks.drift.samples import Sample
from ...checks.drift.wording import share_of
from ...checks.findings import Drift, Finding, Measurement, NotRun, Unwatched
from ...checks.suggestion.roles import is_calendar, is_id_like
from ...core.kinds import Kind
from ...core.logical_types import show_value
from ...core.paths import ROOT, FeaturePath
from ...core.wording import count, listing, percent
from ...summaries.feature import FeatureSummary
from ...summaries.logical_types import shown_type
from ..roles import name_of
from ..sample import MOST_CLASSES
from .evidence import Evidence, Side, counts_of, records_among

_MOST_VALUES = 10


def overlap_findings(
    evidence: Evidence, test: Side
) -> Iterator[Finding | NotRun | Drift | Unwatched]:
    yield from _shared(evidence, test)
    compared = {}
    for feature in evidence.features("feature", "label"):
        if not evidence.train.has(feature.path):
            continue
        if reason := _why_not_compared(feature, evidence.train, test):
            yield Unwatched(feature.path, reason)
        else:
            compared[feature.path] = feature
    for drift in compare(evidence.train.summary, test.summary):
        if drift.path in compared:
            yield structs.replace(drift, baseline="test")
            if drift.failed:
                yield _drifted(drift)
    for feature in compared.values():
        if _has_categories(feature, evidence.roles.of(feature.path) == "label"):
            yield from _new_categories(feature, test)


def _shared(evidence: Evidence, test: Side) -> Iterator[Finding | NotRun]:
    joined = evidence.joined
    if joined.shared_ids:
        yield test.finding(
            joined.shared_ids,
            path=evidence.path_of("id"),
            kind="TEST_SHARES_IDS",
            severity="error",
            expected="no id of the training data in the test data",
            seen="the test data has an id of the training data",
            advice="The test score will flatter the model. Split the data by id.",
        )
    elif evidence.options.id and (reason := why_ids_cannot_match(evidence, test)):
        yield NotRun(evidence.path_of("id"), "the overlap by id", reason)
    if joined.shared_records:
        # Up to twice as many training records have a twin as repeat an earlier one.
        by_chance = 2 * joined.repeated_content / evidence.train.summary.records
        is_usual = _is_within(len(joined.shared_records), by_chance * test.summary.records)
        yield test.finding(
            joined.shared_records,
            path=ROOT,
            kind="TEST_SHARES_RECORDS",
            severity="warning" if is_usual else "error",
            expected="no training record in the test data",
            seen="the test data repeats a training record",
            advice="Training records repeat about as often, so these may be coincidences."
            if is_usual
            else "The test score will flatter the model. Remove them from one side.",
        )
    elif reason := _why_records_cannot_match(evidence, test):
        yield NotRun(ROOT, "the overlap by content", reason)


def _is_within(found: float, expected: float) -> bool:
    """Whether chance explains a count of rare events."""
    return found <= expected + 4 * math.sqrt(expected)


def why_ids_cannot_match(evidence: Evidence, other: Side) -> str | None:
    ids = evidence.features("id")
    if lacking := [name_of(each.path) for each in ids if not other.has(each.path)]:
        return f"the {other.name} data has no {listing(lacking)}"
    return _kinds_differ(ids, other)


def _why_records_cannot_match(evidence: Evidence, test: Side) -> str | None:
    """A count of 0 means nothing if every record had to differ."""
    for side, other in (evidence.train, test), (test, evidence.train):
        lacking = [
            name_of(feature.path)
            for feature in evidence.features("feature", side=side)
            if 2 * feature.present > side.summary.records
            and side.has(feature.path)
            and not other.has(feature.path)
        ]
        if lacking:
            return f"the {other.name} data has no {listing(lacking)}; leave that out with --ignore"
    for path in sorted(test.partition_columns | evidence.train.partition_columns):
        if evidence.roles.of(path) == "feature" and _have_no_value_in_common(evidence, test, path):
            return (
                f"{name_of(path)} comes from the folders, and differs; leave it out with --ignore"
            )
    return _kinds_differ(evidence.features("feature", "label"), test)


def _have_no_value_in_common(evidence: Evidence, test: Side, path: FeaturePath) -> bool:
    sides = (side.summary.features.get(path) for side in (evidence.train, test))
    trained, tested = (feature and counts_of(feature) for feature in sides)
    return bool(trained and tested and trained.keys().isdisjoint(tested))


def _kinds_differ(features: list[FeatureSummary], other: Side) -> str | None:
    for feature in features:
        if feature.value_count and other.has(feature.path):
            sides = feature, other.summary.features[feature.path]
            if _is_text(sides[0]) != _is_text(sides[1]):
                name = name_of(feature.path)
                return f"{name} is text on one side and numbers on the other; give a --schema"
    return None


def _is_text(feature: FeatureSummary) -> bool:
    """Times and booleans are compared as such, however they are held."""
    return feature.kind == Kind.BYTES and feature.as_numbers is None


def _why_not_compared(feature: FeatureSummary, train: Side, test: Side) -> str | None:
    if not test.has(feature.path):
        return "the test data has no values of it, so its drift is not measured"
    logical_type = shown_type(feature)
    is_time = (logical_type is not None and logical_type.is_instant) or is_calendar(feature)
    is_folder = feature.path in train.partition_columns | test.partition_columns
    if is_time or is_folder or is_id_like(Sample(train.summary, feature)):
        return "a time, an id or a folder's name is expected to differ in the test data"
    return None


def _drifted(drift: Drift) -> Finding:
    return Finding.saying(
        path=drift.path,
        kind="TEST_DRIFT",
        severity="warning",
        expected="test data that is distributed as the training data is",
        seen=f"the test data has a divergence of {drift.score:.2g} from the training data, "
        f"where chance explains {drift.chance:.2g}",
        measurement=Measurement(drift.metric, drift.score, max=max(drift.threshold, drift.chance)),
        difference="".join(
            f"{share_of(move)} is {percent(move.current)} in training, "
            f"and {percent(move.baseline)} in the test data."
            for move in drift.moves[:1]
        ),
    )


def _has_categories(feature: FeatureSummary, is_label: bool) -> bool:
    if feature.form == "strings":
        return _is_text(feature) or feature.is_categorical
    return is_label and 0 < len(counts_of(feature) or ()) <= MOST_CLASSES


def _new_categories(feature: FeatureSummary, test: Side) -> Iterator[Finding | NotRun]:
    tested = test.summary.features[feature.path]
    if (feature.kind == Kind.BYTES) != (tested.kind == Kind.BYTES):
        return
    known, counts = counts_of(feature), counts_of(tested)
    if known is None or counts is None:
        yield NotRun(feature.path, "new categories", "there are too many values to list them all")
        return
    new = sorted(counts.keys() - known.keys(), key=lambda value: (-counts[value], value))
    if not new:
        return
    found = sum(counts[value] for value in new)
    # New values are about as common as those that training has only once (Good and Turing).
    seen_once = sum(number == 1 for number in known.values())
    is_usual = _is_within(found, (seen_once + 1) / feature.value_count * tested.value_count)
    yield Finding.saying(
        path=feature.path,
        kind="TEST_NEW_CATEGORIES",
        severity="note" if is_usual else "warning",
        expected="only values that the training data has",
        seen=f"the test data has {count(len(new), 'new value')}",
        records=records_among(tested, found),
        out_of=test.summary.records,
        values=[show_value(value, tested.logical_type) for value in new[:_MOST_VALUES]],
        locations=test.locations_of(feature.path, new),
    )
