"""The statistics of the records that break a schema, in a slice for each way in which they do."""

import copy
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa

from ...checks.constraints.presence import Everywhere
from ...coders.blocks import Block
from ...coders.formats.tfrecord import write_records
from ...core import files
from ...core.errors import OptionError
from ...core.files import PathName
from ...core.options import ReadOptions, StatsOptions
from ...core.parcels import pack, unpack
from ...jobs.job import Collected, Collector, DataSet
from ...jobs.keys import Key
from ...pipelines.statistics import run_on_files
from ...profiling.checked import CheckedBlock
from ...profiling.membership import Membership, union
from ...profiling.profile import Profile
from ...profiling.profiler import Profiler
from ...profiling.slicing import Slicer
from ...results.folder import load_statistics
from ..example import Example

_SAMPLES = "samples"


def validate_examples_in_tfrecord(
    data_location: PathName,
    stats_options: StatsOptions,
    output_path: PathName | None = None,
    pipeline_options: Any = None,
    num_sampled_examples: int = 0,
) -> Any:
    """The statistics of the records at fault, in slices named `FEATURE_ANOMALYTYPE`.

    With `num_sampled_examples`, a pair: the statistics, and a list of Examples for each slice.
    """
    reading = ReadOptions(format="tfrecord")
    statistics, samples = _validate(
        data_location, reading, stats_options, output_path, pipeline_options, num_sampled_examples
    )
    examples = {
        name: [Example.FromString(*record.tolist()) for record in records]
        for name, records in samples.items()
    }
    return (statistics, examples) if num_sampled_examples else statistics


def validate_examples_in_csv(
    data_location: PathName,
    stats_options: StatsOptions,
    column_names: list[str] | None = None,
    delimiter: str = ",",
    output_path: PathName | None = None,
    pipeline_options: Any = None,
    num_sampled_examples: int = 0,
) -> Any:
    """As `validate_examples_in_tfrecord`, with a DataFrame for the samples of each slice."""
    reading = ReadOptions(format="csv", column_names=column_names, delimiter=delimiter)
    statistics, samples = _validate(
        data_location, reading, stats_options, output_path, pipeline_options, num_sampled_examples
    )
    frames = {
        name: pa.concat_tables(map(pa.table, rows), promote_options="permissive").to_pandas()
        for name, rows in samples.items()
    }
    return (statistics, frames) if num_sampled_examples else statistics


def _validate(
    pattern: PathName,
    reading: ReadOptions,
    options: StatsOptions,
    output_path: PathName | None,
    pipeline_options: Any,
    most_samples: int,
) -> tuple[Any, dict[str, list[Any]]]:
    if options.schema is None:
        raise OptionError("stats_options needs a schema to check the records against")
    if most_samples < 0:
        raise OptionError(f"num_sampled_examples cannot be {most_samples}")
    sliced = copy.copy(options)
    sliced.slices = sliced.experimental_slice_functions = None
    sliced.slice_functions = [_FaultSlicer(Profiler(options))]
    with run_on_files(
        pattern,
        reading,
        Profiler(sliced),
        partial(_write, sliced),
        output_path,
        pipeline_options,
        collectors={_SAMPLES: partial(_Samples, most_samples)},
    ) as output:
        samples = unpack(files.read(f"{output}.{_SAMPLES}"))
        files.remove(f"{output}.{_SAMPLES}")
        return load_statistics(output), samples


def _write(options: StatsOptions, output: str, data: DataSet) -> None:
    statistics = Profile(data.state).statistics(options)
    del statistics.datasets[0]  # It is of all the records, the sound ones too.
    if not statistics.datasets:
        statistics.datasets.add()
    write_records(output, [statistics.SerializeToString(deterministic=True)])
    [samples] = data.collected.get(_SAMPLES) or [{}]
    files.write(f"{output}.{_SAMPLES}", pack(samples))


def _slices(checked: CheckedBlock) -> Membership:
    parts = []
    for constraint, rows in checked.faults():
        # TFDV judges each record as a data set of its own, from which the whole column is missing.
        kind = "SCHEMA_MISSING_COLUMN" if isinstance(constraint, Everywhere) else constraint.anomaly
        parts.append(Membership(rows, np.zeros_like(rows), [f"{constraint.path}_{kind}"]))
    return union(parts, checked.block.rows)


@dataclass(frozen=True)
class _FaultSlicer(Slicer):
    profiler: Profiler

    @property
    def paths(self) -> None:
        return None

    def __str__(self) -> str:
        return "the records' faults"

    def assign(self, block: Block) -> Membership:
        return _slices(self.profiler.check(block))


class _Samples(Collector):
    """Some records of each slice."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._records: dict[str, list[Any]] = {}

    def add(self, key: Key, checked: CheckedBlock) -> Iterable[Collected]:
        for name, rows in _slices(checked).rows_by_name().items():
            records = (checked.block.take_raw(np.array([row])) for row in rows)
            self._keep(name, records)
        return ()

    def close(self) -> Iterator[Collected]:
        yield Key(), 0, self._records

    def merge(self, values: Iterable[dict[str, list[Any]]]) -> dict[str, list[Any]]:
        for samples in values:
            for name, records in samples.items():
                self._keep(name, records)
        return self._records

    def _keep(self, name: str, records: Iterable[Any]) -> None:
        kept = self._records.setdefault(name, [])
        kept += islice(records, self._most - len(kept))
