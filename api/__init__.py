"""The in-memory functions, which need no pipeline."""

from ..core.exports import lazily

__getattr__, __all__ = lazily(
    __name__,
    {
        ".auditing": "audit",
        ".batches": "iter_batches",
        ".dataspec": "dataspec_from_columns infer_dataspec",
        ".notebooks": """compare_slices display_anomalies display_schema get_statistics_html
            visualize_statistics""",
        ".profiling": "compute_profile generate_statistics infer_schema suggest_schema",
        ".records": "RecordValidator",
        ".validating": "validate",
    },
)
