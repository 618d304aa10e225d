"""The least change to a schema that lets some data pass.

Every finding carries its own repair, so this only applies them until none is left.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, NamedTuple

from tensorflow_metadata.proto.v0 import schema_pb2

from ..core.errors import DataError
from ..core.paths import FeaturePath, lineage
from ..schemas.edits import Edit, apply_edits
from ..schemas.inference import Inference
from ..summaries.summary import Summary
from .checklist import Checklist
from .constraints.constraint import Breach
from .constraints.unexpected import Unlisted
from .findings import NotRun
from .judge import verdicts


class Repair(NamedTuple):
    """A broken constraint, and the edits that would end it, if there are any."""

    path: FeaturePath
    reason: str
    edits: Sequence[Edit]

    @property
    def switches_off(self) -> bool:
        return any(edit.address[-1] in ("lifecycle_stage", "deprecated") for edit in self.edits)

    def __str__(self) -> str:
        return f"{self.path}: {self.reason}" if self.path else self.reason


class Update(NamedTuple):
    schema: schema_pb2.Schema
    made: list[Repair]
    left: list[Repair]  # What the data still breaks.
    not_run: list[NotRun]  # What it may break, for all that its statistics tell.


@dataclass(frozen=True, kw_only=True)
class Updater:
    environment: str | None = None
    vocab_paths: Mapping[str, Any] | None = None
    max_string_domain_size: int = 100  # Of a new feature.

    def update(
        self,
        schema: schema_pb2.Schema,
        data: Summary,
        is_wanted: Callable[[Repair], bool] = lambda repair: True,
    ) -> Update:
        """A changed copy of the schema, which the data and each of its slices pass."""
        if not data.records:
            raise DataError("the data has no records, and no change to a schema accepts that")
        schema, made, tried = deepcopy(schema), [], set()
        while True:
            outcomes = list(self._outcomes(schema, data))
            repairs = [outcome for outcome in outcomes if isinstance(outcome, Repair)]
            # A repair can make others of its feature needless, so each gets one in a round.
            touched: set[FeaturePath] = set()
            for repair in filter(is_wanted, repairs):
                attempt = repr(repair)
                is_free = touched.isdisjoint(lineage(repair.path) or [repair.path])
                if repair.edits and is_free and attempt not in tried:
                    apply_edits(schema, repair.edits)
                    made.append(repair)
                    tried.add(attempt)
                    touched.add(repair.path)
            if not touched:
                not_run = [outcome for outcome in outcomes if isinstance(outcome, NotRun)]
                return Update(schema, made, repairs, not_run)

    def _outcomes(self, schema: schema_pb2.Schema, data: Summary) -> Iterator[Repair | NotRun]:
        checklist = Checklist(
            schema, self.environment, vocab_paths=self.vocab_paths, only=data.settings.allowed
        )
        inference = Inference(
            data, shapes=False, max_string_domain_size=self.max_string_domain_size
        )
        for part in (data, *data.slices.values()):
            where = f" in the slice {part.name!r}" if part.is_slice else ""
            for constraint, _, verdict in verdicts(part, checklist) if part.records else ():
                if isinstance(verdict, NotRun):
                    yield verdict
                elif isinstance(verdict, Breach) and constraint.severity != "note":
                    edits = verdict.edits
                    if isinstance(constraint, Unlisted):
                        edits = [edits[0]._replace(value=[inference.feature(constraint.path)])]
                    yield Repair(constraint.path, constraint.message(verdict) + where, edits)
