"""A history of partitions, and the gate that learns from it what is normal."""

from ..core.exports import lazily

__getattr__, __all__ = lazily(
    __name__,
    {
        ".history": "History",
    },
)
