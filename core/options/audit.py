"""What an audit looks at."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Self

import msgspec

from ..errors import OptionError
from .fields import check_fields, option


@dataclass(frozen=True, kw_only=True)
class AuditOptions:
    label: str | None = option(None, "the feature that a model is to predict", "FEATURE")
    id: list[str] | None = option(None, "the features that together identify a record", "FEATURE")
    ignore: list[str] | None = option(None, "features that no model will be given", "FEATURE")
    float_tolerance: Annotated[float, msgspec.Meta(ge=0, lt=1)] = option(
        1e-6, "how far a float may differ at serving: by this share, or below 1 by this much", "X"
    )
    sample_seed: Annotated[int, msgspec.Meta(ge=0)] = option(
        0, "which sample the features are ranked on", "N"
    )

    @classmethod
    def of(
        cls,
        label: str | None,
        id: str | Iterable[str] | None,
        ignore: str | Iterable[str] | None,
        float_tolerance: float,
        sample_seed: int,
    ) -> Self:
        """The options from Python's arguments, in which one name will do for a list."""
        ids, ignored = (
            [each] if isinstance(each, str) else list(each or ()) for each in (id, ignore)
        )
        return cls(
            label=label,
            id=ids,
            ignore=ignored,
            float_tolerance=float_tolerance,
            sample_seed=sample_seed,
        )

    def __post_init__(self) -> None:
        check_fields(self)
        if self.label in (*(self.id or ()), *(self.ignore or ())):
            raise OptionError(f"{self.label!r} is the label, so it cannot be an id or be ignored")
