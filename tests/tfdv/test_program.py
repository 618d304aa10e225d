"""A program as TFDV's users write them. Only the import is changed."""

import random

import pytest
from tensorflow_metadata.proto.v0 import schema_pb2

import beamgauge.tfdv as tfdv
from support.records import example, frames

pytestmark = pytest.mark.filterwarnings("ignore:.*did not run")


def trips(path, payments, tips=True):
    rng = random.Random(path.name)
    records = [
        example(
            {"tips": rng.randrange(2)} if tips else {},
            payment=rng.choice(payments),
            company=f"company {rng.randrange(5)}",
            fare=rng.uniform(3, 40),
        )
        for _ in range(500)
    ]
    path.write_bytes(frames(records))
    return tfdv.generate_statistics_from_tfrecord(data_location=str(path))


def test_the_usual_program(tmp_path):
    train_stats = trips(tmp_path / "train", ["cash", "card"])
    schema = tfdv.infer_schema(statistics=train_stats)

    eval_stats = trips(tmp_path / "eval", ["cash", "card"] * 20 + ["app"])
    anomalies = tfdv.validate_statistics(statistics=eval_stats, schema=schema)
    assert list(anomalies.anomaly_info) == ["payment"]
    assert "app" in anomalies.anomaly_info["payment"].description
    assert tfdv.get_domain(tfdv.update_schema(schema, eval_stats), "payment").value[-1] == "app"

    tfdv.get_domain(schema, "payment").value.append("app")
    tfdv.get_feature(schema, "company").distribution_constraints.min_domain_mass = 0.9
    tfdv.set_domain(schema, "fare", schema_pb2.FloatDomain(min=0))
    assert not tfdv.validate_statistics(eval_stats, schema).anomaly_info

    serving_stats = trips(tmp_path / "serving", ["cash"] * 9 + ["card"], tips=False)
    assert list(tfdv.validate_statistics(serving_stats, schema).anomaly_info) == ["tips"]
    schema.default_environment.extend(["TRAINING", "SERVING"])
    tfdv.get_feature(schema, "tips").not_in_environment.append("SERVING")
    assert not tfdv.validate_statistics(serving_stats, schema, environment="SERVING").anomaly_info

    tfdv.get_feature(schema, "payment").skew_comparator.infinity_norm.threshold = 0.1
    tfdv.get_feature(schema, "fare").drift_comparator.jensen_shannon_divergence.threshold = 0.1
    anomalies = tfdv.validate_statistics(
        train_stats, schema, previous_statistics=eval_stats, serving_statistics=serving_stats
    )
    assert list(anomalies.anomaly_info) == ["payment"]
    assert sorted(info.path.step[0] for info in anomalies.drift_skew_info) == ["fare", "payment"]

    for message, write, load in [
        (schema, tfdv.write_schema_text, tfdv.load_schema_text),
        (train_stats, tfdv.write_stats_text, tfdv.load_stats_text),
        (anomalies, tfdv.write_anomalies_text, tfdv.load_anomalies_text),
    ]:
        write(message, output_path=str(tmp_path / "out/file.pbtxt"))
        assert load(input_path=str(tmp_path / "out/file.pbtxt")) == message
