"""All that is demanded of the data from one environment, and which findings fail it."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, Self

from tensorflow_metadata.proto.v0 import schema_pb2
from tensorflow_metadata.proto.v0.anomalies_pb2 import AnomalyInfo

from ..accumulators.settings import Settings
from ..accumulators.violations import BlockViolations
from ..coders.blocks import Block
from ..core.errors import OptionError, SchemaError, did_you_mean, require
from ..core.options import StatsOptions
from ..core.options.gate import Rule, covers_feature, covers_finding
from ..core.paths import ROOT, FeaturePath
from ..core.schema_index import SchemaIndex
from .constraints import FAMILIES
from .constraints.constraint import Constraint, Flaw, Unchecked
from .constraints.declared import Context, Declared, WholeSchema
from .constraints.features import for_stranger
from .findings import OWN_KINDS


class Checklist:
    def __init__(
        self,
        schema: schema_pb2.Schema,
        environment: str | None = None,
        *,
        vocab_paths: Mapping[str, Any] | None = None,
        only: Collection[FeaturePath] | None = None,
        rules: Sequence[Rule] = (),
    ) -> None:
        """`only` is the allow-list that the data is read with."""
        if not isinstance(schema, schema_pb2.Schema):
            raise TypeError(f"expected a Schema, not {type(schema).__name__}")
        index = SchemaIndex(schema)
        if environment is not None and environment not in (known := index.environments()):
            hint = did_you_mean(environment, known) or f"; it has {sorted(known) or 'none'}"
            raise OptionError(f"the schema has no environment {environment!r}{hint}")
        _check_rules(rules, [ROOT, *index.features])
        self.schema, self.rules = schema, rules
        self.context = Context(index, environment, vocab_paths or {}, only)
        self.constraints = list(_gather(self.context))
        # Once for each fingerprint: a min and a max may share a measure, and a schema may repeat.
        runnable = (c for c in self.constraints if c.checks_records and not c.obstacle)
        self._record_checks = list({c.fingerprint: c for c in runnable}.values())
        self._strangers: dict[FeaturePath, Constraint | None] = {}

    @classmethod
    def of(cls, options: StatsOptions, settings: Settings, rules: Sequence[Rule] = ()) -> Self:
        """For data that is read, or was read, with these settings."""
        return cls(
            options.schema,
            options.environment,
            vocab_paths=options.vocab_paths,
            only=settings.allowed,
            rules=rules,
        )

    @property
    def flaws(self) -> list[Flaw]:
        """Those of the whole schema, with the features that are off, excluded or not read."""
        return _flaws(_gather(WholeSchema(self.context.index, None, {})))

    def require_sound(self, name: str = "the schema") -> Self:
        """Refuses the flaws that bear on this run, so switching a feature off is a way on."""
        if flaws := _flaws(self.constraints):
            raise SchemaError("\n".join(f"{name}: {flaw}" for flaw in flaws))
        return self

    def strangers(self, paths: Iterable[FeaturePath]) -> list[Constraint]:
        """The constraints that these features break merely by being in the data."""
        for path in paths:
            if path not in self._strangers:
                is_read = self.context.is_read(path)
                self._strangers[path] = for_stranger(self.context, path) if is_read else None
        return [stranger for path in paths if (stranger := self._strangers[path])]

    def check(self, block: Block) -> list[tuple[Constraint, BlockViolations | None]]:
        """Every record check, with what it finds in the block."""
        constraints = self._record_checks + self.strangers(block.by_path)
        return [(constraint, constraint.check(block)) for constraint in constraints]


def _gather(context: Context) -> Iterator[Constraint]:
    for family in FAMILIES:
        if hasattr(family, "of_schema"):
            yield from family.of_schema(context)
    readers = [family.of_feature for family in FAMILIES if hasattr(family, "of_feature")]
    for path in filter(context.is_active, context.index.features):
        if context.is_read(path):
            declared = Declared(context, path)
            for of_feature in readers:
                yield from of_feature(declared)
        else:
            yield Unchecked(path, "all its constraints", "the allow-list leaves the feature out")


def _flaws(constraints: Iterable[Constraint]) -> list[Flaw]:
    return [constraint for constraint in constraints if isinstance(constraint, Flaw)]


def _check_rules(rules: Sequence[Rule], paths: list[FeaturePath]) -> None:
    """A rule that can match nothing is a mistake, unless it is about features yet to come."""
    kinds = [*AnomalyInfo.Type.keys(), *OWN_KINDS]
    if iter(rules) is rules:  # It would be used up here, and then rule nothing.
        raise TypeError("expected a list of rules, not an iterator")
    for rule in rules:
        if not any(covers_finding(require(rule, Rule), kind) for kind in kinds):
            hint = did_you_mean(rule.finding, kinds)
            raise OptionError(f"a rule names the finding {rule.finding!r}, which is no kind{hint}")
        is_about_new = rule.finding.upper() == "SCHEMA_NEW_COLUMN"
        if not (is_about_new or any(covers_feature(rule, path) for path in paths)):
            hint = did_you_mean(rule.feature, map(".".join, paths))
            raise OptionError(
                f"a rule names {rule.feature!r}, which the schema does not have{hint}"
            )
