"""Each record's weight."""

import numpy as np

from ..coders.blocks import Block
from ..core.errors import DataError, did_you_mean
from ..core.kinds import NUMERIC
from ..core.paths import as_path

# Beyond this, sums of weights and of their squares could overflow.
HEAVIEST = 1e100


def row_weights(block: Block, feature: str) -> np.ndarray:
    """Every record must have one number of the feature, from 0 to HEAVIEST."""
    weights, counts = np.zeros(block.rows), np.zeros(block.rows, np.int64)
    for column in (columns := block.columns_named(as_path(feature))):
        if column.kind in NUMERIC:
            rows = column.value_rows()
            weights[rows] = np.asarray(column.values)
            counts += np.bincount(rows, minlength=block.rows)
    wrong = np.flatnonzero((counts != 1) | ~((weights >= 0) & (weights <= HEAVIEST)))
    if not len(wrong):
        return weights

    row = wrong[0]
    problem = f"is {weights[row]}" if counts[row] == 1 else f"has {counts[row]} numbers"
    if not columns:
        problem = "is missing" + did_you_mean(
            feature, map(str, [*block.by_path, *block.passed_over])
        )
    raise DataError(
        f"{block.place(row)}: a weight is one number from 0 to {HEAVIEST:.0e}, "
        f"but {feature!r} {problem}"
    )
