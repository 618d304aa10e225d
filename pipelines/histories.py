"""The jobs that add to a history: `validate --history` for one partition, and `learn` for many."""

from dataclasses import replace
from datetime import datetime
from functools import partial
from glob import has_magic
from typing import get_args

from ..accumulators.state import State
from ..coders.formats.lakes import find_inputs
from ..core import files
from ..core.errors import OptionError
from ..core.options import HistoryOptions, ValidationOptions
from ..core.periods import Period
from ..history.folders import start_of_files, time_keys, time_of_file
from ..history.gate import Gate, enter, unjudged
from ..history.learning import ByFolder, Learning
from ..history.partition import Partition
from ..history.store import Store
from ..jobs.job import Job
from ..jobs.keys import Key, Partitioning
from ..results.results import Results
from ..results.run import Run
from ..results.staging import Shard
from .jobs import profiling_job
from .options.arguments import Arguments
from .options.paths import Output, keep_apart
from .running import new_run


def plan_gate(inputs: list[str], given: Arguments) -> tuple[Run, Job]:
    """With no -o, the run's results are only those in the history."""
    options, validation = given.get(HistoryOptions), given.get(ValidationOptions)
    store = _open_store(options, inputs)
    at = _given_time(validation, store) or _time_of_inputs(inputs, store)
    start, output = store.timeline.start_of(at), given.get(Output).output
    if output and files.real_path(files.join(output)) == files.real_path(files.join(store.folder)):
        raise OptionError("-o and --history name one folder; leave -o out, or choose another")
    validation = replace(validation, at=at.isoformat())
    run = new_run("validate", inputs, given, validation, output or store.folder_of(start))
    job = profiling_job(run, partial(_enter, options, at, run), types=Gate.at(store, start).types)
    return run, job


def judge_stored(run: Run, state: State, options: HistoryOptions) -> Results:
    """Stored results against a history, which stays as it is."""
    store, validation = Store(options.required(), options.timezone), run.validation
    store.require_existing()
    paths = [path for path, _ in state.read_log.files]
    at = _given_time(validation, store) or start_of_files(paths, store.timeline)
    gate = Gate.at(store, store.timeline.start_of(at), options.sensitivity)
    results = unjudged(run, state)
    gate.judge(Partition.of(results, gate.start), results)
    return results


def _open_store(options: HistoryOptions, inputs: list[str], period: Period | None = None) -> Store:
    """A history that would be read as data, or be written over the data, is refused."""
    store = Store(options.required(), options.timezone, period)
    keep_apart(inputs, store.folder, flag="--history")
    return store


def _given_time(validation: ValidationOptions | None, store: Store) -> datetime | None:
    if validation is None or validation.at is None:
        return None
    return store.timeline.moment_of(validation.at)


def _time_of_inputs(inputs: list[str], store: Store) -> datetime:
    # While a history has no period, a day's folder is one partition even if it holds hours.
    folders = [files.join(pattern, "") for pattern in inputs if not has_magic(pattern)]
    if (
        not store.timeline.period
        and len(folders) == len(inputs)
        and all(map(time_of_file, folders))
    ):
        return start_of_files(folders, store.timeline)
    return start_of_files([file.path for file in find_inputs(inputs)], store.timeline)


def _enter(
    options: HistoryOptions, at: datetime, run: Run, _: Key, state: State, shards: list[Shard]
) -> None:
    enter(options, at, run, state, shards)


def plan_learning(run: Run, options: HistoryOptions, by: str | None) -> tuple[Job, Learning]:
    feature, period = _parse_by(by or "")
    if feature.lower() == "month":  # The folder for months may hold one for each day.
        period = period or "month"
    store = _open_store(options, run.inputs, period)
    partitioning = _partitioning(feature, store, run.inputs)
    learning, starts = Learning(run, options, partitioning, period), store.starts()
    types = Gate.at(store, starts[-1]).types if starts else None
    job = profiling_job(run, partial(_measure, learning), types=types, by=partitioning)
    return replace(job, conclude=dict, afterwards=learning.stages()), learning


def _measure(learning: Learning, key: Key, state: State, _: list[Shard]) -> object:
    return learning.measure(key, state)


def _parse_by(by: str) -> tuple[str, Period | None]:
    feature, colon, period = by.rpartition(":")
    if not colon:
        return by, None
    for known in get_args(Period):
        if period == known:
            return feature, known
    raise OptionError(f"--by ends in :hour, :day, :week or :month, not in :{period}")


def _partitioning(feature: str, store: Store, inputs: list[str]) -> Partitioning:
    """With no period, folders are taken as they are, and a column's times by the day."""
    period, zone = store.timeline.period, store.timeline.zone
    keys = time_keys(file.path for file in find_inputs(inputs))
    if feature in keys or (keys and not feature):
        return ByFolder(feature, period, zone)
    if not feature:
        raise OptionError(
            "no folder such as date=2024-05-17 gives the data a time; name a column with --by"
        )
    return Partitioning(feature, period or "day", zone)
