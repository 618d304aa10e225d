"""Features that the data has, though the schema does not list them or excludes them."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field

from tensorflow_metadata.proto.v0 import schema_pb2

from ...accumulators.violations import BlockViolations, Violations
from ...coders.blocks import Block
from ...core.errors import did_you_mean
from ...core.paths import FeaturePath
from ...schemas.edits import Edit, address_of
from ...schemas.inference import Inference
from ...summaries.summary import Summary
from .constraint import Breach, Constraint, Evidence, Verdict, violations_in
from .declared import Context


def for_unexpected(context: Context, path: FeaturePath) -> Constraint | None:
    """The constraint that a feature in the data breaks merely by being there, if any."""
    index, parent = context.index, path.parent()
    if parent and not (parent in index.features and context.is_active(parent)):
        return None  # Its parent is reported, or is switched off.
    if path not in index.features:
        return Unlisted(path, context)
    if index.is_excluded(path, context.environment) and not index.is_off(path):
        return Excluded(path, context)
    return None


@dataclass(frozen=True)
class _Unexpected(Constraint):
    context: Context = field(repr=False, compare=False)

    anomaly = "SCHEMA_NEW_COLUMN"
    holds_in_slices = False

    def check(self, block: Block) -> BlockViolations | None:
        return violations_in(column.rows for column in block.by_path[self.path])

    def trusts(self, violations: Violations, data: Summary) -> bool:
        # It is checked only in the blocks that have the feature.
        return violations.amount == data.present(self.path) > 0

    def _breach(self, evidence: Evidence, edits: list[Edit], advice: str = "") -> Breach:
        present = evidence.feature.present if evidence.feature and len(self.path) == 1 else 0
        return Breach("the feature is present", edits, records=present or None, advice=advice)


@dataclass(frozen=True)
class Unlisted(_Unexpected):
    expected = "only the schema's features"
    wording = "The schema does not list the feature, but the data has it"
    stored_as = "Unlisted(path={path})"

    def check(self, block: Block) -> BlockViolations | None:
        return None if self.path in block.partition_columns else super().check(block)

    def judge(self, evidence: Evidence) -> Iterator[Verdict]:
        if evidence.feature and evidence.feature.is_partition_column:  # No schema needs to have it.
            return
        parent = address_of(self.path.parent())
        feature: schema_pb2.Feature = Inference(evidence.data, shapes=False).feature(self.path)
        siblings = (*parent, "struct_domain", "feature") if parent else ("feature",)
        edit = Edit(siblings, [feature])
        yield self._breach(evidence, [edit], self._near_match(evidence.data))

    def _near_match(self, data: Summary) -> str:
        name = self.path[-1]
        absent = [p[-1] for p in self.context.index.features if p not in data.features]
        for other in absent:
            if _normalized(other) == _normalized(name):
                return (
                    f"The schema has {other!a}; {name!a} differs from that only in letter case, "
                    "spaces or invisible characters."
                )
        hint = did_you_mean(name, absent)
        return hint and f"The data lacks a feature with a similar name{hint}"


@dataclass(frozen=True)
class Excluded(_Unexpected):
    headline = "A feature outside its environment"
    stored_as = "Excluded(path={path})"

    @property
    def expected(self) -> str:
        return f"the feature not to be in the environment {self.context.environment!r}"

    def judge(self, evidence: Evidence) -> Iterator[Verdict]:
        feature, name = self.context.index.features[self.path], self.context.environment
        edits = [self.edit("not_in_environment", None)]
        if others := [other for other in feature.not_in_environment if other != name]:
            edits.append(self.edit("not_in_environment", others))
        if name not in self.context.index.schema.default_environment:  # Keep it a known name.
            edits.append(self.edit("in_environment", [name]))
        yield self._breach(evidence, edits)


def _normalized(name: str) -> str:
    characters = unicodedata.normalize("NFKC", name).casefold()
    return "".join(c for c in characters if unicodedata.category(c)[0] not in "CZ")
