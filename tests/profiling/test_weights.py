import math

import pyarrow as pa
import pytest

from beamgauge import DataError, StatsOptions, compute_profile
from support.records import example
from support.schemas import profile_of


@pytest.mark.parametrize(
    ("weight", "problem"),
    [(-1.0, "is -1.0"), (math.inf, "is inf"), (math.nan, "is nan"), ([1.0, 2.0], "has 2 numbers")],
)
def test_a_weight_is_one_finite_number_that_is_not_negative(weight, problem):
    with pytest.raises(DataError, match=f"record 1 .* 'w' {problem}"):
        profile_of([example(w=0.0), example(w=weight)], weight_feature="w")


def test_weights_whose_sum_could_overflow_are_refused():
    with pytest.raises(DataError, match=r"row 0: a weight is one number from 0 to 1e\+100"):
        compute_profile(pa.table({"w": [1e308] * 3}), StatsOptions(weight_feature="w"))
