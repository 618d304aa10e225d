"""TFDV's functions that run a pipeline over files, and give its statistics."""

import copy
import logging
import os
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

from tensorflow_metadata.proto.v0.statistics_pb2 import DatasetFeatureStatisticsList

from ..coders.formats.tfrecord import write_records
from ..core import files
from ..core.errors import OptionError
from ..core.files import PathName
from ..core.options import ReadOptions, StatsOptions
from ..jobs.job import Collector, DataSet, Job
from ..jobs.planning import Source
from ..profiling.profile import Profile
from ..profiling.profiler import Profiler
from ..results.folder import load_statistics
from .runners import RunOptions, usable_cores
from .runners.launch import Stopped, launch_with_options

# Where Beam's CompressionTypes are named otherwise than ours.
_COMPRESSIONS = {"uncompressed": "none", "deflate": "zlib"}


def generate_statistics_from_tfrecord(
    data_location: PathName,
    output_path: PathName | None = None,
    stats_options: StatsOptions | None = None,
    pipeline_options: Any = None,
) -> DatasetFeatureStatisticsList:
    """The statistics of TFRecord files, by a Beam job.

    Args:
        data_location: A file, a folder or a glob.
        output_path: Gets the statistics as a TFRecord. A runner that is not local needs one.
        stats_options: What to compute.
        pipeline_options: Beam's PipelineOptions. Without a runner, the job runs on local threads.

    Examples:
        >>> beamgauge.generate_statistics_from_tfrecord("prices.tfrecord").datasets[0].num_examples
        3
    """
    reading = ReadOptions(format="tfrecord")
    return _generate(data_location, reading, output_path, stats_options, pipeline_options)


def generate_statistics_from_csv(
    data_location: PathName,
    column_names: list[str] | None = None,
    delimiter: str = ",",
    output_path: PathName | None = None,
    stats_options: StatsOptions | None = None,
    pipeline_options: Any = None,
    compression_type: str = "auto",
) -> DatasetFeatureStatisticsList:
    """The statistics of CSV files, by a Beam job.

    Args:
        data_location: A file, a folder or a glob.
        column_names: The columns of files that have no header.
        delimiter: What separates the cells.
        output_path: Gets the statistics as a TFRecord. A runner that is not local needs one.
        stats_options: What to compute.
        pipeline_options: Beam's PipelineOptions. Without a runner, the job runs on local threads.
        compression_type: By default it goes by the files' content.
    """
    settings: dict[str, Any] = {
        "format": "csv",
        "column_names": column_names,
        "delimiter": delimiter,
        "compression": _COMPRESSIONS.get(compression_type, compression_type),
    }
    reading = ReadOptions(**settings)
    return _generate(data_location, reading, output_path, stats_options, pipeline_options)


def _generate(
    pattern: PathName,
    reading: ReadOptions,
    output_path: PathName | None,
    options: StatsOptions | None,
    pipeline_options: Any,
) -> DatasetFeatureStatisticsList:
    profiler = Profiler(options or StatsOptions())
    write = partial(_write_statistics, profiler.options)
    with run_on_files(pattern, reading, profiler, write, output_path, pipeline_options) as output:
        return load_statistics(output)


@contextmanager
def run_on_files(
    pattern: PathName,
    reading: ReadOptions,
    profiler: Profiler,
    write: Callable[[str, DataSet], None],
    output_path: PathName | None,
    pipeline_options: Any,
    collectors: Mapping[str, Callable[[], Collector]] | None = None,
) -> Iterator[str]:
    """Gives the path that `write` was called with on a worker, which may be a temporary one."""
    run, pipeline_options = _with_runner(pipeline_options, has_output=output_path is not None)
    files.find([pattern])  # To fail before the job, not in it.
    with tempfile.TemporaryDirectory() as scratch, _no_word_about_threads():
        output = os.fspath(output_path or os.path.join(scratch, "statistics"))
        source = Source([os.fspath(pattern)], reading)
        job = Job([source], profiler, partial(write, output), collectors=collectors or {})
        try:
            launch_with_options(job, run, pipeline_options)
        except Stopped as stopped:  # A program must not take Ctrl-C for an error in its data.
            raise KeyboardInterrupt(str(stopped)) from None
        yield output


def _write_statistics(options: StatsOptions, path: str, data: DataSet) -> None:
    statistics = Profile(data.state).statistics(options)
    write_records(path, [statistics.SerializeToString(deterministic=True)])


def _with_runner(given: Any, has_output: bool) -> tuple[RunOptions, Any]:
    """Beam's default runner would download Prism, so the local one is named."""
    from apache_beam.options.pipeline_options import DirectOptions, PipelineOptions, StandardOptions

    options = PipelineOptions([]) if given is None else copy.deepcopy(given)
    chosen = options.get_all_options(
        # Beam would take one worker, its default, for no choice.
        True,
        add_extra_args_fn=lambda parser: parser.set_defaults(direct_num_workers=None),
    )
    run = RunOptions(runner=chosen.get("runner", "DirectRunner"))
    if run.is_local:
        options.view_as(StandardOptions).runner = "FnApiRunner"
        workers = chosen.get("direct_num_workers", usable_cores())
        options.view_as(DirectOptions).direct_num_workers = workers
    elif not has_output:
        raise OptionError(f"{chosen['runner']} needs an output_path that its workers can write")
    return run, options


@contextmanager
def _no_word_about_threads() -> Iterator[None]:
    """Beam warns that local workers will not run in parallel. Ours release the GIL, and do."""
    logger = logging.getLogger("apache_beam.runners.portability.fn_api_runner.fn_runner")

    def is_news(record: logging.LogRecord) -> bool:
        return "direct_num_workers" not in str(record.msg)

    logger.addFilter(is_news)
    try:
        yield
    finally:
        logger.removeFilter(is_news)
