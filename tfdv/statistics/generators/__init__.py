"""TFDV's `statistics.generators` package."""

from ....core.exports import lazily

__getattr__, __all__ = lazily(__name__, {}, modules="stats_generator")
