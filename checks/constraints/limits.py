"""The pairs of `min` and `max` fields that many of a schema's messages have."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np

from ...core.paths import FeaturePath
from ...core.wording import round_down, round_up
from ...schemas.edits import Address, Edit
from ..findings import Measurement
from .constraint import Flaw
from .declared import bound

T = TypeVar("T")


@dataclass(frozen=True)
class Limit:
    """An inclusive bound on a count, a length or a share."""

    is_min: bool
    value: Any
    address: Address
    is_float32: bool

    stored_as = "Limit(is_min={is_min}, value={value})"

    def choose(self, for_min: T, for_max: T) -> T:
        return for_min if self.is_min else for_max

    @property
    def words(self) -> str:
        return self.choose("at least", "at most")

    def excludes(self, measure: Any) -> Any:
        """A field of float32 is compared as such, so that one in ten meets a min of 0.1."""
        measure = np.float32(measure) if self.is_float32 else measure
        return measure < self.value if self.is_min else measure > self.value

    def measurement(self, metric: str, measure: float) -> Measurement:
        return Measurement(metric, measure, **{self.choose("min", "max"): self.value})

    def moved_to(self, measure: float | None) -> Edit:
        """The edit that lets a measure pass. If that is not known, the limit is removed."""
        if measure is None or not math.isfinite(measure):
            return Edit(self.address, None)
        if isinstance(self.value, int):
            return Edit(self.address, measure)
        return Edit(self.address, self.choose(round_down, round_up)(measure))


def limits_of(
    path: FeaturePath,
    message: Any,
    address: Address,
    template: str,
    anomaly: str,
    ceiling: float = math.inf,
) -> Iterator[Limit | Flaw]:
    """The limits that are set and can be broken, or else a flaw of the kind `anomaly`.

    The template gives the fields' names from "min" and "max". A message may have only one.
    """
    fields, limits = message.DESCRIPTOR.fields_by_name, []
    for end in "min", "max":
        found = fields.get(template.format(end))
        if found and (value := bound(message, found.name)) is not None:
            is_float32 = found.type == found.TYPE_FLOAT
            limits.append(Limit(end == "min", value, (*address, found.name), is_float32))
    values = [0, *(limit.value for limit in limits), ceiling]
    if all(a <= b for a, b in pairwise(values)):
        yield from (limit for limit in limits if limit.value != limit.choose(0, ceiling))
        return
    order = ["0", *(limit.address[-1] for limit in limits)]
    if ceiling < math.inf:
        order.append(str(ceiling))
    owner = address[-1] if isinstance(address[-1], str) else address[-1][0]
    problem = f"{owner} needs {' <= '.join(map(str, order))}"
    yield Flaw(path, anomaly, problem, tuple(limit.moved_to(None) for limit in limits))
