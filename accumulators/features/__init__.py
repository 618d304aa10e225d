"""The statistics of a feature."""

from .first_seen import FirstSeen
from .numbers import Moments, Ranks
from .semantic_domains import SemanticDomains
from .shape import Shape
from .statistic import Statistic
from .strings import ExactCounts, Frequencies, TextLengths

STATISTICS: tuple[type[Statistic], ...] = (
    Shape,
    Moments,
    Ranks,
    TextLengths,
    Frequencies,
    ExactCounts,
    SemanticDomains,
    FirstSeen,
)
