"""A feature's logical type, from those that its parts came with or from its values."""

import math
import re
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from msgspec import structs

from ..accumulators.logical_types import Sighting
from ..core.errors import DataError
from ..core.kinds import NUMERIC, Kind
from ..core.logical_types import BOOLEAN, CODE, TEXT, UNITS_PER_DAY, USUAL, LogicalType, unix_type
from ..core.paths import FeaturePath
from ..core.wording import listing
from .feature import FeatureSummary

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_ID_WORDS = {"id", "ids", "uid", "uuid", "guid", "key"}
_SHORTEST_CODE = 2


def common_type(
    path: FeaturePath, kind: Kind, sightings: Mapping[LogicalType | None, Sighting], values: float
) -> LogicalType | None:
    """The type of all of a feature's values of one kind, of which there are so many.

    Profiles of the first release have no types. Their numbers are taken to mean what the others
    do, but text has a type only if all of it was read by that.
    """
    types = sorted(logical_type for logical_type in sightings if logical_type)
    if not types or (kind == Kind.BYTES and sum(s.values for s in sightings.values()) < values):
        return None
    first, has_plain = types[0], None in sightings
    # A schema may have given a unit to plain numbers in one profile, and not in another.
    is_declared = first.unit != USUAL[first.name].unit
    if len({(each.name, each.unit) for each in types}) > 1 or (has_plain and not is_declared):
        if kind == Kind.INT and any(each.is_temporal for each in types):
            raise DataError(_disagreement(path, sightings))
        return None
    zones, formats = {each.zone for each in types}, {each.format for each in types} - {""}
    if len(formats) > 1:
        return None
    return structs.replace(
        first,
        zone=first.zone if len(zones) == 1 else "UTC",
        format=min(formats, default=""),
        digits=max(each.digits for each in types),
    )


def _disagreement(path: FeaturePath, sightings: Mapping[LogicalType | None, Sighting]) -> str:
    parts = []
    for logical_type, (_, file) in sightings.items():
        what = f"{logical_type.name}s ({logical_type.unit or '0 and 1'})" if logical_type else None
        parts.append(f"{what or 'plain integers'} in {file or 'some batches'}")
    return f"feature {str(path)!r} has {listing(sorted(parts))}; give it one type in all the data"


def apparent_type(feature: FeatureSummary) -> LogicalType | None:
    """The feature's logical type or else what its values look like: Unix times, codes or text."""
    if feature.logical_type or not feature.value_count:
        return feature.logical_type
    if feature.kind in NUMERIC and feature.numbers.extremes:
        is_plain = not (feature.is_categorical or is_named_as_id(feature.path))
        return unix_type(*feature.numbers.extremes) if is_plain else None
    listed = list(feature.text.counts)
    if feature.kind != Kind.BYTES or not listed or feature.has_binary_values:
        return None
    if all(map(bytes.isdigit, listed)):
        return structs.replace(CODE, digits=_one_length(feature, listed))
    are_varied = 2 * feature.text.distinct > feature.value_count
    sentences = (value for value in listed if len(value.split(None, 2)) > 2)
    return TEXT if are_varied and 2 * sum(1 for _ in sentences) > len(listed) else None


def shown_type(feature: FeatureSummary) -> LogicalType | None:
    """The type to present a feature as. A schema may have called numbers booleans that are not."""
    logical_type = feature.type_of_numbers or apparent_type(feature)
    return None if logical_type == BOOLEAN and share_true(feature) is None else logical_type


def share_true(feature: FeatureSummary) -> float | None:
    """The share that is true, by weight if there is one. None unless all are true or false."""
    numeric = feature.numeric
    least, most = numeric.numbers.extremes or (-1, -1)
    mean = numeric.by_weight.numbers.mean
    if points := numeric.is_categorical and numeric.by_weight.numbers.points:
        mean = points.weights[points.values == 1].sum() / (points.weights.sum() or math.nan)
    is_boolean = numeric.kind == Kind.INT and least >= 0 and most <= 1
    return float(mean) if is_boolean and not math.isnan(mean) else None


def _one_length(feature: FeatureSummary, listed: list[bytes]) -> int:
    """The length that all the strings have, or 0. A statistics message tells only their mean."""
    text = feature.text
    lengths = {*map(len, listed), text.mean_length, text.shortest, text.longest} - {None}
    return len(listed[0]) if len(lengths) == 1 and len(listed[0]) >= _SHORTEST_CODE else 0


def words_of(path: FeaturePath) -> list[str]:
    return [word.lower() for word in _WORD.findall(path[-1])]


def is_named_as_id(path: FeaturePath) -> bool:
    return bool(_ID_WORDS.intersection(words_of(path)[-1:]))


def in_one_unit(*features: FeatureSummary) -> list[FeatureSummary]:
    """Features as they can be compared: booleans and times as numbers, in the finest unit.

    Unless all can be given so, they stay as they are.
    """
    numeric = [feature.numeric for feature in features]
    if any(feature.kind not in NUMERIC for feature in numeric):
        return list(features)
    units = [each.logical_type.unit if each.logical_type else "" for each in numeric]
    if "" in units or len(set(units)) == 1:
        return numeric
    finest = max(units, key=UNITS_PER_DAY.__getitem__)
    logical_type = numeric[units.index(finest)].logical_type
    return [
        _scaled(feature, UNITS_PER_DAY[finest] / UNITS_PER_DAY[unit], logical_type)
        for feature, unit in zip(numeric, units, strict=True)
    ]


def _scaled(
    feature: FeatureSummary, factor: float, logical_type: LogicalType | None
) -> FeatureSummary:
    """The feature with its stored distribution converted to another unit."""
    points = feature.numbers.points
    if points is None:
        return feature
    points = points._replace(values=np.multiply(points.values, factor))
    return replace(
        feature,
        logical_type=logical_type,
        numbers=replace(feature.numbers, points=points),
        weighted=feature.weighted and _scaled(feature.weighted, factor, logical_type),
    )
