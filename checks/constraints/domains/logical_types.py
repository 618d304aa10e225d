"""Logical types, and limits on times that hold however a file writes them. Tags declare both."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow.compute as pc

from ....accumulators.violations import BlockViolations
from ....coders.blocks import Block
from ....coders.columns import Column, Indices, numbers_of, one_for_each_row
from ....coders.logical.parsing import is_parsed_from_text
from ....coders.logical.values import logical_values, with_type
from ....core.errors import did_you_mean
from ....core.kinds import Kind
from ....core.logical_types import UNITS_PER_DAY, USUAL, LogicalType
from ....core.schema_types import TYPE_TAG, tag_of
from ....core.wording import Value
from ....schemas.edits import Edit, tag_edit
from ....summaries.feature import FeatureSummary
from ..constraint import Breach, Constraint, Evidence, Flaw, ValueConstraint, Verdict
from ..declared import SPECIFICATION, Declared
from .times import TIME_TAGS

FIELDS = "Feature.annotation Annotation.tag"

# The kinds that can hold each type, where those are not INT and BYTES.
_KINDS = {"decimal": (Kind.FLOAT, Kind.INT), "code": (Kind.BYTES,), "text": (Kind.BYTES,)}


def of_feature(declared: Declared) -> Iterator[Constraint]:
    feature, path = declared.feature, declared.path
    written = tag_of(feature, TYPE_TAG)
    if written is None:
        return
    logical_type = declared.logical_type
    if logical_type is None:
        hint = did_you_mean(written, USUAL) or f"; there are {', '.join(USUAL)}"
        problem = f"there is no logical type {written!r}{hint}"
        yield Flaw(path, SPECIFICATION, problem, (tag_edit(path, TYPE_TAG, None),))
    elif not declared.kinds(*_KINDS.get(logical_type.name, (Kind.INT, Kind.BYTES))):
        problem = f"the logical type {logical_type.name} does not fit the type {declared.kind}"
        yield Flaw(path, SPECIFICATION, problem, (tag_edit(path, TYPE_TAG, None),))
    elif is_parsed_from_text(logical_type):
        removals = [
            tag_edit(path, key, None) for key in (TYPE_TAG, *TIME_TAGS) if tag_of(feature, key)
        ]
        if field := feature.WhichOneof("domain_info"):
            removals.append(Edit((*declared.address, field), None))
        yield OfLogicalType(path, declared.kind, logical_type, tuple(removals))
    elif logical_type.name == "code" and logical_type.digits:
        yield CodeLength(path, Kind.BYTES, declared.address, logical_type.digits)


@dataclass(frozen=True)
class OfLogicalType(Constraint):
    """A demand for booleans or times, be they of Arrow's types, text or, for INT, numbers."""

    kind: Kind
    logical_type: LogicalType
    removals: tuple[Edit, ...]  # Of all that the schema says about values of this type.

    anomaly = "UNEXPECTED_DATA_TYPE"
    stored_as = "OfLogicalType(path={path}, kind={kind}, type={terms})"

    @property
    def terms(self) -> tuple[str, str, str]:
        return self.logical_type.name, self.logical_type.unit, self.logical_type.format

    @property
    def watches_values(self) -> bool:  # type: ignore[override]
        return self.logical_type.name == "boolean"

    @property
    def expected(self) -> str:
        name, _, format_ = self.terms
        plural = "times of day" if name == "time" else f"{name}s"
        return f"{plural} in the format {format_!r}" if format_ else plural

    def check(self, block: Block) -> BlockViolations | None:
        found = [
            (column, offending)
            for column in block.columns_at(self.path)
            if column.kind and len(offending := self._offending(column))
        ]
        if not found:
            return None
        rows = np.concatenate([column.rows_of_values(offending) for column, offending in found])
        # Only text is kept to be shown. Numbers of another type would be shown as this one's.
        texts = [c.values[offending] for c, offending in found if c.kind == Kind.BYTES]
        return BlockViolations(np.sort(rows), texts[0] if texts and len(found) == 1 else None)

    def _offending(self, column: Column) -> Indices:
        wanted, own = self.logical_type, column.logical_type
        everything = np.arange(column.levels[-1].items)
        is_counted = self.kind != Kind.BYTES or wanted.name == "boolean"
        if column.kind == Kind.BYTES:
            if own is None or own.name != wanted.name:
                column = with_type(column, wanted)
        elif column.kind != Kind.INT or (own is None and not is_counted):
            return everything
        elif own is None:
            column = with_type(column, wanted)
        elif (wanted.name, own.name) == ("date", "timestamp"):
            return np.flatnonzero(np.asarray(column.values) % UNITS_PER_DAY[own.unit])
        elif own.name != wanted.name and not (own.is_instant and wanted.is_instant):
            return everything
        values = logical_values(column)
        if not values.null_count:
            return everything[:0]
        return numbers_of(pc.indices_nonzero(values.is_null()), np.int64)

    def judge(self, evidence: Evidence) -> Iterator[Verdict]:
        feature, violations = evidence.feature, evidence.violations
        if (
            feature is None
            or not feature.kind
            or (violations is not None and not violations.at_fault)
        ):
            return
        kinds = {Kind[variant.kind] for variant in feature.variants if variant.count}
        values, _, is_complete = feature.known
        own = feature.logical_type
        known = one_for_each_row(self.path, feature.kind, len(values), values)
        known = with_type(known, own) if own else known
        offenders = values[self._offending(known)].tolist()
        if violations or offenders or not kinds <= {Kind.INT, Kind.BYTES}:
            found = self._found(feature, kinds, len(offenders) == len(values))
            shown = offenders if feature.kind == Kind.BYTES and not violations else ()
            yield Breach(f"there are {found}", self._repair(kinds), shown)
        elif kinds and (len(kinds) > 1 or not (is_complete or self._is_proved(feature))):
            yield self.not_run()

    def _is_proved(self, feature: FeatureSummary) -> bool:
        """Whether values that the statistics do not list must be of the type too."""
        own, wanted = feature.logical_type, self.logical_type
        if own is None:
            return feature.kind == Kind.INT
        return own.name == wanted.name or (own.name, wanted.name) == ("date", "timestamp")

    def _found(self, feature: FeatureSummary, kinds: set[Kind], is_all: bool) -> str:
        if feature.logical_type and feature.logical_type.name != self.logical_type.name:
            return f"values of type {feature.logical_type.name}"
        if is_all and Kind.BYTES not in kinds:
            return "plain numbers" if kinds <= {Kind.INT, Kind.FLOAT} else "structs"
        return "other values"

    def _repair(self, kinds: set[Kind]) -> list[Edit]:
        if len(kinds) > 1:
            return [self.edit("lifecycle_stage", "DISABLED")]
        retyping = [self.edit("type", kind.name) for kind in kinds if kind != self.kind]
        return [*self.removals, *retyping]


@dataclass(frozen=True)
class CodeLength(ValueConstraint):
    length: int

    anomaly, fault = "ENUM_TYPE_UNEXPECTED_STRING_VALUES", "there are codes of another length"
    headline = "Codes of the wrong length"
    stored_as = "CodeLength(path={path}, length={length})"

    @property
    def expected(self) -> str:
        return f"codes of {self.length} digits, with any leading zeros"

    def offending(self, values: Any) -> Indices:
        return np.flatnonzero(np.diff(values.offsets) != self.length)

    def is_implied_by(self, feature: FeatureSummary) -> bool:
        return bool(feature.value_count) and feature.text.mean_length != self.length

    def is_decided_by(self, feature: FeatureSummary) -> bool:
        """The mean decides, since lengths that differ hardly ever have exactly the right mean."""
        return True

    def repair(
        self, feature: FeatureSummary, offenders: list[Value], complete: bool
    ) -> Sequence[Edit]:
        return [tag_edit(self.path, TYPE_TAG, "code")]
