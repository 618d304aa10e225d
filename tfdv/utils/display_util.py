"""Schemas and anomalies as DataFrames, with the labels that programs written for TFDV select by."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from tensorflow_metadata.proto.v0 import schema_pb2
from tensorflow_metadata.proto.v0.anomalies_pb2 import Anomalies

from ...api.notebooks import compare_slices as compare_slices
from ...api.notebooks import display_anomalies as display_anomalies
from ...api.notebooks import display_schema as display_schema
from ...api.notebooks import get_statistics_html as get_statistics_html
from ...api.notebooks import visualize_statistics as visualize_statistics
from ...core.errors import require
from ...core.paths import FeaturePath
from ...core.schema_index import SchemaIndex
from ..skew import get_confusion_count_dataframes as get_confusion_count_dataframes
from ..skew import get_match_stats_dataframe as get_match_stats_dataframe
from ..skew import get_skew_result_dataframe as get_skew_result_dataframe

if TYPE_CHECKING:
    import pandas as pd


def get_anomalies_dataframe(anomalies: Anomalies) -> "pd.DataFrame":
    """A row for each feature that has an anomaly, and one for the data set if it has any."""
    infos = sorted(require(anomalies, Anomalies).anomaly_info.items())
    labelled = [(_quoted(name), info) for name, info in infos]
    if anomalies.HasField("dataset_anomaly_info"):
        labelled.append(("[dataset anomaly]", anomalies.dataset_anomaly_info))
    rows = [(label, info.short_description, info.description) for label, info in labelled]
    return _frame(rows, "Feature name", "Anomaly short description", "Anomaly long description")


def get_drift_skew_dataframe(anomalies: Anomalies) -> "pd.DataFrame":
    """A row for each measurement of drift or skew."""
    rows = [
        (str(FeaturePath.from_proto(info.path)), m.Type.Name(m.type), m.value, m.threshold)
        for info in require(anomalies, Anomalies).drift_skew_info
        for m in (*info.drift_measurements, *info.skew_measurements)
    ]
    return _frame(rows, "path", "type", "value", "threshold")


def get_schema_dataframe(schema: schema_pb2.Schema) -> tuple["pd.DataFrame", "pd.DataFrame"]:
    """A row for each top-level feature, and a row for each string domain."""
    index = SchemaIndex(schema)
    features, domains = [], {domain.name: domain for domain in schema.string_domain}
    for feature in schema.feature:
        field, domain = index.domain(FeaturePath([feature.name]))
        type_, described = schema_pb2.FeatureType.Name(feature.type), "-"
        if field == "string_domain":
            name = domain.name or f"{feature.name}_domain"
            type_, described, domains[name] = "STRING", _quoted(name), domain
        elif field in ("int_domain", "float_domain"):
            described = _range(domain)
        row = type_, _presence(feature), _valency(feature), described
        features.append((_quoted(feature.name), *row))
    values = [(_quoted(name), ", ".join(map(_quoted, d.value))) for name, d in domains.items()]
    return (
        _frame(features, "Feature name", "Type", "Presence", "Valency", "Domain"),
        _frame(values, "Domain", "Values"),
    )


def _presence(feature: schema_pb2.Feature) -> str:
    if not feature.HasField("presence"):
        return ""
    return "required" if feature.presence.min_fraction == 1 else "optional"


def _valency(feature: schema_pb2.Feature) -> str:
    if not feature.HasField("value_count"):
        return ""
    counts = feature.value_count
    if counts.min == counts.max == 1:
        return "single"
    return f"[{counts.min},{counts.max}]" if counts.HasField("max") else f"[{counts.min},inf)"


def _range(domain: Any) -> str:
    least = domain.min if domain.HasField("min") else -math.inf
    most = domain.max if domain.HasField("max") else math.inf
    form = "f" if isinstance(domain, schema_pb2.FloatDomain) else ""
    return f"min: {least:{form}}; max: {most:{form}}"


def _quoted(text: str) -> str:
    return f"'{text}'"


def _frame(rows: Sequence[tuple[Any, ...]], index: str, *columns: str) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(rows, columns=[index, *columns]).set_index(index)
