"""A job's stages as a Beam graph of only Create, ParDo and GroupByKey, which every runner has."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

import apache_beam as beam
from apache_beam.io.filesystems import FileSystems
from apache_beam.options import pipeline_options
from apache_beam.options.value_provider import RuntimeValueProvider
from apache_beam.runners.portability.fn_api_runner import FnApiRunner

from ... import __version__
from ...core.errors import BeamgaugeError
from ...core.progress import Reporter
from ...jobs.job import Job
from ...jobs.planning import Workers
from ...jobs.stages import Addressed, Stage, run_in_threads
from .transform import is_on_dask, tally
from .turns import in_turn

# Where the runner decides for itself how many workers there are.
_UNKNOWN_WORKERS = 32
# A cluster deals tasks out by hash, which is even only if each worker gets several.
_TASKS_FOR_A_WORKER = 4
_FILESYSTEM_OPTIONS = (
    pipeline_options.S3Options,
    pipeline_options.AzureOptions,
    pipeline_options.HadoopFileSystemOptions,
)


class CountingReporter(Reporter):
    def advance(self, stored_bytes: int, records: int) -> None:
        super().advance(stored_bytes, records)
        tally("read", records, stored_bytes)


class RunJob(beam.PTransform):
    def __init__(self, job: Job, reporter: Reporter | None = None) -> None:
        super().__init__()
        self._job, self._reporter = job, reporter or CountingReporter()

    def expand(self, begin: beam.pvalue.PBegin) -> beam.PCollection:
        job, workers = self._job, workers_of(begin.pipeline)
        start, stages = job.start(), job.planning(workers, self._reporter)
        if isinstance(begin.pipeline.runner, FnApiRunner):
            # Its workers are on this machine anyway, and Beam takes 40 ms to set up each stage.
            start, stages = run_in_threads(stages, start, workers.count), []
        pairs = list(map(keyed, start))
        if is_on_dask(begin.pipeline):
            # There no stage has more partitions than the first has elements.
            shares = beam.Create([pairs, *([] for _ in range(workers.count - 1))])
            started = begin | "Start" >> shares | "Unpack" >> beam.FlatMap(iter)
        else:
            started = begin | "Start" >> beam.Create(pairs, reshuffle=False)
        started.element_type = beam.typehints.KV[Any, Any]
        return shuffled_through(started, [*stages, *job.work(self._reporter)])


def shuffled_through(pairs: beam.PCollection, stages: Sequence[Stage]) -> beam.PCollection:
    """Takes and gives pairs that are `keyed`."""
    for name, run in stages:
        pairs = for_each_key(pairs, name, partial(_keyed_outputs, run), tuple[Any, Any])
    return pairs


def for_each_key(
    pairs: beam.PCollection, name: str, run: Callable[[Iterable[Any]], Any], gives: Any
) -> beam.PCollection:
    if is_on_dask(pairs.pipeline):
        deal = beam.Map(in_turn, workers_of(pairs.pipeline).count)
        pairs |= f"Deal{name}" >> deal.with_output_types(tuple[Any, Any])
    step = beam.ParDo(_RunStage(run, _filesystem_settings(pairs.pipeline)))
    return pairs | f"To{name}" >> beam.GroupByKey() | name >> step.with_output_types(gives)


def keyed(addressed: Addressed) -> tuple[Any, Any]:
    """Keys are made of integers: older Dask goes by `hash`, which for text differs by process."""
    address, value = addressed
    return address if isinstance(address, int) else tuple(ascii(address).encode()), value


def _keyed_outputs(run: Callable[..., Any], values: Iterable[Any]) -> Iterator[tuple[Any, Any]]:
    return map(keyed, run(values))


class _RunStage(beam.DoFn):
    def __init__(self, run: Callable[..., Any], filesystems: dict[str, Any]) -> None:
        self._run, self._filesystems, self._version = run, filesystems, __version__

    def setup(self) -> None:
        if self._version != __version__:
            raise BeamgaugeError(
                f"a worker has beamgauge {__version__}; install {self._version} there, as here"
            )
        if self._filesystems:  # Dask's workers, and those of a worker pool, get no options.
            others = RuntimeValueProvider.runtime_options or {}
            FileSystems.set_options(
                pipeline_options.PipelineOptions([], **others | self._filesystems)
            )

    def process(self, group: Any) -> Any:
        return self._run(group[1])


def _filesystem_settings(pipeline: beam.Pipeline) -> dict[str, Any]:
    chosen = pipeline.options.get_all_options(drop_default=True)
    names = {name for kind in _FILESYSTEM_OPTIONS for name in dir(kind([]))}
    return {name: value for name, value in chosen.items() if name in names}


def workers_of(pipeline: beam.Pipeline) -> Workers:
    chosen = pipeline.options.get_all_options()
    if isinstance(pipeline.runner, FnApiRunner):
        return Workers(chosen["direct_num_workers"] or _UNKNOWN_WORKERS, are_fixed=True)
    if is_on_dask(pipeline):
        return Workers(chosen["npartitions"] or _UNKNOWN_WORKERS, are_fixed=True)
    for name in "parallelism", "max_num_workers", "num_workers":
        if (chosen[name] or 0) > 0:
            return Workers(_TASKS_FOR_A_WORKER * chosen[name], are_fixed=False)
    return Workers(_UNKNOWN_WORKERS, are_fixed=False)
