"""TFDV's `statistics` package."""

from ...core.exports import lazily

__getattr__, __all__ = lazily(__name__, {}, modules="generators stats_options")
