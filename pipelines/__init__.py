"""Whole jobs, their config, and the command line."""

from ..core.exports import lazily

__getattr__, __all__ = lazily(
    __name__,
    {
        ".monitor": "Monitor",
        ".runners.packaging": "stage_on_workers",
        ".statistics": "generate_statistics_from_csv generate_statistics_from_tfrecord",
    },
)
