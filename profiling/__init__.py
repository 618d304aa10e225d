"""The one pass over blocks that every entry point shares."""

from ..core.exports import lazily

__getattr__, __all__ = lazily(
    __name__,
    {
        ".profile": "Profile",
        ".slicing": "experimental_get_feature_value_slicer",
    },
)
