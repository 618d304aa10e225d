"""From what an audit gathered to its result."""

from collections.abc import Iterator

from msgspec import structs

from ...checks.audit import Audit, Skew
from ...checks.checklist import Checklist
from ...checks.findings import Drift, Finding, NotRun, Unwatched
from ...checks.judge import OtherFindings, judge
from ...checks.read_warnings import no_records, read_warnings
from ...core.errors import OptionError, did_you_mean
from ..result import AuditResult
from ..roles import is_among, name_of, require_label_and_id
from .evidence import Evidence, Side
from .features import feature_findings
from .label import label_findings, label_of
from .overlap import overlap_findings
from .repeats import repeat_findings
from .serving import serving_findings, skewed_features


def result_of(evidence: Evidence, checklist: Checklist) -> AuditResult:
    train = evidence.train.summary
    if train.records:
        _require_named_features(evidence)
    audit = _figures(evidence)
    verdicts = list(_verdicts(evidence, audit)) if train.records else []
    others = OtherFindings(
        findings=[each for each in verdicts if isinstance(each, Finding)],
        not_run=[each for each in verdicts if isinstance(each, NotRun)],
        drift=[each for each in verdicts if isinstance(each, Drift)],
        unwatched=[each for each in verdicts if isinstance(each, Unwatched)],
    )
    result = judge(train, checklist, others=others)
    result.audit = audit
    return AuditResult(**structs.asdict(result))


def _require_named_features(evidence: Evidence) -> None:
    """Any of the data sets may have what is to be ignored."""
    require_label_and_id(evidence.options, evidence.train.summary.features)
    anywhere = {path for side in evidence.sides for path in side.summary.features}
    for name in evidence.options.ignore or ():
        if not is_among(name, anywhere):
            hint = did_you_mean(name, map(name_of, anywhere))
            raise OptionError(f"ignore names {name!r}, which no record has{hint}")


def _figures(evidence: Evidence) -> Audit:
    options, joined = evidence.options, evidence.joined
    audit = Audit(duplicates=len(joined.duplicates))
    if options.label:
        audit.label = label_of(evidence, options.label)
        audit.conflicting_labels = len(joined.conflicting_labels)
    if options.id:
        audit.repeated_ids = len(joined.repeated_ids)
    if test := evidence.test:
        audit.test_records, audit.shared_records = test.summary.records, len(joined.shared_records)
        audit.shared_ids = len(joined.shared_ids) if options.id else None
    if serving := evidence.serving:
        audit.serving_records, audit.matched = serving.summary.records, joined.matched
        audit.skew = [
            Skew(name_of(path), len(skew.at_fault), skew.only_in_training, skew.only_at_serving)
            for path, skew in skewed_features(evidence, serving).items()
        ]
    return audit


def _verdicts(evidence: Evidence, audit: Audit) -> Iterator[Finding | NotRun | Drift | Unwatched]:
    if audit.label:
        yield from label_findings(evidence, audit.label)
    yield from repeat_findings(evidence)
    for side in evidence.sides[1:]:
        yield from _reading_findings(side)
    if evidence.test and evidence.test.summary.records:
        yield from overlap_findings(evidence, evidence.test)
    if evidence.serving and evidence.serving.summary.records:
        yield from serving_findings(evidence, evidence.serving)
    yield from feature_findings(evidence, dict(audit.label.scores) if audit.label else {})


def _reading_findings(side: Side) -> Iterator[Finding]:
    """The judge gives these for the training data."""
    if not side.summary.records:
        yield no_records("error", f"the {side.name} data")
    if side.summary.read_log:
        yield from read_warnings(side.summary.read_log, side.summary.records)
