"""Schemas: reading, inferring and editing them."""

from ..core.exports import lazily

__getattr__, __all__ = lazily(
    __name__,
    {
        ".files": "load_schema",
    },
)
