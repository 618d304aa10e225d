"""Records, ids and features that repeat within the training data."""

from collections.abc import Iterator

from ...checks.findings import Finding
from ...core.paths import ROOT
from .evidence import Evidence


def repeat_findings(evidence: Evidence) -> Iterator[Finding]:
    train, joined = evidence.train, evidence.joined
    if joined.duplicates:
        yield train.finding(
            joined.duplicates,
            path=ROOT,
            kind="DUPLICATE_RECORDS",
            severity="warning",
            expected="each training record once",
            seen="an earlier record is repeated",
            advice="Copies weigh more in training, and a random split puts them on both sides.",
        )
    if joined.repeated_ids:
        yield train.finding(
            joined.repeated_ids,
            path=evidence.path_of("id"),
            kind="DUPLICATE_IDS",
            severity="warning",
            expected="each id once in training",
            seen="the id of an earlier record is repeated",
        )
    if joined.conflicting_labels:
        yield train.finding(
            joined.conflicting_labels,
            path=evidence.path_of("label"),
            kind="LABEL_CONFLICT",
            severity="warning",
            expected="one label for records with equal features",
            seen="an earlier record with equal features has another label",
            advice="No model can be right about both. A label is wrong, or a feature is missing.",
        )
    for side in evidence.sides:
        if side.observations.without_id:
            yield side.finding(
                side.observations.without_id,
                path=evidence.path_of("id"),
                kind="ID_MISSING",
                severity="warning",
                expected=f"an id in every record of the {side.name} data",
                seen=f"the {side.name} data has no id",
                advice="Those records are matched with no others by id.",
            )
