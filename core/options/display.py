"""What results may show."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from typing import Self

from .fields import option


@dataclass(frozen=True, kw_only=True)
class Privacy:
    hide_values: list[str] | None = option(
        None, "show no values of these features, or of any", "FEATURE", may_be_empty=True
    )

    @classmethod
    def together(cls, choices: Iterable[list[str] | None]) -> Self:
        """Hides what any of these does. None hides nothing, and an empty list everything."""
        lists = [names for names in choices if names is not None]
        if not lists:
            return cls()
        return cls(hide_values=list(dict.fromkeys(chain(*lists))) if all(lists) else [])

    def hides(self, path: tuple[str, ...]) -> bool:
        """A struct hides its children too."""
        if not self.hide_values:
            return self.hide_values is not None
        return any(".".join(path[:end]) in self.hide_values for end in range(1, len(path) + 1))


@dataclass(frozen=True, kw_only=True)
class Display:
    quiet: bool = option(False, "print only errors", flags="-q --quiet")
    json: bool = option(False, "print the results as JSON, and nothing else")
    junit: str | None = option(None, "also write the results for a CI system", "FILE")
