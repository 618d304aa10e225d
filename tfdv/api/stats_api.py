"""The transforms of statistics, at TFDV's path."""

from ...transforms.files.writing import WriteStatisticsToBinaryFile, WriteStatisticsToTFRecord
from ...transforms.profiling import GenerateStatistics
from ...transforms.statistics import MergeDatasetFeatureStatisticsList

__all__ = [
    "GenerateStatistics",
    "MergeDatasetFeatureStatisticsList",
    "WriteStatisticsToBinaryFile",
    "WriteStatisticsToTFRecord",
]
