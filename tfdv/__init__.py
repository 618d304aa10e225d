"""TFDV's import paths: write `beamgauge.tfdv` where a program has `tensorflow_data_validation`."""

from ..core.exports import LEFT_OUT, lazily
from .version import __version__ as __version__

__getattr__, __all__ = lazily(
    __name__,
    {
        "..accumulators": "CombinerStatsGenerator",
        "..api": """compare_slices display_anomalies display_schema get_statistics_html
            infer_schema visualize_statistics""",
        "..core": "FeaturePath StatsOptions",
        "..pipelines": "generate_statistics_from_csv generate_statistics_from_tfrecord",
        "..results": "load_statistics",
        "..transforms": """DetectFeatureSkew GenerateStatistics MergeDatasetFeatureStatisticsList
            WriteStatisticsToBinaryFile WriteStatisticsToTFRecord""",
        ".api.validation_api": "update_schema validate_corresponding_slices validate_statistics",
        ".skew": """get_confusion_count_dataframes get_match_stats_dataframe
            get_skew_result_dataframe""",
        ".utils.anomalies_util": "load_anomalies_text write_anomalies_text",
        ".utils.schema_util": """generate_dummy_schema_with_paths get_domain get_feature
            load_schema_text set_domain write_schema_text""",
        ".utils.slicing_util": "experimental_get_feature_value_slicer",
        ".utils.stats_gen_lib": "generate_statistics_from_dataframe",
        ".utils.stats_util": "load_stats_binary load_stats_text write_stats_text",
        ".utils.validation_lib": "validate_examples_in_csv validate_examples_in_tfrecord",
        ".views": """CrossFeatureView DatasetListView DatasetView FeatureView
            get_feature_stats get_slice_stats""",
    },
    LEFT_OUT,
    modules="api constants statistics tfxio types utils",
)
