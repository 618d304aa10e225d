"""Looking things up in statistics. A view gives None for what is not there; a function raises."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, Generic, TypeVar

from tensorflow_metadata.proto.v0 import statistics_pb2 as pb

from ..accumulators.accumulator import EVERYTHING
from ..core.errors import DataError, did_you_mean, require
from ..core.paths import FeatureName, FeaturePath, as_path, path_of

Proto = TypeVar("Proto")


class _View(Generic[Proto]):
    def __init__(self, stats_proto: Proto) -> None:
        self._proto: Any = stats_proto

    def proto(self) -> Proto:
        return self._proto


class CrossFeatureView(_View[pb.CrossFeatureStatistics]):
    """The statistics of a pair of features, which only TFDV computes."""


class FeatureView(_View[pb.FeatureNameStatistics]):
    """The statistics of one feature."""

    def custom_statistic(self, name: str) -> pb.CustomStatistic | None:
        return _only([stat for stat in self._proto.custom_stats if stat.name == name], name)

    def numeric_statistics(self) -> pb.NumericStatistics | None:
        return self._part("num_stats")

    def string_statistics(self) -> pb.StringStatistics | None:
        return self._part("string_stats")

    def bytes_statistics(self) -> pb.BytesStatistics | None:
        return self._part("bytes_stats")

    def struct_statistics(self) -> pb.StructStatistics | None:
        return self._part("struct_stats")

    def common_statistics(self) -> pb.CommonStatistics | None:
        field = self._proto.WhichOneof("stats")
        return field and self._part(field).common_stats

    def _part(self, field: str) -> Any:
        return getattr(self._proto, field) if self._proto.HasField(field) else None


class DatasetView(_View[pb.DatasetFeatureStatistics]):
    """The statistics of one slice, by feature."""

    def get_feature(self, feature_id: FeatureName) -> FeatureView | None:
        return self._features.get(as_path(feature_id))

    def get_cross_feature(
        self, x_path: FeatureName, y_path: FeatureName
    ) -> CrossFeatureView | None:
        return self._crosses.get((as_path(x_path), as_path(y_path)))

    def get_derived_feature(
        self, deriver_name: str, source_paths: Sequence[FeatureName]
    ) -> FeatureView | None:
        paths = [as_path(path).to_proto() for path in source_paths]
        found = [
            FeatureView(feature)
            for feature in self._proto.features
            if feature.HasField("validation_derived_source")
            and feature.validation_derived_source.deriver_name == deriver_name
            and list(feature.validation_derived_source.source_path) == paths
        ]
        return _only(found, deriver_name)

    def list_features(self) -> Iterable[FeaturePath]:
        return self._features.keys()

    def list_cross_features(self) -> Iterable[tuple[FeaturePath, FeaturePath]]:
        return self._crosses.keys()

    @cached_property
    def _features(self) -> dict[FeaturePath, FeatureView]:
        return {path_of(f): FeatureView(f) for f in self._proto.features}

    @cached_property
    def _crosses(self) -> dict[tuple[FeaturePath, FeaturePath], CrossFeatureView]:
        return {
            (as_path(cross.path_x.step), as_path(cross.path_y.step)): CrossFeatureView(cross)
            for cross in self._proto.cross_features
        }


class DatasetListView(_View[pb.DatasetFeatureStatisticsList]):
    """Statistics, by slice.

    Examples:
        >>> view = beamgauge.DatasetListView(beamgauge.generate_statistics(frame))
        >>> view.get_default_slice().get_feature("price").proto().num_stats.max
        12.0
    """

    def get_slice(self, slice_key: str) -> DatasetView | None:
        return self._slices.get(slice_key)

    def get_default_slice(self) -> DatasetView | None:
        """The statistics of all records."""
        alone = len(self._slices) == 1
        return self.get_slice(next(iter(self._slices)) if alone else EVERYTHING)

    def get_default_slice_or_die(self) -> DatasetView:
        if (view := self.get_default_slice()) is None:
            raise _missing("slice", EVERYTHING, self._slices)
        return view

    def list_slices(self) -> Iterable[str]:
        return self._slices.keys()

    @cached_property
    def _slices(self) -> dict[str, DatasetView]:
        return {dataset.name: DatasetView(dataset) for dataset in self._proto.datasets}


def get_feature_stats(
    stats: pb.DatasetFeatureStatistics, feature_path: FeatureName
) -> pb.FeatureNameStatistics:
    """The statistics of one feature, among those of one slice."""
    dataset, path = DatasetView(require(stats, pb.DatasetFeatureStatistics)), as_path(feature_path)
    if (feature := dataset.get_feature(path)) is None:
        raise _missing("feature", str(path), map(str, dataset.list_features()))
    return feature.proto()


def get_slice_stats(
    stats: pb.DatasetFeatureStatisticsList, slice_key: str
) -> pb.DatasetFeatureStatisticsList:
    """Statistics that hold this slice alone, to validate or to show."""
    slices = DatasetListView(require(stats, pb.DatasetFeatureStatisticsList))
    if (dataset := slices.get_slice(slice_key)) is None:
        raise _missing("slice", slice_key, slices.list_slices())
    return pb.DatasetFeatureStatisticsList(datasets=[dataset.proto()])


def _missing(noun: str, name: str, known: Iterable[str]) -> DataError:
    return DataError(f"the statistics have no {noun} {name!r}{did_you_mean(name, known)}")


def _only(found: list[Proto], name: str) -> Proto | None:
    if len(found) > 1:
        raise DataError(f"the statistics have {len(found)} entries for {name!r}")
    return found[0] if found else None
