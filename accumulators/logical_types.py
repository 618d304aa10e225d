"""The logical types that each feature's values came with."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

from ..coders.blocks import Block
from ..coders.records import Records
from ..core.kinds import Kind
from ..core.logical_types import LogicalType
from ..core.paths import FeaturePath
from ..core.serializing import from_builtins
from .accumulator import Accumulator

PathAndKind: TypeAlias = tuple[FeaturePath, Kind]


class Sighting(NamedTuple):
    values: int
    file: str  # The first that has them, or empty if they did not come from a file.


@dataclass
class LogicalTypes(Accumulator):
    """How many of each feature's values came with each logical type.

    A table's plain integers are counted under None, so that they cannot pass for times. So is its
    column with no values, which has no type, whereas TFDV takes an Example's for strings.
    """

    section = "logical_types"

    sightings: dict[PathAndKind, dict[LogicalType | None, Sighting]] = field(default_factory=dict)

    def add(self, block: Block) -> None:
        is_table = not isinstance(block.source, Records)
        for column in block.columns:
            if not (is_table or column.logical_type):
                continue
            if not len(column.values):
                self._note((column.path, Kind.NONE), None, Sighting(0, ""))
            elif column.logical_type or column.kind == Kind.INT:
                file = block.origins[column.rows[0]].file if block.origins else ""
                sighting = Sighting(len(column.values), file)
                self._note((column.path, column.kind), column.logical_type, sighting)

    def merge(self, other: "LogicalTypes") -> None:
        for key, sightings in other.sightings.items():
            for logical_type, sighting in sightings.items():
                self._note(key, logical_type, sighting)

    def _note(self, key: PathAndKind, logical_type: LogicalType | None, new: Sighting) -> None:
        sightings = self.sightings.setdefault(key, {})
        if old := sightings.get(logical_type):
            new = Sighting(old.values + new.values, min(old.file, new.file))
        sightings[logical_type] = new

    @property
    def nbytes(self) -> int:
        return 256 * (1 + len(self.sightings))

    def __getstate__(self) -> dict[str, Any]:
        rows = [
            (*key, logical_type, self.sightings[key][logical_type])
            for key in sorted(self.sightings)
            for logical_type in sorted(self.sightings[key], key=repr)
        ]
        return {"rows": rows}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.sightings = {}
        rows = list[tuple[FeaturePath, Kind, LogicalType | None, Sighting]]
        for path, kind, logical_type, sighting in from_builtins(state["rows"], rows):
            self._note((path, kind), logical_type, sighting)
