"""The options of statistics, at TFDV's path."""

from ...core.options import StatsOptions

__all__ = ["StatsOptions"]
