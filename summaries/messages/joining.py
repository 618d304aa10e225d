"""Statistics of different features of the same records, put side by side."""

from collections.abc import Iterable

from tensorflow_metadata.proto.v0.statistics_pb2 import (
    DatasetFeatureStatistics,
    DatasetFeatureStatisticsList,
)

from ...accumulators.accumulator import EVERYTHING
from ...core.errors import DataError
from ...core.paths import path_of

_ADVICE = "statistics of different records cannot be merged, but their profiles can"


def join_statistics(parts: Iterable[DatasetFeatureStatisticsList]) -> DatasetFeatureStatisticsList:
    """Each slice with the features of all parts. The order of the parts makes no difference."""
    slices: dict[str, DatasetFeatureStatistics] = {}
    for part in parts:
        for dataset in part.datasets:
            _join(slices.setdefault(dataset.name, DatasetFeatureStatistics()), dataset)
    names = sorted(slices, key=lambda name: (name != EVERYTHING, name))
    return DatasetFeatureStatisticsList(datasets=[slices[name] for name in names])


def _join(whole: DatasetFeatureStatistics, part: DatasetFeatureStatistics) -> None:
    where = "" if part.name in ("", EVERYTHING) else f" in the slice {part.name!r}"
    if twice := set(map(path_of, whole.features)) & set(map(path_of, part.features)):
        raise DataError(f"feature {str(min(twice))!r} is there twice{where}: {_ADVICE}")
    if len(sizes := sorted({whole.num_examples, part.num_examples} - {0})) > 1:
        raise DataError(f"the parts count {sizes[0]:,} and {sizes[1]:,} records{where}: {_ADVICE}")
    whole.MergeFrom(part)
    whole.features.sort(key=path_of)
