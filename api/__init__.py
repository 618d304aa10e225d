"""The in-memory functions, which need no pipeline."""

from ..core.exports import lazily

__getattr__, __all__ = lazily(
    __name__,
    {
        ".batches": "iter_batches",
        ".dataspec": "dataspec_from_columns infer_dataspec",
        ".profiling": "compute_profile generate_statistics infer_schema suggest_schema",
        ".records": "RecordValidator",
        ".validating": "validate",
    },
)
