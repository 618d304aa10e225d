"""In an option, a name with dots is a feature of that name, or the child of a struct."""

import pyarrow as pa
import pytest

from beamgauge import StatsOptions, compute_profile, infer_schema, validate
from support.schemas import schema_of

NESTED = pa.table({"user": [{"id": 7, "age": 1}, {"id": 8, "age": 3}], "x": [0, 8]})
FLAT = pa.table({"user.id": [7, 8], "user.age": [1, 3], "user": ["a", "b"], "x": [0, 8]})
pytestmark = pytest.mark.parametrize("table", [NESTED, FLAT], ids=["nested", "flat"])


def datasets(table, **options):
    return compute_profile(table, StatsOptions(**options)).statistics().datasets


def test_slices(table):
    found = datasets(table, slices=["user.id", "user.age:2"], feature_allowlist=["x"])
    assert [dataset.name for dataset in found[1:]] == [
        *("user.age_[-inf, 2)", "user.age_[2, inf)", "user.id_7", "user.id_8")
    ]


def test_weights(table):
    [whole] = datasets(
        table, weight_feature="user.age", per_feature_weight_override={"user.id": "x"}
    )
    means = {".".join(f.path.step): f.num_stats.weighted_numeric_stats.mean for f in whole.features}
    assert (means["x"], means["user.id"]) == (6, 8)


def test_the_id(table):
    schema = schema_of('feature { name: "x" type: INT int_domain { max: 5 } }')
    options = StatsOptions(schema=schema, id_feature="user.id", feature_allowlist=["x"])
    [finding] = validate(compute_profile(table, options), schema).findings
    assert finding.ids == ["8"]


def test_the_allow_list(table):
    profile = compute_profile(table, StatsOptions(feature_allowlist=["user.id"]))
    found = [list(feature.path.step) for feature in profile.statistics().datasets[0].features]
    assert found == ([["user"], ["user", "id"]] if table is NESTED else [["user.id"]])
    result = validate(profile, infer_schema(compute_profile(table).statistics()))
    assert result.findings == []
    unread = {".".join(check.path) for check in result.not_run}
    assert unread == {"user.age", "x"} | ({"user"} if table is FLAT else set())
