"""Columns in, mergeable state out."""

from ..core.exports import lazily

__getattr__, __all__ = lazily(
    __name__,
    {
        ".generators": "CombinerStatsGenerator",
        ".slicing": "experimental_get_feature_value_slicer",
    },
)
