import pyarrow as pa
import pytest

import beamgauge as bg
from support.schemas import schema_of

SCHEMA = schema_of("""
    feature { name: "y" type: BYTES }
    feature { name: "x" type: INT int_domain { is_categorical: true } }
    feature { name: "w" type: FLOAT }
""")
TABLE = pa.table(
    {
        "y": [["p"], ["q"], ["p", "q", "q"], None, ["p"]],
        "x": [[1, 1], [2], [1], [2**40], None],
        "w": [1.0, 2.0, 0.5, 1.0, 3.0],
    }
)


def series_of(data):
    [cross] = data.cross_features
    assert (cross.path_x.step, cross.path_y.step) == (["x"], ["y"])
    return cross.categorical_cross_stats.lift.lift_series


def test_lift_counts_records_and_then_their_weights():
    options = bg.StatsOptions(schema=SCHEMA, label_feature="y", weight_feature="w")
    [data] = bg.generate_statistics(TABLE.to_batches(2), options).datasets
    p, q, weighted_p, _ = series_of(data)
    assert (p.y_string, p.y_count, weighted_p.weighted_y_count) == ("p", 3, 4.5)
    assert [(x.x_string or x.x_int, x.lift, x.x_count, x.x_and_y_count) for x in q.lift_values] == [
        (2, 2.5, 1, 1),
        (1, 1.25, 2, 1),
        (str(2**40), 0, 1, 0),
    ]
    assert weighted_p.lift_values[0].lift == pytest.approx(7.5 / 4.5)
    [feature] = [feature for feature in data.features if feature.path.step == ["x"]]
    assert "Lift (Y=q)" in [custom.name for custom in feature.custom_stats]


def test_a_job_merges_the_lift_of_each_slice(tmp_path):
    for number, part in enumerate(TABLE.to_batches(2)):
        bg.write_records(tmp_path / f"part{number}", bg.ExampleEncoder().encode(part))
    options = bg.StatsOptions(schema=SCHEMA, label_feature="y", slices=["w:1.5"])
    merged = bg.generate_statistics_from_tfrecord(tmp_path / "part*", stats_options=options)
    at_once = bg.generate_statistics(TABLE, options)
    assert len({str(series_of(data)) for data in merged.datasets}) == 3
    assert [*map(series_of, merged.datasets)] == [*map(series_of, at_once.datasets)]


@pytest.mark.parametrize(
    ("schema", "label", "message"),
    [(None, "y", "needs a schema"), (SCHEMA, "w", "categorical"), (SCHEMA, "yy", "mean 'y'")],
)
def test_a_label_that_gives_no_lift_is_refused(schema, label, message):
    with pytest.raises(bg.OptionError, match=message):
        bg.generate_statistics(TABLE, bg.StatsOptions(schema=schema, label_feature=label))
