"""The statistics of a feature."""

from .first_seen import FirstSeen
from .numbers import Moments, Norms, Ranks
from .semantic_domains import SemanticDomains
from .shape import Shape
from .statistic import Statistic
from .strings import ExactCounts, Frequencies, TextLengths, TextShapes

STATISTICS: tuple[type[Statistic], ...] = (
    Shape,
    Moments,
    Ranks,
    Norms,
    TextLengths,
    TextShapes,
    Frequencies,
    ExactCounts,
    SemanticDomains,
    FirstSeen,
)
