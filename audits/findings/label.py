"""The label: its balance, and the features that give it away."""

from collections.abc import Iterator

from ...checks.audit import Label
from ...checks.findings import Finding, Measurement, NotRun
from ...core.kinds import NUMERIC
from ...core.logical_types import show_value
from ...core.wording import percent
from ...summaries.feature import FeatureSummary
from ..ranking import FEWEST_OF_A_CLASS, FEWEST_RECORDS, scores_of
from ..roles import name_of
from ..sample import MOST_CLASSES
from .evidence import Evidence, counts_of

# A copy of a label of two classes scores the first if it is wrong in 5% of the records, and the
# second if in 1.3%. Honest features seldom score either.
_SUSPECT, _CERTAIN = 0.8, 0.95
_RARE_CLASS = 0.01


def label_of(evidence: Evidence, name: str) -> Label:
    label, sample = Label(name=name), evidence.train.observations.sample
    for feature in evidence.features("label")[:1]:
        _describe_balance(label, feature)
    if scores := scores_of(*sample.trimmed(), evidence.roles):
        paths = (feature.path for feature in evidence.features("feature"))
        found = [(name_of(path), scores.by_feature.get(path, 0.0)) for path in paths]
        label.scores = sorted(found, key=lambda pair: (-pair[1], pair[0]))
        label.scored_records, label.is_sampled = scores.records, not sample.is_whole
        label.leaks = [name for name, score in label.scores if score >= _SUSPECT]
    return label


def _describe_balance(label: Label, feature: FeatureSummary) -> None:
    counts, numbers = counts_of(feature), feature.numbers.distribution
    if feature.kind in NUMERIC and numbers and (counts is None or len(counts) > MOST_CLASSES):
        quartiles = numbers.quantiles(4).tolist()
        label.quartiles = [show_value(value, feature.logical_type) for value in quartiles]
        return
    by_count = sorted((counts or feature.text.counts).items(), key=lambda pair: -pair[1])
    label.class_count = max(len(by_count), feature.text.distinct)
    label.classes = [
        (show_value(value, feature.logical_type), int(count))
        for value, count in by_count[:MOST_CLASSES]
    ]


def label_findings(evidence: Evidence, label: Label) -> Iterator[Finding | NotRun]:
    train, path = evidence.train, evidence.path_of("label")
    yield from _leaks(evidence, label)
    if train.observations.without_label:
        yield train.finding(
            train.observations.without_label,
            path=path,
            kind="LABEL_MISSING",
            severity="warning",
            expected="a label in every training record",
            seen="the label is missing",
        )
    if path in train.observations.signatures and train.observations.signatures[path].has_one_value:
        yield Finding.saying(
            path=path,
            kind="LABEL_CONSTANT",
            severity="error",
            expected="a label with two values or more",
            seen="the label has only one value",
            values=[value for value, _ in label.classes],
        )
    elif not label.scored_records:
        reason = (
            f"it needs {FEWEST_RECORDS} labelled records, "
            f"and two classes with {FEWEST_OF_A_CLASS} records each"
        )
        yield NotRun(path, "the search for leaks", reason)
    if 1 < label.class_count <= MOST_CLASSES:
        (_, most), (rarest, least) = label.classes[0], label.classes[-1]
        if least < _RARE_CLASS * most:
            yield Finding.saying(
                path=path,
                kind="LABEL_IMBALANCED",
                severity="note",
                expected="classes of comparable sizes",
                seen=f"the rarest class is {percent(least / most)} as large as the largest",
                advice="Accuracy will say little about a model of this label.",
                values=[rarest],
            )


def _leaks(evidence: Evidence, label: Label) -> Iterator[Finding]:
    paths = {name_of(feature.path): feature.path for feature in evidence.features("feature")}
    for name, score in label.scores[: len(label.leaks)]:
        yield Finding.saying(
            path=paths[name],
            kind="LABEL_LEAK",
            severity="error" if score >= _CERTAIN else "warning",
            expected=f"no feature that alone gives {label.name} away",
            seen=f"this feature alone explains {score:.0%} of {label.name}, on held-out records",
            advice="If it is known only once the label is, a model must not be given it.",
            measurement=Measurement("score", score, max=_SUSPECT),
        )
