"""TFDV's `utils` package."""

from ...core.exports import lazily

__getattr__, __all__ = lazily(
    __name__,
    {},
    modules="""anomalies_util display_util path schema_util slicing_util stats_gen_lib
        stats_util validation_lib""",
)
