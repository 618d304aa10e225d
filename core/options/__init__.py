"""Options. Each is declared once, and so becomes an argument, a flag and a config key."""

from .audit import AuditOptions
from .display import Display, Privacy
from .gate import Rule
from .history import HistoryOptions
from .reading import MAX_FEATURES, ReadOptions, Selection
from .statistics import StatsOptions
from .validation import ValidationOptions

__all__ = [
    "MAX_FEATURES",
    "AuditOptions",
    "Display",
    "HistoryOptions",
    "Privacy",
    "ReadOptions",
    "Rule",
    "Selection",
    "StatsOptions",
    "ValidationOptions",
]
