"""What every layer shares: feature paths, locations, options, errors and file access."""

from .exports import lazily

__getattr__, __all__ = lazily(
    __name__,
    {
        ".errors": "BeamgaugeError DataError OptionError SchemaError ValidationError",
        ".options": "ReadOptions Rule StatsOptions",
        ".paths": "FeaturePath",
    },
)
