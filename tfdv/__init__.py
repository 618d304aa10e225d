"""TFDV's functions and views, under its names and signatures, over our own core."""

from ..core.exports import lazily

__getattr__, __all__ = lazily(
    __name__,
    {
        ".features": "generate_dummy_schema_with_paths get_domain get_feature set_domain",
        ".files": """load_anomalies_text load_schema_text load_stats_binary load_stats_text
            write_anomalies_text write_schema_text write_stats_text""",
        ".frames": "generate_statistics_from_dataframe",
        ".validating": "update_schema validate_corresponding_slices validate_statistics",
        ".views": """CrossFeatureView DatasetListView DatasetView FeatureView
            get_feature_stats get_slice_stats""",
    },
)
