"""How far a feature's distribution is from a baseline's, and how far chance alone would put it."""

from .measuring import compare

__all__ = ["compare"]
