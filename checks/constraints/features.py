"""Which features there are, and of which type."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ...accumulators.violations import BlockViolations
from ...coders.blocks import Block
from ...core.errors import did_you_mean
from ...core.kinds import Kind
from ...core.paths import ROOT, FeaturePath
from ...core.schema_index import SHARED_DOMAINS
from ...core.schema_types import TYPE_TAG
from ...schemas.edits import Address, Edit, address_of, tag_edit
from .constraint import Breach, Constraint, Evidence, Flaw, Verdict, violations_in
from .declared import DOMAIN_SPECIFICATION, SPECIFICATION, Context, Declared

FIELDS = """
    Schema.feature Schema.default_environment Feature.name Feature.type Feature.domain
    Feature.deprecated Feature.lifecycle_stage Feature.in_environment Feature.not_in_environment
    Feature.struct_domain StructDomain.feature
"""

# The types that each domain, or each format of times, fits, where that is not BYTES alone.
_FITTING = {
    "bool_domain": (Kind.BYTES, Kind.INT, Kind.FLOAT),
    "int_domain": (Kind.BYTES, Kind.INT),
    "natural_language_domain": (Kind.BYTES, Kind.INT),
    "time_domain": (Kind.BYTES, Kind.INT),
    "time_of_day_domain": (Kind.BYTES, Kind.INT),
    "integer_format": (Kind.INT,),
    "float_domain": (Kind.BYTES, Kind.FLOAT),
    "struct_domain": (Kind.STRUCT,),
}


def of_schema(context: Context) -> Iterator[Constraint]:
    schema = context.index.schema
    yield from _repeated_names(ROOT, schema.feature, ())
    names = Counter[str]()
    for holder in SHARED_DOMAINS:
        for number, domain in enumerate(getattr(schema, holder)):
            names[domain.name] += 1
            if names[domain.name] > 1:
                edit = Edit(((holder, number), "name"), f"{domain.name} ({names[domain.name]})")
                problem = f"two domains are named {domain.name!r}"
                yield Flaw(ROOT, DOMAIN_SPECIFICATION, problem, (edit,))


def _repeated_names(parent: FeaturePath, features: Any, address: Address) -> Iterator[Flaw]:
    """The first feature of a name counts. The repair keeps the others, renamed and switched off."""
    names = Counter[str]()
    for number, feature in enumerate(features):
        names[feature.name] += 1
        path = parent.child(feature.name)
        if names[feature.name] > 1:
            name = f"{feature.name} ({names[feature.name]})"
            member = *address, ("feature", number)
            edits = Edit((*member, "name"), name), Edit((*member, "lifecycle_stage"), "DISABLED")
            yield Flaw(path, SPECIFICATION, "two features have this name", edits)
        elif feature.HasField("struct_domain"):
            inner = *address_of(path), "struct_domain"
            yield from _repeated_names(path, feature.struct_domain.feature, inner)


def of_feature(declared: Declared) -> Iterator[Constraint]:
    path, feature = declared.path, declared.feature
    if not feature.HasField("name"):
        edit = Edit((*declared.address, "name"), "")
        yield Flaw(path, "FEATURE_MISSING_NAME", "a feature has no name", (edit,))
    if declared.kind:
        if not declared.holds_any_kind:
            is_tagged = declared.logical_type is not None
            yield Typed(path, declared.kind, feature.WhichOneof("domain_info"), is_tagged)
    elif feature.HasField("type"):
        yield OneType(path)
    else:
        edit = Edit((*declared.address, "type"), "TYPE_UNKNOWN")
        yield Untyped(path, "FEATURE_MISSING_TYPE", "the feature has no type", (edit,))
    if both := set(feature.in_environment) & set(feature.not_in_environment):
        problem = f"the feature is both in and not in the environment {min(both)!r}"
        yield declared.flaw(SPECIFICATION, problem, remove="in_environment")
    yield from _of_domain(declared)


def _of_domain(declared: Declared) -> Iterator[Constraint]:
    domain, written = declared.domain_field, declared.feature.WhichOneof("domain_info")
    if domain is None:
        if not declared.holds_any_kind:
            yield Plain(declared.path)
        return
    if domain == "domain":
        schema = declared.context.index.schema
        names = [shared.name for holder in SHARED_DOMAINS for shared in getattr(schema, holder)]
        problem = f"no domain is named {declared.domain!r}" + did_you_mean(declared.domain, names)
        yield declared.flaw(DOMAIN_SPECIFICATION, problem, remove="domain")
        return
    format_ = domain.startswith("time_") and declared.domain.WhichOneof("format")
    fitting = _FITTING.get(format_ or domain, (Kind.BYTES,))
    what = f"{domain} with {format_}" if format_ else domain
    if not declared.kind:
        yield Fitting(declared.path, fitting, what, written)
    elif declared.kind not in fitting:
        problem = f"its {what} does not fit the type {declared.kind}"
        yield declared.flaw(Fitting.anomaly, problem, remove=written)


@dataclass(frozen=True)
class Typed(Constraint):
    kind: Kind
    domain_field: str | None
    is_tagged: bool = False  # With a logical type, which another type would not fit.

    anomaly = "UNEXPECTED_DATA_TYPE"
    stored_as = "Typed(path={path}, kind={kind})"

    @property
    def expected(self) -> str:
        return f"values of type {self.kind}"

    def check(self, block: Block) -> BlockViolations | None:
        found = [c.rows for c in block.columns_at(self.path) if c.kind != self.kind and c.kind]
        return violations_in(found) if found else None

    def judge(self, evidence: Evidence) -> Iterator[Verdict]:
        variants = [v for v in evidence.feature.variants if v.count] if evidence.feature else []
        wrong = [variant for variant in variants if variant.kind != self.kind.name]
        if not wrong:
            return
        edits = [self.edit("lifecycle_stage", "DISABLED")]
        advice = "No type takes a mixture, so make whatever writes the feature keep to one."
        if len({variant.kind for variant in variants}) == 1:
            edits, advice = [self.edit("type", wrong[0].kind)], ""
            edits += [self.edit(self.domain_field, None)] if self.domain_field else []
            edits += [tag_edit(self.path, TYPE_TAG, None)] if self.is_tagged else []
        yield Breach(
            _of_types({variant.kind for variant in wrong}),
            edits,
            advice=advice,
            records=sum(variant.count for variant in wrong) if len(self.path) == 1 else None,
        )


class OneType(Constraint):
    """TYPE_UNKNOWN lets the data decide the type, but all its values must have the same."""

    anomaly, expected, holds_in_slices = "UNEXPECTED_DATA_TYPE", "values of one type", False

    def judge(self, evidence: Evidence) -> Iterator[Verdict]:
        kinds = _kinds(evidence)
        if len(kinds) > 1:
            advice = "To have the records at fault named, give the feature a type."
            edit = self.edit("lifecycle_stage", "DISABLED")
            yield Breach(_of_types(kinds), [edit], advice=advice)


class Untyped(Flaw):
    """Unlike TYPE_UNKNOWN, an unset type is an oversight. The repair sets the data's type."""

    def judge(self, evidence: Evidence) -> Iterator[Verdict]:
        kind = evidence.feature and evidence.feature.kind
        yield Breach(self.problem, [self.edit("type", kind.name)] if kind else self.edits)


@dataclass(frozen=True)
class Fitting(Constraint):
    """Where the data decides the type, it must be one that the domain fits."""

    kinds: tuple[Kind, ...]
    domain: str
    written: str  # The feature's field, which for a shared domain is a name.

    anomaly = "DOMAIN_INVALID_FOR_TYPE"
    stored_as = "Fitting(path={path}, kinds={kinds}, domain={domain})"

    @property
    def expected(self) -> str:
        return f"values of type {' or '.join(map(str, self.kinds))}, for its {self.domain}"

    def check(self, block: Block) -> BlockViolations | None:
        columns = block.columns_at(self.path)
        return violations_in(c.rows for c in columns if c.kind and c.kind not in self.kinds)

    def judge(self, evidence: Evidence) -> Iterator[Verdict]:
        kinds = _kinds(evidence)
        if wrong := kinds - {kind.name for kind in self.kinds}:
            yield Breach(_of_types(wrong), [self.edit(self.written, None)])


class Plain(Constraint):
    """A feature with no domain, in which detection may find images, text or times."""

    anomaly, holds_in_slices = "SEMANTIC_DOMAIN_UPDATE", False
    expected = "values that call for no domain"
    wording = "The schema gives the feature no domain, but {seen}"

    def judge(self, evidence: Evidence) -> Iterator[Verdict]:
        if evidence.feature and (detected := evidence.feature.detected_domain):
            yield Breach(f"its values fit the {detected[0]}", [self.edit(*detected)])


def _kinds(evidence: Evidence) -> set[str]:
    return {v.kind for v in evidence.feature.variants if v.count} if evidence.feature else set()


def _of_types(kinds: set[str]) -> str:
    return f"there are {' and '.join(sorted(kinds))} values"
