"""Runs in TFDV's environment: its lift and its paired skew, of the files in a folder."""

import pickle
import sys
from pathlib import Path

import apache_beam as beam
import tensorflow as tf
import tensorflow_data_validation as tfdv
from apache_beam.runners.portability.fn_api_runner import FnApiRunner
from tensorflow_data_validation.skew import feature_skew_detector as detector
from tfx_bsl.public import tfxio


def lift(folder, name, options):
    schema = tfdv.load_schema_text(str(folder / "schema"))
    with beam.Pipeline(FnApiRunner()) as pipeline:
        _ = (
            pipeline
            | tfxio.TFExampleRecord(str(folder / "base"), telemetry_descriptors=["x"]).BeamSource()
            | tfdv.GenerateStatistics(tfdv.StatsOptions(schema=schema, **options))
            | tfdv.WriteStatisticsToBinaryFile(str(folder / name))
        )


def save(messages, path):
    path.write_bytes(pickle.dumps([message.SerializeToString() for message in messages]))


def skew(folder, name, options):
    """The public transform gives two of the outputs of this one."""
    with beam.Pipeline(FnApiRunner()) as pipeline:
        coder = beam.coders.ProtoCoder(tf.train.Example)
        sides = [
            pipeline | side >> beam.io.ReadFromTFRecord(str(folder / side), coder=coder)
            for side in ("base", "test")
        ]
        confusion = [detector.ConfusionConfig("country")]
        outputs = tuple(sides) | detector.DetectFeatureSkewImpl(
            **options, confusion_configs=confusion
        )
        for output, messages in outputs.items():
            listed = messages | f"List {output}" >> beam.combiners.ToList()
            _ = listed | f"Save {output}" >> beam.Map(save, folder / f"{name}.{output}")


def frames(folder, name):
    def load(output, kind):
        stored = pickle.loads((folder / f"{name}.{output}").read_bytes())
        return list(map(getattr(detector.feature_skew_results_pb2, kind).FromString, stored))

    confusion = tfdv.get_confusion_count_dataframes(load("confusion_pairs", "ConfusionCount"))
    tfdv.get_skew_result_dataframe(load("skew_results", "FeatureSkew")).to_csv(folder / f"{name}.0")
    tfdv.get_match_stats_dataframe(*load("match_stats", "MatchStats")).to_csv(folder / f"{name}.1")
    # TFDV sorts by the first two, and leaves rows that tie in the order that the runner gave.
    order = ["Base value", "Pair count", "Test value"]
    confusion["country"].sort_values(order, ignore_index=True).to_csv(folder / f"{name}.2")


folder = Path(sys.argv[1])
lifts, skews = pickle.loads((folder / "cases").read_bytes())
for name, options in lifts.items():
    lift(folder, name, options)
for name, options in skews.items():
    skew(folder, name, options)
    frames(folder, name)
