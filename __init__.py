"""Profile and validate training data. Each name is imported when it is first used."""

from .core import exports as _exports

__version__ = "0.1.0"

# Of two folders that have a name, the later gives it.
_FOLDERS = """tfdv core coders accumulators schemas checks profiling reports results dataspec api
    audits history transforms pipelines"""
_NAMES = _exports.names_of(__name__, _FOLDERS)
__getattr__, __all__ = _exports.lazily(__name__, _NAMES, _exports.LEFT_OUT)


def __dir__() -> list[str]:
    return __all__
