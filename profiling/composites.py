"""Measuring the schema's sparse and weighted features, which are made of other features."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..accumulators.accumulator import EVERYTHING, Subject
from ..accumulators.alignment import Alignment
from ..accumulators.state import State
from ..checks.checklist import Checklist
from ..checks.constraints.relations.alignment import items_by_row, lists_by_row
from ..checks.constraints.relations.parts import EquallyLong
from ..coders.blocks import Block
from ..coders.columns import Indices
from ..core.paths import FeaturePath


def composites_of(checklist: Checklist) -> list[EquallyLong]:
    """The schema's sparse and weighted features.

    Tensor representations are left out, since TFDV aborts at an entry that is no feature.
    """
    schema = checklist.context.index.schema
    paths = {(each.name,) for each in (*schema.sparse_feature, *schema.weighted_feature)}
    found = (c for c in checklist.constraints if isinstance(c, EquallyLong) and c.path in paths)
    return list({composite.path: composite for composite in found}.values())


def add_composites(
    state: State, block: Block, composites: Sequence[EquallyLong], slices: Mapping[str, Indices]
) -> None:
    for composite in composites if block.rows else ():
        values, *others = (_lengths(block, part) for part in composite.parts)
        names = [part[-1] for part in composite.parts[1:]]
        for name, rows in {EVERYTHING: np.arange(block.rows), **slices}.items():
            by_name = {part: lengths[rows] for part, lengths in zip(names, others, strict=True)}
            found = Alignment.of(composite.sort == "SPARSE", values[rows], by_name)
            state.get(Subject(name, composite.path), Alignment).merge(found)


def _lengths(block: Block, path: FeaturePath) -> np.ndarray:
    columns = block.columns_at(path)
    return np.where(lists_by_row(columns, block.rows), items_by_row(columns, block.rows), -1)
