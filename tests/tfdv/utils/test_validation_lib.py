import pytest

from beamgauge import OptionError, tfdv
from support.records import example, frames
from support.schemas import schema_of

OPTIONS = tfdv.StatsOptions(
    schema=schema_of("""
    feature { name: "a" type: BYTES string_domain { value: "x" } presence { min_fraction: 1 } }
    feature { name: "b" type: INT int_domain { max: 5 } }""")
)
SIZES = {
    "a_ENUM_TYPE_UNEXPECTED_STRING_VALUES": 2,
    "a_SCHEMA_MISSING_COLUMN": 1,
    "b_INT_TYPE_BIG_INT": 1,
}


def sizes(statistics):
    return {dataset.name: dataset.num_examples for dataset in statistics.datasets}


def test_bad_records_are_sliced_by_their_faults_and_sampled(tmp_path):
    records = [example(a="y", b=1), example(a="y", b=9), example(a="x", b=1), example(b=1)]
    (tmp_path / "in").write_bytes(frames(records))
    statistics, samples = tfdv.validate_examples_in_tfrecord(
        tmp_path / "in", OPTIONS, tmp_path / "out", num_sampled_examples=1
    )
    assert sizes(statistics) == SIZES
    assert [len(examples) for examples in samples.values()] == [1, 1, 1]
    assert samples["b_INT_TYPE_BIG_INT"][0].features.feature["b"].int64_list.value == [9]
    assert tfdv.load_statistics(tmp_path / "out") == statistics
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in", "out"]


def test_samples_of_csv_are_frames(tmp_path):
    (tmp_path / "in.csv").write_text("a,b\ny,1\ny,9\nx,1\n,1\n")
    statistics, samples = tfdv.validate_examples_in_csv(
        tmp_path / "in.csv", OPTIONS, num_sampled_examples=5
    )
    assert sizes(statistics) == SIZES
    assert samples["a_ENUM_TYPE_UNEXPECTED_STRING_VALUES"]["b"].tolist() == [1, 9]


def test_sound_records_give_no_slice(tmp_path):
    (tmp_path / "in.csv").write_text("a,b\nx,1\n")
    assert sizes(tfdv.validate_examples_in_csv(tmp_path / "in.csv", OPTIONS)) == {"": 0}
    with pytest.raises(OptionError, match="needs a schema"):
        tfdv.validate_examples_in_csv(tmp_path / "in.csv", tfdv.StatsOptions())
