from tensorflow_metadata.proto.v0.anomalies_pb2 import AnomalyInfo

from beamgauge import tfdv
from beamgauge.tfdv.utils import anomalies_util
from support.records import example
from support.schemas import schema_of, statistics_of


def test_reasons_are_removed_by_type(tmp_path):
    schema = schema_of('feature { name: "n" type: INT int_domain { min: 0 max: 1 } }')
    anomalies = tfdv.validate_statistics(statistics_of([example(n=[-1, 2], new=1)]), schema)
    unwanted = {AnomalyInfo.SCHEMA_NEW_COLUMN, AnomalyInfo.INT_TYPE_BIG_INT}
    anomalies_util.remove_anomaly_types(anomalies, unwanted)
    (tmp_path / "anomalies").write_bytes(anomalies.SerializeToString())
    [(name, info)] = anomalies_util.load_anomalies_binary(
        tmp_path / "anomalies"
    ).anomaly_info.items()
    assert (name, info.short_description, len(info.reason)) == ("n", "Values below the minimum", 1)
