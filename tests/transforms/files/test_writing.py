import apache_beam as beam
import pytest
from apache_beam.transforms.window import FixedWindows, TimestampedValue
from tensorflow_metadata.proto.v0.anomalies_pb2 import Anomalies

import beamgauge as bg
from support.pipelines import batch, seen
from support.records import example, frames
from support.schemas import profile_of

PROFILE = profile_of([example(größe="ß")])
STATISTICS = PROFILE.statistics()
SCHEMA = bg.infer_schema(STATISTICS)


def test_each_result_is_written_as_its_reader_expects(tmp_path):
    with batch() as p:
        profile = p | beam.Create([PROFILE])
        statistics = profile | beam.Map(bg.Profile.statistics)
        anomalies, results = statistics | bg.ValidateStatistics(SCHEMA).with_results()
        paths = seen(profile | bg.WriteProfile(tmp_path / "profile"))
        _ = statistics | bg.WriteStatisticsToBinaryFile(tmp_path / "binary")
        _ = statistics | bg.WriteStatisticsToTFRecord(tmp_path / "framed")
        _ = statistics | bg.InferSchema() | bg.WriteSchema(tmp_path / "new/schema.pbtxt")
        _ = anomalies | bg.WriteAnomalies(tmp_path / "anomalies.pb")
        _ = results | bg.WriteValidationResult(tmp_path / "result")
    assert bg.Profile.load(*paths).statistics() == STATISTICS
    assert bg.load_statistics(tmp_path / "binary") == STATISTICS
    assert (tmp_path / "framed").read_bytes() == frames([(tmp_path / "binary").read_bytes()])
    assert bg.load_schema(tmp_path / "new/schema.pbtxt") == SCHEMA
    assert Anomalies.FromString((tmp_path / "anomalies.pb").read_bytes()).baseline == SCHEMA
    assert bg.ValidationResult.from_json((tmp_path / "result").read_text()).records == 1


def test_no_result_overwrites_another(tmp_path):
    with batch() as p:
        timed = p | beam.Create([0, 61]) | beam.Map(lambda time: TimestampedValue(SCHEMA, time))
        _ = timed | beam.WindowInto(FixedWindows(60)) | bg.WriteSchema(tmp_path / "{window}")
    assert sorted(path.name for path in tmp_path.iterdir()) == [
        "19700101T000000Z",
        "19700101T000100Z",
    ]
    schemas = beam.Pipeline("FnApiRunner") | beam.Create([SCHEMA, SCHEMA])
    late = schemas | beam.WindowInto(FixedWindows(60), allowed_lateness=5)
    with pytest.raises(bg.OptionError, match=r"put \{window\} and \{pane\} in it"):
        _ = late | bg.WriteSchema(tmp_path / "one")
    with pytest.raises(bg.OptionError, match="one result, but 2"), batch() as p:
        _ = p | beam.Create([SCHEMA, SCHEMA]) | bg.WriteSchema(tmp_path / "one")


def test_two_results_in_one_window_are_refused(tmp_path):
    with pytest.raises(bg.OptionError, match="one result, but 2"), batch() as p:
        timed = p | beam.Create([0, 1]) | beam.Map(lambda time: TimestampedValue(SCHEMA, time))
        _ = timed | beam.WindowInto(FixedWindows(60)) | bg.WriteSchema(tmp_path / "{window}")


def test_a_schema_keeps_a_field_that_has_been_removed_from_the_message(tmp_path):
    (tmp_path / "old").write_text(
        'feature { name: "a" natural_language_domain { location_constraint_regex: "b" } }'
    )
    schema = bg.load_schema(tmp_path / "old")
    with batch() as p:
        _ = p | beam.Create([schema]) | bg.WriteSchema(tmp_path / "new")
    assert "location_constraint_regex" in (tmp_path / "new").read_text()
