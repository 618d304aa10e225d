"""TFDV's `api` package."""

from ...core.exports import lazily

__getattr__, __all__ = lazily(__name__, {}, modules="stats_api validation_api")
