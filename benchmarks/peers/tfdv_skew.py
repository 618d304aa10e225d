"""TFDV's DetectFeatureSkew: tfdv_skew.py TRAIN SERVING OUT WORKERS

Writes a line to OUT for each feature that differs: its name, and in how many pairs.
"""

import sys

import apache_beam as beam
import tensorflow as tf
import tensorflow_data_validation as tfdv
from apache_beam.runners.portability.fn_api_runner import FnApiRunner

*folders, out, workers = sys.argv[1:]
flags = [f"--direct_num_workers={workers}", "--direct_running_mode=multi_processing"]
with beam.Pipeline(FnApiRunner(), argv=flags if workers != "1" else []) as pipeline:
    coder = beam.coders.ProtoCoder(tf.train.Example)
    sides = tuple(
        pipeline | folder >> beam.io.ReadFromTFRecord(f"{folder}/*", coder) for folder in folders
    )
    results, _ = sides | tfdv.DetectFeatureSkew(["request"])
    _ = (
        results
        | beam.Filter(lambda skew: skew.diff_count)
        | beam.Map(lambda skew: f"{skew.feature_name} {skew.diff_count}")
        | beam.io.WriteToText(out, shard_name_template="")
    )
