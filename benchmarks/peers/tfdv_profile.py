"""Statistics and an inferred schema by TFDV, with sketches: tfdv_profile.py PATTERN OUT WORKERS"""

import sys

import apache_beam as beam
import tensorflow_data_validation as tfdv
from apache_beam.runners.portability.fn_api_runner import FnApiRunner
from tfx_bsl.public import tfxio

pattern, out, workers = sys.argv[1:]
reader = tfxio.TFSequenceExampleRecord if "visits" in pattern else tfxio.TFExampleRecord
flags = [f"--direct_num_workers={workers}", "--direct_running_mode=multi_processing"]
with beam.Pipeline(FnApiRunner(), argv=[] if workers == "1" else flags) as pipeline:
    _ = (
        pipeline
        | reader(pattern, telemetry_descriptors=["benchmark"]).BeamSource()
        | tfdv.GenerateStatistics(tfdv.StatsOptions(use_sketch_based_topk_uniques=True))
        | tfdv.WriteStatisticsToBinaryFile(f"{out}.pb")
    )
tfdv.write_schema_text(tfdv.infer_schema(tfdv.load_stats_binary(f"{out}.pb")), f"{out}.pbtxt")
