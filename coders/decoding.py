"""Serialized Examples and SequenceExamples to Blocks."""

from collections.abc import Collection
from functools import cached_property, lru_cache

import numpy as np

from ..core.errors import DataError
from ..core.kinds import Kind
from ..core.locations import Damage, Location
from ..core.options import MAX_FEATURES
from ..core.paths import SEQUENCE, FeaturePath, is_of_record
from ..kernels import decoding as kernel
from ..kernels.built import Built
from .blocks import Block
from .columns import Column, Level, Strings, Values, one_for_each_row
from .records import Origins, Records

_KINDS = tuple(Kind)


class _Decoded(Column):
    """Its arrays are made on first use."""

    def __init__(self, built: Built) -> None:
        self.path, self.kind, self.built = _path(built.key), _KINDS[built.kind], built

    def __reduce__(self) -> tuple[type, tuple]:
        return Column, (self.path, self.kind, self.levels, self.values)

    @cached_property
    def levels(self) -> tuple[Level, ...]:  # type: ignore[override]
        return tuple(map(Level._make, self.built.arrays()[0]))

    @cached_property
    def values(self) -> Values:  # type: ignore[override]
        _, numbers, text = self.built.arrays()
        return numbers if text is None else Strings(numbers, text)


def decode_block(
    records: Records,
    origins: Origins | None = None,
    *,
    feature_lists: bool = True,
    only: Collection[FeaturePath] | None = None,
    max_features: int = MAX_FEATURES,
    skip_bad_records: bool = False,
) -> Block:
    """Decode records. An Example is a SequenceExample with no feature lists, so one way does both.

    Features outside `only` are neither decoded nor checked. Skipping needs origins.
    """

    def locate(index: int) -> Location:
        return origins[index] if origins else Location("the batch", index, "row")

    try:
        decoded, passed_over, faults, has_lists = kernel.decode(
            records, feature_lists, _wanted(only), max_features
        )
    except kernel.TooManyFeatures as excess:
        raise too_many_features(max_features, str(locate(excess.args[0]))) from None

    damage = tuple(
        Damage(locate(index), f"the record is not an Example or SequenceExample: {cause}")
        for index, cause in faults
    )
    if damage:
        if not skip_bad_records:
            raise DataError(str(damage[0]))
        sound = np.delete(np.arange(len(records)), [index for index, _ in faults])
        records, origins = records.take(sound), origins and origins.take(sound)

    columns: list[Column] = list(map(_Decoded, decoded))
    if has_lists and (only is None or any(path[:1] == SEQUENCE for path in only)):
        columns.append(one_for_each_row(SEQUENCE, Kind.STRUCT, len(records)))
    unwanted = tuple(map(_path, passed_over))
    return Block(len(records), columns, records, origins, damage=damage, passed_over=unwanted)


def too_many_features(limit: int, where: str) -> DataError:
    return DataError(
        f"{where}: there are more than {limit:,} features; "
        "if that is meant, raise max_features (--max-features)"
    )


@lru_cache(maxsize=MAX_FEATURES)
def _path(key: tuple[bool, str]) -> FeaturePath:
    is_list, name = key
    return SEQUENCE.child(name) if is_list else FeaturePath([name])


def _wanted(only: Collection[FeaturePath] | None) -> list[tuple[bool, bytes]] | None:
    if only is None or SEQUENCE in only:  # The struct stands for all its children.
        return None
    return [(len(path) > 1, path[-1].encode()) for path in only if is_of_record(path)]
