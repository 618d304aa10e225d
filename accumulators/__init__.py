"""Columns in, mergeable state out."""

from ..core.exports import lazily

__getattr__, __all__ = lazily(
    __name__,
    {
        ".generators": "CombinerStatsGenerator",
    },
)
