"""Learning limits from earlier partitions, and judging one by them. Nothing here opens a file.

`measure` makes the Metrics that are kept of a partition. `assess` lines them up with earlier ones
(window.py), works out what to expect of each series (forecast.py and expectations.py) and how far
from that it may be (margins.py and shares.py), and tells what lies outside (causes.py, wording.py).
"""

from .assessing import Assessment, Limits, assess
from .measuring import Metrics, Series, measure
from .window import LOOKBACK, Past, farthest, worth_reading
from .wording import show_number, title_of

__all__ = [
    "LOOKBACK",
    "Assessment",
    "Limits",
    "Metrics",
    "Past",
    "Series",
    "assess",
    "farthest",
    "measure",
    "show_number",
    "title_of",
    "worth_reading",
]
