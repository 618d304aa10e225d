"""The paths of features, at TFDV's path."""

from ...core.paths import FeaturePath

__all__ = ["FeaturePath"]
