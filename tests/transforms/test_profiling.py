import apache_beam as beam
import pyarrow as pa
import pytest
from apache_beam.testing.test_stream import TestStream as Stream
from apache_beam.transforms import trigger
from apache_beam.transforms.error_handling import CollectingErrorHandler
from apache_beam.transforms.window import FixedWindows, Sessions, SlidingWindows, TimestampedValue

from beamgauge import (
    ComputeProfile,
    DecodeExamples,
    GenerateStatistics,
    OptionError,
    ProfileCombineFn,
    StatsOptions,
    validate,
)
from beamgauge.core.parcels import unpack
from support.pipelines import batch, counters, seen, streaming
from support.records import example
from support.schemas import kinds, schema_of, statistics_of

RECORDS = [example(n=n, name="ab"[n % 2]) for n in range(20)]
SCHEMA = schema_of("""
    feature { name: "n" type: INT int_domain { max: 16 } }
    feature { name: "name" type: BYTES }
""")
ACCUMULATING, DISCARDING = (
    trigger.AccumulationMode.ACCUMULATING,
    trigger.AccumulationMode.DISCARDING,
)


def test_records_and_batches_give_the_statistics_that_memory_gives():
    options = StatsOptions(slices=["name"], num_top_values=1)
    with batch() as p:
        records = p | beam.Create(RECORDS)
        batches = records | DecodeExamples(batch_size=3)
        of_batches = seen(batches | "Batches" >> GenerateStatistics(options))
        of_records = seen(records | "Records" >> GenerateStatistics(options))
        of_nothing = seen(p | "Nothing" >> beam.Create([]) | ComputeProfile())
        keyed = batches | beam.WithKeys(len) | beam.CombinePerKey(ProfileCombineFn())
        by_size = seen(keyed)
    assert of_batches == of_records == [statistics_of(RECORDS, slices=["name"], num_top_values=1)]
    assert [profile.num_records for profile in of_nothing] == [0]
    assert {size: profile.num_records for size, profile in by_size} == {3: 18, 2: 2}
    size = sum(map(len, RECORDS))
    assert counters(p, "Records") == {"records_profiled": 20, "bytes_profiled": size}


def test_a_schema_turns_record_checks_on_however_it_is_given():
    with_lambda = StatsOptions(slice_functions=[lambda batch: []])
    with batch() as p:
        records, schema = p | beam.Create(RECORDS), p | "Schema" >> beam.Create([SCHEMA])
        windowed = records | beam.Map(TimestampedValue, 0) | beam.WindowInto(FixedWindows(10))
        outputs = [
            seen(records | "Options" >> ComputeProfile(StatsOptions(schema=SCHEMA))),
            seen(records | "Side" >> ComputeProfile(with_lambda, schema=schema)),
            seen(windowed | "Windowed" >> ComputeProfile(schema=schema)),
        ]
    for [profile] in outputs:
        assert [finding.records for finding in validate(profile, SCHEMA).findings] == [3]


def test_what_cannot_be_read_goes_to_the_error_handler():
    huge = pa.record_batch({"n": pa.array([1, 2**60], pa.timestamp("s"))})
    with batch() as p:
        with CollectingErrorHandler() as handler:
            elements = p | beam.Create([RECORDS[0], b"\xff", huge])
            profiles = seen(elements | ComputeProfile().with_error_handler(handler))
        errors = seen(handler.output() | beam.Keys())
    assert (profiles[0].num_records, len(errors)) == (2, 2)
    assert b"\xff" in errors
    assert ("", "UNREADABLE_RECORDS") in kinds(validate(profiles[0], SCHEMA))


def test_each_pane_of_each_window_has_its_own_statistics():
    def at(*times):
        return [TimestampedValue(example(n=time), time) for time in times]

    stream = (
        Stream()
        .add_elements(at(1, 2, 11))
        .advance_watermark_to(12)
        .add_elements(at(3))  # Late.
        .advance_watermark_to(100)
        .add_elements(at(4))  # Too late.
        .advance_watermark_to_infinity()
    )
    late = {"trigger": trigger.AfterWatermark(late=trigger.AfterCount(1)), "allowed_lateness": 30}
    windowings = {
        "sliding": beam.WindowInto(SlidingWindows(20, 10)),
        "accumulating": beam.WindowInto(FixedWindows(10), accumulation_mode=ACCUMULATING, **late),
        "discarding": beam.WindowInto(FixedWindows(10), accumulation_mode=DISCARDING, **late),
    }
    with streaming() as p:
        records, panes = p | stream, {}
        for name, windowing in windowings.items():
            batches = records | name >> windowing | f"Decode {name}" >> DecodeExamples()
            panes[name] = seen(batches | f"Profile {name}" >> GenerateStatistics(), stamped=True)

    def summary(name):
        datasets = [(pane.start, pane.pane, pane.value.datasets[0]) for pane in panes[name]]
        return sorted((s, n, d.num_examples, d.features[0].num_stats.max) for s, n, d in datasets)

    assert summary("sliding") == [(-10, 0, 2, 2), (0, 0, 4, 11), (10, 0, 1, 11)]
    assert summary("accumulating") == [(0, 0, 2, 2), (0, 1, 3, 3), (10, 0, 1, 11)]
    assert summary("discarding") == [(0, 0, 2, 2), (0, 1, 1, 3), (10, 0, 1, 11)]


def test_a_window_is_accumulated_before_the_shuffle_and_crosses_it_in_pieces(monkeypatch):
    """Flink lifts no combiner in a stream, and Dataflow limits the size of an element."""

    def shuffled():
        with batch() as p:
            records = p | beam.Create(RECORDS) | beam.Map(TimestampedValue, 0)
            batches = records | beam.WindowInto(FixedWindows(10)) | DecodeExamples(batch_size=4)
            profiles = batches | "Profile" >> ComputeProfile()
            [shuffle] = [
                step
                for step in steps(profiles.producer.parent)
                if isinstance(step.transform, beam.GroupByKey)
            ]
            pieces, whole = seen(shuffle.inputs[0]), seen(profiles)
        assert [profile.num_records for profile in whole] == [20]
        return [unpack(parcel).records for _, parcel in pieces]

    def steps(step):
        yield step
        for part in step.parts:
            yield from steps(part)

    assert shuffled() == [20]
    monkeypatch.setattr("beamgauge.transforms.base.accumulating._LARGEST_STATE_IN_A_STREAM", 0)
    assert shuffled() == [4] * 5


def test_a_pane_with_nothing_in_it_has_no_profile():
    early = trigger.AfterWatermark(early=trigger.AfterCount(1))
    with batch() as p:
        records = p | beam.Create(RECORDS) | beam.Map(TimestampedValue, 0)
        windows = beam.WindowInto(FixedWindows(10), early, accumulation_mode=DISCARDING)
        profiles = seen(records | windows | ComputeProfile())
    assert [profile.num_records for profile in profiles] == [20]


def test_mistakes_show_when_the_pipeline_is_built():
    records = beam.Pipeline("FnApiRunner") | beam.Create(RECORDS)
    with pytest.raises(OptionError, match="session windows"):
        _ = records | beam.WindowInto(Sessions(10)) | GenerateStatistics()
    with pytest.raises(OptionError, match="not twice"):
        _ = records | "Twice" >> ComputeProfile(StatsOptions(schema=SCHEMA), schema=SCHEMA)
    with pytest.raises(OptionError, match="no environment"):
        _ = records | ComputeProfile(StatsOptions(environment="SERVING"), schema=SCHEMA)


@pytest.mark.parametrize(
    "elements",
    [
        [{"x": 1}, {"x": 3, "y": "a"}],
        [beam.Row(x=1, y=None), beam.Row(x=3, y="a")],
        [pa.table({"x": [1, 3], "y": [None, "a"]})],
    ],
    ids=["dicts", "rows", "tables"],
)
def test_rows_and_tables_are_profiled(elements):
    with batch() as pipeline:
        found = seen(pipeline | beam.Create(elements) | GenerateStatistics())
    x, y = found[0].datasets[0].features
    assert (x.num_stats.mean, y.string_stats.common_stats.num_missing) == (2, 1)
