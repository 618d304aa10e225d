"""Profile and validate training data. Each name is imported when it is first used."""

from .core import exports as _exports

__version__ = "0.1.0"

# TFDV's other names, by what to use instead.
_LEFT_OUT = {
    "ValidateRecords, RecordValidator or `beamgauge validate --quarantine`": """
        validate_examples_in_csv validate_examples_in_tfrecord""",
    "a CombinerStatsGenerator, or a transform of your own": "TransformStatsGenerator",
    "WriteStatisticsToBinaryFile and load_statistics: statistics are one file": """
        WriteStatisticsToRecordsAndBinaryFile load_sharded_statistics
        default_sharded_output_suffix default_sharded_output_supported""",
    "a skew_comparator: nothing here joins records by id": """
        DetectFeatureSkew get_confusion_count_dataframes get_match_stats_dataframe
        get_skew_result_dataframe""",
}
_FOLDERS = """core coders accumulators schemas checks profiling reports results dataspec api
    history transforms pipelines tfdv"""
__getattr__, __all__ = _exports.lazily(__name__, _exports.names_of(__name__, _FOLDERS), _LEFT_OUT)


def __dir__() -> list[str]:
    return __all__
