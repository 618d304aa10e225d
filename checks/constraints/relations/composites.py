"""Sparse and weighted features, which are made of other features."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ....accumulators.violations import BlockViolations
from ....coders.blocks import Block
from ....core.kinds import Kind
from ....core.paths import ROOT, FeaturePath
from ....core.schema_index import is_switched_off, kind_of
from ....schemas.edits import Address, Edit, address_of
from .. import presence
from ..constraint import Breach, Constraint, Evidence, Flaw, Unchecked, Verdict
from ..declared import SPECIFICATION, Context
from ..features import Typed
from .parts import EquallyLong, NotNegative, Sorted, Together, WithinShape

FIELDS = """
    Schema.sparse_feature StructDomain.sparse_feature SparseFeature.name SparseFeature.deprecated
    SparseFeature.lifecycle_stage SparseFeature.index_feature SparseFeature.IndexFeature.name
    SparseFeature.value_feature SparseFeature.ValueFeature.name SparseFeature.dense_shape
    SparseFeature.is_sorted SparseFeature.presence SparseFeature.type
    Schema.weighted_feature WeightedFeature.name WeightedFeature.lifecycle_stage
    WeightedFeature.feature WeightedFeature.weight_feature Path.step
"""


def of_schema(context: Context) -> Iterator[Constraint]:
    found = list(_declarations(context))
    paths, taken = Counter(path for path, *_ in found), set(context.index.features)
    for path, message, holder, number in found:
        parent = address_of(path.parent())
        step = holder, message.name if paths[path] == 1 else number
        address = (*parent, "struct_domain", step) if parent else (step,)
        if is_switched_off(message):
            continue
        off = Edit((*address, "lifecycle_stage"), "DISABLED")
        if path in taken:
            anomaly = f"{holder.upper()}_NAME_COLLISION"
            yield Flaw(path, anomaly, f"a {holder} has the name of another feature", (off,))
        elif holder == "sparse_feature":
            yield from _sparse(context, path, message, address, off)
        else:
            yield from _weighted(context, path, message, off)
        taken.add(path)


def _declarations(context: Context) -> Iterator[tuple[FeaturePath, Any, str, int]]:
    """Each sparse or weighted feature: its path, its message, its field and its place there."""
    schema, features = context.index.schema, context.index.features
    fields = [(ROOT, schema, "sparse_feature"), (ROOT, schema, "weighted_feature")]
    fields += [
        (path, feature.struct_domain, "sparse_feature")
        for path, feature in features.items()
        if feature.HasField("struct_domain") and context.is_active(path)
    ]
    for parent, owner, holder in fields:
        for number, message in enumerate(getattr(owner, holder)):
            yield parent.child(message.name), message, holder, number


def _weighted(context: Context, path: FeaturePath, message: Any, off: Edit) -> Iterator[Constraint]:
    parts = FeaturePath(message.feature.step), FeaturePath(message.weight_feature.step)
    yield from Composite(context, path, "WEIGHTED", parts, off).constraints()


def _sparse(
    context: Context, path: FeaturePath, message: Any, address: Address, off: Edit
) -> Iterator[Constraint]:
    parts = tuple(
        path.parent().child(p.name) for p in (message.value_feature, *message.index_feature)
    )
    composite = Composite(context, path, "SPARSE", parts, off)
    yield from composite.constraints()
    if not composite.is_checkable:
        return
    sizes, shape = [dim.size for dim in message.dense_shape.dim], (*address, "dense_shape")
    if message.HasField("dense_shape") and (len(sizes) != len(parts) - 1 or min(sizes) < -1):
        problem = "dense_shape needs a size for each index feature, or -1 where that is not known"
        yield Flaw(path, SPECIFICATION, problem, (Edit(shape, None),))
        sizes = []
    yield from composite.indices(sizes, shape)
    if message.is_sorted:
        yield Sorted(path, parts, Edit((*address, "is_sorted"), None))
    if kind := kind_of(message):
        yield OfPart(path, Typed(parts[0], kind, None), Edit((*address, "type"), None))
    for demand in presence.demands(parts[0], message.presence):
        edit = Edit((*address, "presence"), None)
        yield (
            replace(demand, path=path, edits=(edit,))
            if isinstance(demand, Flaw)
            else OfPart(path, demand, edit)
        )


@dataclass(frozen=True)
class Composite:
    context: Context
    path: FeaturePath
    sort: str  # SPARSE or WEIGHTED.
    parts: tuple[FeaturePath, ...]  # The values first.
    remedy: Edit

    @property
    def is_checkable(self) -> bool:
        context = self.context
        return len(self.parts) > 1 and all(
            part in context.index.features and context.is_active(part) and context.is_read(part)
            for part in self.parts
        )

    @property
    def _kind(self) -> Kind:
        """The kind that the indices or the weights must have."""
        return Kind.INT if self.sort == "SPARSE" else Kind.FLOAT

    def constraints(self) -> Iterator[Constraint]:
        context, about = self.context, (self.path, self.parts, self.remedy)
        yield from (Flaw(self.path, SPECIFICATION, p, (self.remedy,)) for p in self._problems())
        if self.is_checkable:
            for number, part in enumerate(self.parts):
                role = "value" if not number else "index" if self.sort == "SPARSE" else "weight"
                yield Together(*about, part, self.sort, role)
                if number and not kind_of(context.index.features[part]):
                    yield OfPart(self.path, Typed(part, self._kind, None), self.remedy)
            yield EquallyLong(*about, self.sort)
        elif not all(map(context.is_read, self.parts)):
            yield Unchecked(self.path, "all its constraints", "the allow-list leaves out a part")

    def _problems(self) -> Iterator[str]:
        features = self.context.index.features
        if len(self.parts) < 2:
            yield "a sparse feature needs an index feature"
        for number, part in enumerate(self.parts):
            if part not in features:
                yield self.context.dangling(part)
            elif number and (kind := kind_of(features[part])) not in (Kind.NONE, self._kind):
                yield f"{str(part)!r} must be of type {self._kind}, not {kind}"

    def indices(self, sizes: Sequence[int], shape: Address | None) -> Iterator[Constraint]:
        """`shape` is where the sizes are written, if an edit can reach them."""
        for number, part in enumerate(self.parts[1:]):
            yield NotNegative(part, Kind.INT, (), 0, self.remedy)
            if sizes and sizes[number] >= 0:
                size = (*shape, ("dim", number), "size") if shape else ()
                yield WithinShape(part, Kind.INT, size, sizes[number] - 1, self.remedy)


@dataclass(frozen=True)
class OfPart(Constraint):
    """A demand that a sparse or weighted feature makes of one of its parts."""

    demand: Constraint
    remedy: Edit

    holds_in_slices = False
    stored_as = "OfPart(path={path}, demand={demand})"

    @property
    def anomaly(self) -> str:
        return self.demand.anomaly

    @property
    def expected(self) -> str:
        return self.demand.expected

    @property
    def checks_records(self) -> bool:
        return self.demand.checks_records

    def check(self, block: Block) -> BlockViolations | None:
        return self.demand.check(block)

    def judge(self, evidence: Evidence) -> Iterator[Verdict]:
        feature = evidence.data.features.get(self.demand.path)
        for verdict in self.demand.judge(evidence._replace(feature=feature)):
            yield (
                verdict._replace(edits=[self.remedy]) if isinstance(verdict, Breach) else verdict
            )
