"""Where earlier partitions are kept, and how closely new ones must follow them."""

from dataclasses import dataclass
from typing import Annotated

import msgspec

from ..errors import OptionError
from .fields import check_fields, option


@dataclass(frozen=True, kw_only=True)
class HistoryOptions:
    history: str | None = option(None, "the folder of a history of partitions", "DIR")
    timezone: str | None = option(
        None, "whose clocks a new history goes by, such as Europe/Paris (default: UTC)", "ZONE"
    )
    sensitivity: Annotated[float, msgspec.Meta(gt=0)] = option(
        1.0, "above 1 narrows the learnt limits, and below 1 widens them", "X"
    )

    def __post_init__(self) -> None:
        check_fields(self)

    def required(self) -> str:
        if not self.history:
            raise OptionError("no history is given: use --history DIR")
        return self.history
