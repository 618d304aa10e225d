"""A job's stages as a Beam graph of only Create, ParDo and GroupByKey, which every runner has."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import apache_beam as beam
from apache_beam.options.pipeline_options import DirectOptions
from apache_beam.runners.portability.fn_api_runner import FnApiRunner

from ..core.progress import Reporter
from ..jobs.job import Job
from ..jobs.stages import Addressed, Stage, run_in_threads
from .transform import tally

# Where the runner decides for itself how many workers there are.
_UNKNOWN_PARALLELISM = 32


class RunJob(beam.PTransform):
    def __init__(self, job: Job) -> None:
        super().__init__()
        self._job = job

    def expand(self, begin: beam.pvalue.PBegin) -> beam.PCollection:
        job, workers, reporter = self._job, parallelism(begin.pipeline), CountingReporter()
        start, stages = job.start(), job.planning(workers, reporter)
        if isinstance(begin.pipeline.runner, FnApiRunner):
            # Its workers are on this machine anyway, and Beam takes 40 ms to set up each stage.
            start, stages = run_in_threads(stages, start, workers), []
        create = beam.Create(list(map(keyed, start)), reshuffle=False)
        started = begin | "Start" >> create.with_output_types(tuple[Any, Any])
        return shuffled_through(started, [*stages, *job.work(reporter)])


def shuffled_through(pairs: beam.PCollection, stages: Sequence[Stage]) -> beam.PCollection:
    """Takes and gives pairs that are `keyed`."""
    for stage in stages:
        pairs = (
            pairs
            | f"To{stage.name}" >> beam.GroupByKey()
            | stage.name >> beam.FlatMap(_run, stage.run).with_output_types(tuple[Any, Any])
        )
    return pairs


def keyed(addressed: Addressed) -> tuple[Any, Any]:
    """Keys are made of integers: Dask goes by Python's hash, which for text differs by process."""
    address, value = addressed
    return address if isinstance(address, int) else tuple(ascii(address).encode()), value


def _run(group: tuple[Any, Iterable[Any]], run: Callable[..., Any]) -> Iterator[tuple[Any, Any]]:
    return map(keyed, run(group[1]))


class CountingReporter(Reporter):
    def advance(self, stored_bytes: int, records: int) -> None:
        super().advance(stored_bytes, records)
        tally("read", records, stored_bytes)


def parallelism(pipeline: beam.Pipeline) -> int:
    if isinstance(pipeline.runner, FnApiRunner):  # Its default of one worker is a known number.
        return pipeline.options.view_as(DirectOptions).direct_num_workers or _UNKNOWN_PARALLELISM
    chosen = pipeline.options.get_all_options(drop_default=True)
    names = "direct_num_workers", "parallelism", "max_num_workers", "num_workers"
    return next((chosen[name] for name in names if chosen.get(name, 0) > 0), _UNKNOWN_PARALLELISM)
