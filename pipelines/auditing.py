"""The job of `audit`: one pass over all its data sets, and then a worker publishes the results."""

from dataclasses import replace
from functools import partial

from ..audits.content import Content, Preview
from ..audits.job import Audited, Auditor
from ..audits.roles import SERVING, TEST, TRAIN, require_label_and_id, unknown_names
from ..checks.baselines import Baseline
from ..coders.reading import each_record
from ..core.options import AuditOptions, ReadOptions, ValidationOptions
from ..core.wording import listing
from ..jobs.planning import Source
from ..profiling.preview import features_at_start
from ..profiling.profiler import Profiler
from ..reports.hiding import require_known
from ..results.results import Results
from ..results.run import Run
from .options.arguments import Arguments
from .options.paths import Inputs
from .running import new_run, run_job


def run_audit(given: Arguments, test: list[str] | None, serving: list[str] | None) -> int:
    patterns = {TRAIN: given.get(Inputs).required(), TEST: test, SERVING: serving}
    sides = {side: found for side, found in patterns.items() if found}
    gate = given.get(ValidationOptions)
    run = new_run("audit", sides[TRAIN], given, gate)
    run = replace(run, compared=[*(test or ()), *(serving or ())])
    auditor = Auditor(given.get(AuditOptions), list(sides), run.options, gate.rules or ())
    _require_label_and_id(auditor.options, run)
    content = None
    if test:
        content = Content(_preview(run.inputs, run.reading), _preview(test, run.reading))
    sources = [Source(found, run.reading, side) for side, found in sides.items()]
    publish = partial(_publish, run, listing(test or (), 3), listing(serving or (), 3))
    return run_job(run, given, auditor.job(content, run.staging, publish, sources))


def _require_label_and_id(options: AuditOptions, run: Run) -> None:
    lacking = partial(unknown_names, options)
    if known := features_at_start(run.inputs, run.reading, Profiler(run.options), lacking):
        require_label_and_id(options, known)


def _preview(patterns: list[str], options: ReadOptions) -> Preview:
    block, _ = next(each_record(patterns, options), (None, 0))
    return Preview.of(block)


def _publish(run: Run, test_name: str, serving_name: str, audited: Audited) -> None:
    evidence = audited.evidence
    summaries = [side.summary for side in evidence.sides]
    require_known(run.privacy, {path for summary in summaries for path in summary.features})
    baselines = [Baseline(evidence.test.summary, name=test_name)] if evidence.test else []
    if evidence.serving:
        baselines.append(Baseline(evidence.serving.summary, "serving", serving_name))
    Results(run, audited.state, evidence.train.summary, audited.result, baselines).publish()
