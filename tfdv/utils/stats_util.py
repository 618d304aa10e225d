"""Statistics in files, and looking things up in them. A loader goes by content, not by its name."""

from collections.abc import Mapping

from google.protobuf import text_format
from tensorflow_metadata.proto.v0.statistics_pb2 import (
    DatasetFeatureStatistics,
    DatasetFeatureStatisticsList,
    FeatureNameStatistics,
)

from ...core import files
from ...core.errors import DataError, did_you_mean, require
from ...core.files import PathName
from ...core.paths import FeaturePath
from ...results.folder import load_statistics as load_statistics
from ...summaries.feature import DOMAIN_INFO as DOMAIN_INFO
from ..views import CrossFeatureView as CrossFeatureView
from ..views import DatasetListView as DatasetListView
from ..views import DatasetView as DatasetView
from ..views import FeatureView as FeatureView
from ..views import get_feature_stats as get_feature_stats
from ..views import get_slice_stats as get_slice_stats


def load_stats_binary(input_path: PathName) -> DatasetFeatureStatisticsList:
    """TFDV's name for `load_statistics` of a binary file."""
    return load_statistics(input_path)


def load_stats_text(input_path: PathName) -> DatasetFeatureStatisticsList:
    """TFDV's name for `load_statistics` of a text file."""
    return load_statistics(input_path)


def load_stats_tfrecord(input_path: PathName) -> DatasetFeatureStatisticsList:
    return load_statistics(input_path)


def write_stats_text(stats: DatasetFeatureStatisticsList, output_path: PathName) -> None:
    """Write statistics as text, which TFDV reads too."""
    require(stats, DatasetFeatureStatisticsList)
    files.write(output_path, text_format.MessageToBytes(stats, as_utf8=True))


def get_custom_stats(feature_stats: FeatureNameStatistics, custom_stats_name: str) -> float | str:
    """The value of one of a feature's custom statistics."""
    stat = FeatureView(feature_stats).custom_statistic(custom_stats_name)
    if stat is None:
        hint = did_you_mean(custom_stats_name, (each.name for each in feature_stats.custom_stats))
        raise DataError(f"the feature has no custom statistic {custom_stats_name!r}{hint}")
    return getattr(stat, stat.WhichOneof("val"))


def make_dataset_feature_stats_proto(
    stats_values: Mapping[FeaturePath, Mapping[str, float]],
) -> DatasetFeatureStatistics:
    """Custom statistics by feature and name, in the form that a generator gives."""
    dataset = DatasetFeatureStatistics()
    for path, values in stats_values.items():
        stats = [{"name": name, "num": value} for name, value in sorted(values.items())]
        dataset.features.add(path=path.to_proto(), custom_stats=stats)
    return dataset
