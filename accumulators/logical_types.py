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

Holding: TypeAlias = tuple[FeaturePath, Kind]


class Sighting(NamedTuple):
    values: int
    file: str  # The first that has them, or empty if they did not come from a file.


@dataclass
class LogicalTypes(Accumulator):
    """Two things about a table are noted too, with None for a type.

    Its plain integers must not pass for times. And a column of it that has no values has no type,
    where an Example's feature is taken for strings, as TFDV takes it.
    """

    section = "logical_types"

    seen: dict[Holding, dict[LogicalType | None, Sighting]] = field(default_factory=dict)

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
        for holding, sightings in other.seen.items():
            for logical_type, sighting in sightings.items():
                self._note(holding, logical_type, sighting)

    def _note(self, holding: Holding, logical_type: LogicalType | None, new: Sighting) -> None:
        sightings = self.seen.setdefault(holding, {})
        if old := sightings.get(logical_type):
            new = Sighting(old.values + new.values, min(old.file, new.file))
        sightings[logical_type] = new

    @property
    def nbytes(self) -> int:
        return 256 * (1 + len(self.seen))

    def __getstate__(self) -> dict[str, Any]:
        rows = [
            (*holding, logical_type, self.seen[holding][logical_type])
            for holding in sorted(self.seen)
            for logical_type in sorted(self.seen[holding], key=repr)
        ]
        return {"rows": rows}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.seen = {}
        rows = list[tuple[FeaturePath, Kind, LogicalType | None, Sighting]]
        for path, kind, logical_type, sighting in from_builtins(state["rows"], rows):
            self._note((path, kind), logical_type, sighting)
