"""Judging: constraints, drift and findings."""

from ..core.exports import lazily

__getattr__, __all__ = lazily(
    __name__,
    {
        ".result": "ValidationResult",
    },
)
