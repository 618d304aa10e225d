"""The base of users' own generators, at TFDV's path."""

from ....accumulators.generators import CombinerStatsGenerator

__all__ = ["CombinerStatsGenerator"]
