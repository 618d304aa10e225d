from tensorflow_metadata.proto.v0.anomalies_pb2 import Anomalies

from beamgauge import tfdv
from beamgauge.tfdv.utils import display_util
from support.records import example
from support.schemas import schema_of, statistics_of

SCHEMA = schema_of("""
feature { name: "a" type: BYTES domain: "a" presence { min_fraction: 1 }
          value_count { min: 1 max: 1 }
          drift_comparator { infinity_norm { threshold: 0.5 } } }
feature { name: "b" type: INT int_domain { min: 0 } presence { min_count: 1 }
          value_count { min: 1 } }
string_domain { name: "a" value: "x" value: "z" }
dataset_constraints { min_examples_count: 10 }
""")


def test_a_schema_is_a_frame_of_features_and_one_of_domains():
    features, domains = display_util.get_schema_dataframe(SCHEMA)
    assert features.loc["'a'"].to_dict() == {
        "Type": "STRING",
        "Presence": "required",
        "Valency": "single",
        "Domain": "'a'",
    }
    assert features.loc["'b'"].tolist() == ["INT", "optional", "[1,inf)", "min: 0; max: inf"]
    assert domains["Values"].to_dict() == {"'a'": "'x', 'z'"}


def test_anomalies_and_drift_are_frames():
    statistics = statistics_of([example(a="y", b=1)])
    anomalies = tfdv.validate_statistics(statistics, SCHEMA, previous_statistics=statistics)
    assert display_util.get_anomalies_dataframe(anomalies)[
        "Anomaly short description"
    ].to_dict() == {
        "'a'": "Unexpected values",
        "[dataset anomaly]": "Too few records",
    }
    assert display_util.get_drift_skew_dataframe(anomalies).loc["a"].tolist() == ["L_INFTY", 0, 0.5]
    assert display_util.get_anomalies_dataframe(Anomalies()).empty
