"""Parsing, by TensorFlow if it is installed and else by us: parse.py RECORDS WORKLOAD SIZE ...

RECORDS is a pickled list. Prints JSON: a digest of the tensors, and the seconds of the best pass
for each batch size and way.
"""

import hashlib
import importlib.util
import json
import pickle
import sys
import time
from pathlib import Path

import numpy as np

PASSES = 5

TAXI = {
    "int": "trip_start_hour trip_start_day trip_start_month trip_start_timestamp",
    "float": "fare tips trip_miles pickup_latitude pickup_longitude",
    "bytes": "payment_type",
}
TAXI_OPTIONAL = {
    "int": "pickup_community_area pickup_census_tract",
    "float": """
        dropoff_census_tract dropoff_community_area dropoff_latitude dropoff_longitude trip_seconds
    """,
    "bytes": "company",
}


def specs(workload, io, types):
    """The parser's arguments, for every feature of the workload."""
    int_, float_, bytes_ = types["int"], types["float"], types["bytes"]
    if workload == "taxi":
        return [
            {n: io.FixedLenFeature([], types[t]) for t in TAXI for n in TAXI[t].split()}
            | {n: io.VarLenFeature(types[t]) for t in TAXI for n in TAXI_OPTIONAL[t].split()}
        ]
    if workload == "clicks":
        return [
            {"label": io.FixedLenFeature([], int_)}
            | {f"count_{i}": io.FixedLenFeature([], int_, -1) for i in range(13)}
            | {f"id_{i}": io.FixedLenFeature([], bytes_, b"") for i in range(26)}
        ]
    if workload == "embeddings":
        return [
            {
                "vector": io.FixedLenFeature([256], float_),
                "tokens": io.VarLenFeature(int_),
                "document": io.FixedLenFeature([], bytes_),
                "label": io.FixedLenFeature([], int_),
            }
        ]
    return [
        {
            "user": io.FixedLenFeature([], int_),
            "country": io.FixedLenFeature([], bytes_),
            "score": io.FixedLenFeature([], float_),
        },
        {
            "item": io.FixedLenSequenceFeature([], int_),
            "dwell": io.FixedLenSequenceFeature([], float_),
            "tags": io.VarLenFeature(bytes_),
        },
    ]


def ours(workload):
    """A function that wraps records in the library's own array, and the parser."""
    import pyarrow as pa

    from beamgauge.coders import tensors

    features = specs(workload, tensors, {"int": np.int64, "float": np.float32, "bytes": bytes})
    parse = tensors.parse_examples if len(features) == 1 else tensors.parse_sequence_examples
    return lambda batch: pa.array(batch, pa.large_binary()), lambda batch: parse(batch, *features)


def tensorflow(workload):
    import tensorflow as tf

    tf.config.threading.set_intra_op_parallelism_threads(1)
    tf.config.threading.set_inter_op_parallelism_threads(-1)  # In the calling thread.
    features = specs(workload, tf.io, {"int": tf.int64, "float": tf.float32, "bytes": tf.string})
    parse = tf.io.parse_example if len(features) == 1 else tf.io.parse_sequence_example
    # As flat components, which spares it the making of SparseTensors in Python, as tf.data does.
    graph = tf.function(lambda b: tf.nest.flatten(parse(b, *features), expand_composites=True))
    return tf.constant, graph.get_concrete_function(tf.TensorSpec([None], tf.string))


def arrays(result):
    """Either side's result as NumPy arrays, in one order."""
    if isinstance(result, dict):
        result = [result[name] for name in sorted(result)]
    elif hasattr(result, "dense_shape"):
        result = result.indices, result.values, result.dense_shape
    if isinstance(result, list | tuple):
        return [array for part in result for array in arrays(part)]
    return [np.asarray(result)]


def seconds(work, batches):
    """The clock would charge for waiting, and CPU time for a helper thread that spins."""
    clock, cpu = time.perf_counter(), time.process_time()
    for batch in batches:
        work(batch)
    return min(time.perf_counter() - clock, time.process_time() - cpu)


def main(path, workload, *sizes):
    records, digest, best = pickle.loads(Path(path).read_bytes()), hashlib.sha256(), {}
    wrap, parse = (tensorflow if importlib.util.find_spec("tensorflow") else ours)(workload)
    for array in arrays(parse(wrap(records))):
        content = array.tolist() if array.dtype == object else array.tobytes()
        digest.update(repr((array.dtype, array.shape, content)).encode())
    for size in map(int, sizes):
        batches = [records[start : start + size] for start in range(0, len(records), size)]
        for way, work, inputs in [
            ("in buffers", parse, list(map(wrap, batches))),
            ("as objects", lambda batch: arrays(parse(wrap(batch))), batches),
        ]:
            passes = (seconds(work, inputs) for _ in range(PASSES))
            best[f"Batches of {size:,}, strings {way}"] = min(passes)
    print(json.dumps([digest.hexdigest(), best]))


if __name__ == "__main__":
    main(*sys.argv[1:])
