"""beamgauge's version, where programs look for TFDV's."""

from .. import __version__

__all__ = ["__version__"]
