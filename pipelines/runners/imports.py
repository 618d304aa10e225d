"""Keeping out slow modules that Arrow and Beam import wherever they find them installed."""

import sys


class SlowImports:
    """As a finder of modules, it makes these seem not to be installed. No command needs them."""

    NAMES = "pandas", "IPython"

    @classmethod
    def refuse(cls) -> None:
        """Only for a process of our own, since Arrow remembers what it did not find."""
        sys.meta_path.insert(0, cls)

    @classmethod
    def allow(cls) -> None:
        sys.meta_path[:] = [finder for finder in sys.meta_path if finder is not cls]

    @classmethod
    def find_spec(cls, name: str, *_: object) -> None:
        if name in cls.NAMES:
            raise ModuleNotFoundError(f"beamgauge's commands do without {name}", name=name)
