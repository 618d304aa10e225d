"""The names of features, nested ones included."""

import json
import re
from collections.abc import Iterable
from typing import Any, Self, TypeAlias

from tensorflow_metadata.proto.v0 import path_pb2

_PLAIN_STEP = re.compile(r"[^.()']+")
_STEP = re.compile(r"'((?:[^']|'')*)'|([^.]+)")


class FeaturePath(tuple[str, ...]):
    """The steps from the top of a record to a feature. It prints as TFDV's anomaly keys do.

    Examples:
        >>> print(beamgauge.FeaturePath(["user"]).child("id"))
        user.id
    """

    __slots__ = ()

    def steps(self) -> tuple[str, ...]:
        return tuple(self)

    def parent(self) -> Self:
        if not self:
            raise ValueError("the root has no parent")
        return type(self)(self[:-1])

    def child(self, child_step: str) -> Self:
        return type(self)((*self, child_step))

    def to_proto(self) -> path_pb2.Path:
        return path_pb2.Path(step=self)

    @classmethod
    def from_proto(cls, path_proto: path_pb2.Path) -> Self:
        return cls(path_proto.step)

    def to_json(self) -> str:
        return json.dumps(self)

    @classmethod
    def from_json(cls, path_json: str) -> Self:
        return cls(json.loads(path_json))

    @classmethod
    def from_string(cls, path_string: str) -> Self:
        """The inverse of `str`."""
        return cls(
            plain or quoted.replace("''", "'") for quoted, plain in _STEP.findall(path_string)
        )

    def __str__(self) -> str:
        return ".".join(
            step if _PLAIN_STEP.fullmatch(step) else "'" + step.replace("'", "''") + "'"
            for step in self
        )

    def __repr__(self) -> str:
        return f"FeaturePath({list(self)})"


FeatureName: TypeAlias = str | Iterable[str]

ROOT = FeaturePath()
SEQUENCE = FeaturePath(["##SEQUENCE##"])
# pandas stores the row labels of a frame under such a name. They are no feature.
UNNAMED_INDEX = re.compile(r"__index_level_\d+__")


def as_path(name: FeatureName) -> FeaturePath:
    """A string names a top-level feature, dots and all; anything else is a list of steps."""
    return FeaturePath([name] if isinstance(name, str) else name)


def path_of(statistics: Any) -> FeaturePath:
    """The path of a FeatureNameStatistics, which has either a path or a name."""
    return FeaturePath(statistics.path.step or [statistics.name])


def paths_meant(name: FeaturePath) -> list[FeaturePath]:
    """The paths that an option's name may mean: `a.b` is also the child `b` of a struct `a`."""
    if len(name) != 1:
        return [name]
    return [FeaturePath(name[0].split(".", dots)) for dots in range(name[0].count(".") + 1)]


def is_of_record(path: FeaturePath) -> bool:
    """Whether the record itself holds the feature or feature list, and no struct within it."""
    return path[:-1] in ((), SEQUENCE)


def lineage(path: FeaturePath) -> list[FeaturePath]:
    """The path's ancestors, outermost first, and the path itself."""
    return [FeaturePath(path[: end + 1]) for end in range(len(path))]


def subject_name(path: FeaturePath, slice_: str | None = None) -> str:
    """What a finding is about, as reports name it."""
    name = ".".join(path) if path else "the data set"
    return name if slice_ is None else f"{name} in {slice_}"


def feature_order(path: FeaturePath) -> tuple[bool, FeaturePath]:
    """The key that sorts features by name, with the feature lists last."""
    return path[:1] == SEQUENCE, path
