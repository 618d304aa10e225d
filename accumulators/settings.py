"""The options that shape a profile's state. Profiles merge only if they agree on them."""

from collections.abc import Iterable
from typing import Self

from msgspec import Struct, structs

from ..core.errors import OptionError
from ..core.options import StatsOptions
from ..core.paths import FeaturePath, as_path, paths_meant
from ..core.schema_index import SchemaIndex


class Settings(Struct, frozen=True):
    weight_feature: str | None = None
    per_feature_weight_override: tuple[tuple[FeaturePath, str], ...] = ()
    sample_rate: float | None = None
    feature_allowlist: tuple[FeaturePath, ...] | None = None
    slices: tuple[str, ...] = ()

    @classmethod
    def of(cls, options: StatsOptions, slices: Iterable[str]) -> Self:
        overrides = options.per_feature_weight_override or {}
        # An empty list allows all features, as in TFDV.
        allowed: Iterable | None = list(options.feature_allowlist or ()) or None
        if allowed is None and options.experimental_filter_read_paths:
            if options.schema is None:
                raise OptionError("experimental_filter_read_paths needs a schema or an allow-list")
            allowed = SchemaIndex(options.schema).features
        return cls(
            options.weight_feature,
            tuple(sorted((as_path(name), weight) for name, weight in overrides.items())),
            None if options.sample_rate == 1 else options.sample_rate,
            None if allowed is None else tuple(sorted(set(map(as_path, allowed)))),
            tuple(sorted(slices)),
        )

    @property
    def allowed(self) -> frozenset[FeaturePath] | None:
        names = self.feature_allowlist
        return None if names is None else frozenset().union(*map(paths_meant, names))

    @property
    def weight_features(self) -> set[str]:
        overrides = {weight for _, weight in self.per_feature_weight_override}
        return overrides | ({self.weight_feature} if self.weight_feature else set())

    def weight_of(self, path: FeaturePath) -> str | None:
        overrides = self.per_feature_weight_override
        own = (weight for name, weight in overrides if path in paths_meant(name))
        return next(own, self.weight_feature)

    def require_within(self, stored: "Settings", name: str) -> None:
        """What is asked for must have been done when the data was read."""
        for option, asked in structs.asdict(self).items():
            if asked and asked != getattr(stored, option):
                raise OptionError(
                    f"{name} was made with {option} set otherwise; to change it, read the data"
                )

    def require_same(self, other: "Settings") -> None:
        for name, mine in structs.asdict(self).items():
            if mine != (theirs := getattr(other, name)):
                raise OptionError(f"the profiles differ in {name}: {mine!r} and {theirs!r}")
