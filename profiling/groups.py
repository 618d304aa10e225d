"""The groups of records that a check with `by` or `when` is judged on.

A state keeps each as a slice of that one check, with no more than the check needs of it.
"""

from dataclasses import replace

import numpy as np

from ..accumulators.accumulator import group_slice
from ..accumulators.violations import BlockViolations
from ..checks.user.check import UserCheck
from ..checks.user.sql.operands import columns_of
from ..coders.blocks import Block
from ..coders.columns import Indices
from ..core.errors import OptionError
from ..core.paths import lineage
from .checked import CheckedBlock
from .membership import union
from .slicing import Facet, FeatureSlicer


def groups_in(checked: CheckedBlock, most: int) -> dict[str, dict[str, Indices]]:
    """For each of the user's checks, by fingerprint, the rows that it judged, in their groups."""
    return {
        check.fingerprint: _groups(check, checked.block, _judged(found), most)
        for check, found in checked.distinct
        if isinstance(check, UserCheck)
    }


def measured_part(check: UserCheck, block: Block) -> Block:
    """The block with only the columns whose statistics the check needs for each group."""
    measured = columns_of(block, check.measured) if check.measured else []
    paths = {path for column in measured for path in lineage(column.path)}
    return replace(block, columns=[column for column in block.columns if column.path in paths])


def _judged(found: BlockViolations) -> Indices:
    """Repeats of a key come by themselves, after the records have been counted."""
    return found.rows if found.among is None else found.among


def _groups(check: UserCheck, block: Block, among: Indices, most: int) -> dict[str, Indices]:
    """The rows of each group, by its slice. Rows that lack a value form a group of their own."""
    if not check.is_grouped or not len(among):
        return {}
    if not check.by:
        return {group_slice(check.fingerprint, ""): among}
    slicer = FeatureSlicer.of(map(Facet, check.by))
    is_wanted = np.zeros(block.rows, bool)
    is_wanted[among] = True
    members = slicer.assign(block)
    kept = is_wanted[members.rows]
    members = members._replace(rows=members.rows[kept], slices=members.slices[kept])
    groups = union([members], block.rows).rows_by_name()
    require_few_groups(check, len(groups), most)
    is_wanted[members.rows] = False
    if is_wanted.any():
        missing = " or ".join(facet.feature for facet in slicer.facets)
        groups[f"records without {missing}"] = np.flatnonzero(is_wanted)
    return {group_slice(check.fingerprint, name): rows for name, rows in groups.items()}


def require_few_groups(check: UserCheck, groups: int, most: int) -> None:
    if groups > most:
        raise OptionError(
            f"{check.place}: `by` gives more than {most:,} groups; "
            "choose a feature with fewer values, or raise max_slices (--max-slices)"
        )
