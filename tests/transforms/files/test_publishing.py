import apache_beam as beam
from apache_beam.transforms.window import FixedWindows, TimestampedValue

import beamgauge as bg
from beamgauge.results.folder import ResultsFolder
from support.pipelines import batch, seen
from support.records import example
from support.schemas import kinds, profile_of, schema_of

SCHEMA = 'feature { name: "c" type: BYTES drift_comparator { infinity_norm { threshold: 0.2 } } }'


def test_profiles_become_the_folders_that_commands_write(tmp_path, cli):
    old, new = (profile_of([example(c=value)] * 100) for value in ("old", "secret"))
    with batch() as p:
        profile = p | "Old" >> beam.Create([old])
        paths = seen(profile | "Profile" >> bg.WriteResults(tmp_path / "train"))
        timed = p | "New" >> beam.Create([new]) | beam.Map(TimestampedValue, 61)
        validate = bg.WriteResults(
            tmp_path / "{window}", schema_of(SCHEMA), previous_statistics=old, hide_values=["c"]
        )
        _ = timed | beam.WindowInto(FixedWindows(60)) | "Validate" >> validate
    assert (
        cli("validate", "--from", *paths, "--schema", tmp_path / "train/schema.pbtxt").status == 0
    )
    window = ResultsFolder(tmp_path / "19700101T000100Z")
    assert kinds(window.result()) == [("c", "COMPARATOR_L_INFTY_HIGH")]
    assert b"secret" not in window.read("report.html")
