"""What an audit's findings are drawn from."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow.compute as pc

from ...checks.findings import Finding
from ...checks.judge import location_fields
from ...coders.columns import Strings, numbers_of
from ...core.kinds import Kind
from ...core.locations import Location
from ...core.options import AuditOptions
from ...core.paths import ROOT, FeaturePath
from ...summaries.feature import FeatureSummary
from ...summaries.summary import Summary
from ..at_fault import RecordsAtFault
from ..joining import JoinResult
from ..observations import Observations
from ..roles import Role, Roles


@dataclass
class Side:
    """One of the data sets."""

    name: str
    summary: Summary
    observations: Observations

    @cached_property
    def partition_columns(self) -> set[FeaturePath]:
        return {path for path, each in self.summary.features.items() if each.is_partition_column}

    def has(self, path: FeaturePath) -> bool:
        """Whether any record has a value of the feature."""
        feature = self.summary.features.get(path)
        return feature is not None and feature.value_count > 0

    def finding(self, at_fault: RecordsAtFault, **fields: Any) -> Finding:
        """One that blames records of this data set."""
        return Finding.saying(
            records=len(at_fault),
            out_of=self.summary.records,
            ids=list(dict.fromkeys(each.id for each in at_fault.examples if each.id)),
            values=list(dict.fromkeys(each.values for each in at_fault.examples if each.values)),
            **location_fields(at_fault.violations),
            **fields,
        )

    def locations_of(self, path: FeaturePath, values: list[Any]) -> list[Location]:
        """Of some records that have these values, as far as the sample holds any."""
        sample, _ = self.observations.sample.trimmed()
        is_found = np.zeros(len(sample), bool)
        for column in sample.as_block().columns_at(path):
            if isinstance(column.values, Strings) != isinstance(values[0], bytes):
                continue
            if isinstance(column.values, Strings):
                found = pc.is_in(column.values.to_arrow(), Strings.of(values).to_arrow())
                places = numbers_of(found.cast("uint8"), np.uint8)
            else:
                places = np.isin(column.values, values)
            is_found[column.rows_of_values(np.flatnonzero(places))] = True
        return RecordsAtFault.of(sample, np.flatnonzero(is_found)).violations.locations


@dataclass
class Evidence:
    options: AuditOptions
    joined: JoinResult
    train: Side
    test: Side | None = None
    serving: Side | None = None

    @property
    def sides(self) -> list[Side]:
        return [side for side in (self.train, self.test, self.serving) if side]

    @cached_property
    def roles(self) -> Roles:
        return Roles(self.options)

    def features(self, *roles: Role, side: Side | None = None) -> list[FeatureSummary]:
        """Those with these roles, in training unless another side is given. A struct is none."""
        return [
            feature
            for path, feature in (side or self.train).summary.features.items()
            if self.roles.of(path) in roles and feature.kind != Kind.STRUCT
        ]

    def path_of(self, role: Role) -> FeaturePath:
        """That of the label or the id, if it is one feature; or else that of the whole data."""
        features = self.features(role)
        return features[0].path if len(features) == 1 else ROOT


def counts_of(feature: FeatureSummary) -> dict[Any, float] | None:
    """How often each value occurs, or None if they are too many to have been counted."""
    if feature.kind == Kind.BYTES:
        is_whole = feature.counts_are_exact and feature.form == "strings"
        return dict(feature.text.counts) if is_whole else None
    numbers = feature.numbers.distribution
    if numbers is None or not numbers.exact:
        return None
    return dict(zip(numbers.values.tolist(), numbers.weights.tolist(), strict=True))


def records_among(feature: FeatureSummary, values: float) -> int | None:
    """So many values are so many records, unless a record may have several."""
    return int(values) if feature.flat.longest <= 1 else None
