"""All that is demanded of the data from one environment, and which findings fail it."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any, Self

from tensorflow_metadata.proto.v0 import schema_pb2

from ..accumulators.settings import Settings
from ..accumulators.violations import BlockViolations
from ..coders.blocks import Block
from ..core.errors import OptionError, SchemaError, did_you_mean
from ..core.options import StatsOptions
from ..core.options.gate import Rule
from ..core.paths import FeaturePath
from ..core.periods import Time
from ..core.schema_index import SchemaIndex
from ..core.schema_types import tag_of
from .constraints import FAMILIES
from .constraints.constraint import Constraint, Flaw, Unchecked
from .constraints.declared import Context, Declared, WholeSchema
from .constraints.shares import FOLLOW_BASELINE, SLICES_TAG
from .constraints.unexpected import for_unexpected
from .rules import require_known_features, with_own_settings
from .user import user_checks
from .user.check import Scope, UserCheck, moment_of
from .user.sql.conditions import Conditions
from .user.unique import Unique


class Checklist:
    def __init__(
        self,
        schema: schema_pb2.Schema | None = None,
        environment: str | None = None,
        *,
        vocab_paths: Mapping[str, Any] | None = None,
        only: Collection[FeaturePath] | None = None,
        rules: Sequence[Rule] = (),
        checks: Sequence[Any] | None = None,
        at: Time | None = None,
        quarantine: bool = False,
        types: schema_pb2.Schema | None = None,
    ) -> None:
        """`at` is the data's time. It is read with the allow-list `only`, and typed by `types`."""
        if not isinstance(schema, schema_pb2.Schema | None):
            raise TypeError(f"expected a Schema, not {type(schema).__name__}")
        index = SchemaIndex(schema)
        if environment is not None and environment not in (known := index.environments()):
            hint = did_you_mean(environment, known) or f"; it has {sorted(known) or 'none'}"
            raise OptionError(f"the schema has no environment {environment!r}{hint}")
        self.schema = schema
        self.context = Context(index, environment, vocab_paths or {}, only)
        self.slices_follow_baseline = tag_of(index.schema, SLICES_TAG) == FOLLOW_BASELINE
        conditions = Conditions(index, SchemaIndex(types) if types else index)
        moment = None if at is None else moment_of(at)
        scope = Scope(index, conditions, self.context.is_read, moment, quarantine)
        self.user_checks = list(user_checks(checks, scope))
        self.unique = [check for check in self.user_checks if isinstance(check, Unique)]
        self.rules = with_own_settings(rules, [check.written for check in self.user_checks])
        self.constraints = [*_of_schema(self.context), *self.user_checks]
        self._unexpected: dict[FeaturePath, Constraint | None] = {}

    @classmethod
    def of(
        cls, options: StatsOptions, settings: Settings, rules: Sequence[Rule] = (), **more: Any
    ) -> Self:
        """The checklist for data that is read, or was read, with these settings."""
        return cls(
            options.schema,
            options.environment,
            vocab_paths=options.vocab_paths,
            only=settings.allowed,
            rules=rules,
            checks=options.checks,
            **more,
        )

    @property
    def flaws(self) -> list[Flaw]:
        """The flaws of the whole schema, even in features that are off, excluded or not read."""
        return _flaws(_gather(WholeSchema(self.context.index, None, {})))

    def require_sound(self, name: str = "the schema") -> Self:
        """Refuse a schema with flaws. Those in features that this run skips do not count."""
        if flaws := _flaws(self.constraints):
            raise SchemaError("\n".join(f"{name}: {flaw}" for flaw in flaws))
        return self

    def require_known_features(self, in_data: Iterable[FeaturePath] = ()) -> Self:
        """Refuses a check or a rule that names a feature neither among these nor in the schema."""
        known = {*self.context.index.features, *in_data}
        self.require_checked_features(known)
        require_known_features(self.rules, known)
        return self

    def require_checked_features(self, known: Collection[FeaturePath]) -> None:
        for check, name in self.unknown_features(known):
            hint = did_you_mean(name, map(".".join, known))
            if not hint and any(f'"{name}"' in each.written for each in check.conditions):
                hint = f"; in SQL, text goes in single quotes: '{name}'"
            raise OptionError(f"{check.place}: there is no feature {name!r}{hint}")

    def unknown_features(self, known: Collection[FeaturePath]) -> list[tuple[UserCheck, str]]:
        """The names in users' checks that are not those of these features."""
        names = {".".join(path) for path in known} if self.user_checks else set()
        named = ((check, ".".join(path)) for check in self.user_checks for path in check.features)
        return [(check, name) for check, name in named if name not in names]

    def require_not_empty(self) -> Self:
        if self.schema is None and not self.user_checks:
            raise OptionError("there is nothing to check: give a schema, checks or a history")
        return self

    def for_unexpected(self, paths: Collection[FeaturePath]) -> list[Constraint]:
        """The constraints that these features break merely by being in the data."""
        if self.schema is None:
            return []
        for path in paths:
            if path not in self._unexpected:
                is_read = self.context.is_read(path)
                self._unexpected[path] = for_unexpected(self.context, path) if is_read else None
        return [constraint for path in paths if (constraint := self._unexpected[path])]

    @cached_property
    def _record_checks(self) -> list[Constraint]:
        """The record checks to run, each once, though several constraints may share one."""
        runnable = (c for c in self.constraints if c.checks_records and not c.obstacle)
        return list({(c.fingerprint, c.check_name): c for c in runnable}.values())

    def check(self, block: Block) -> list[tuple[Constraint, BlockViolations | None]]:
        """Every record check, with what it finds in the block."""
        constraints = self._record_checks + self.for_unexpected(block.by_path)
        return [(constraint, constraint.check(block)) for constraint in constraints]


def _of_schema(context: Context) -> Iterable[Constraint]:
    """The schema's constraints. They are cached, since a run asks for them several times."""
    if context.vocab_paths:  # Its constraints keep what they read from files, which may change.
        return _gather(context)
    only = None if context.only is None else frozenset(context.only)
    return _of_serialized(context.index.schema.SerializeToString(), context.environment, only)


@lru_cache(maxsize=1)
def _of_serialized(
    schema: bytes, environment: str | None, only: frozenset[FeaturePath] | None
) -> tuple[Constraint, ...]:
    index = SchemaIndex(schema_pb2.Schema.FromString(schema))
    return tuple(_gather(Context(index, environment, {}, only)))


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
