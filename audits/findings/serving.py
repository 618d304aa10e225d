"""The serving data against the training data, record by record."""

from collections.abc import Iterator

from ...checks.findings import Finding, NotRun, Unwatched
from ...core.paths import FeaturePath
from ..skew import FeatureSkew
from .evidence import Evidence, Side
from .overlap import why_ids_cannot_match


def skewed_features(evidence: Evidence, serving: Side) -> dict[FeaturePath, FeatureSkew]:
    """The most pairs first. No model is given a folder's name, or what training does not have."""
    from_folders = evidence.train.partition_columns | serving.partition_columns
    skewed = [
        (path, skew)
        for path, skew in evidence.joined.skew.items()
        if path in evidence.train.summary.features and path not in from_folders
    ]
    return dict(sorted(skewed, key=lambda pair: (-len(pair[1].at_fault), pair[0])))


def serving_findings(evidence: Evidence, serving: Side) -> Iterator[Finding | NotRun | Unwatched]:
    if not evidence.joined.matched:
        reason = why_ids_cannot_match(evidence, serving)
        unmatched = "no serving record has an id that is in the training data"
        yield NotRun(evidence.path_of("id"), "skew at serving", reason or unmatched)
    for feature in evidence.features("feature", side=serving):
        if feature.path not in evidence.train.summary.features:
            yield Unwatched(feature.path, "only the serving data has it")
    for path, skew in skewed_features(evidence, serving).items():
        finding = serving.finding(
            skew.at_fault,
            path=path,
            kind="SERVING_SKEW",
            severity="error",
            baseline="serving",
            expected="the value that the training record with the same id has",
            seen=_how_it_differs(skew),
        )
        finding.out_of = evidence.joined.matched
        if evidence.joined.repeated_ids:
            finding.advice = "Where an id repeats in training, its first record was compared."
        yield finding


def _how_it_differs(skew: FeatureSkew) -> str:
    if skew.only_in_training == len(skew.at_fault):
        return "serving lacks the value that training has"
    if skew.only_at_serving == len(skew.at_fault):
        return "serving has a value where training has none"
    return "serving has another value than training"
