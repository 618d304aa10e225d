"""A validation result as tensorflow-metadata's Anomalies."""

from collections import defaultdict

from tensorflow_metadata.proto.v0 import schema_pb2
from tensorflow_metadata.proto.v0.anomalies_pb2 import Anomalies, AnomalyInfo, DriftSkewInfo

from ..core.paths import FeaturePath
from .findings import Finding
from .result import ValidationResult

_TYPES = set(AnomalyInfo.Type.keys())


def to_anomalies(result: ValidationResult, schema: schema_pb2.Schema | None) -> Anomalies:
    """TFX blocks on any entry, so there is none for a note or for drift that chance explains."""
    anomalies = Anomalies(baseline=schema, anomaly_name_format=Anomalies.SERIALIZED_PATH)
    if not result.records:
        anomalies.data_missing = True
    by_subject: dict[tuple[str | None, FeaturePath], list[Finding]] = defaultdict(list)
    for finding in result.findings:
        if finding.severity != "note":
            by_subject[finding.slice, finding.path].append(finding)
    for (slice_, path), findings in by_subject.items():
        key = str(path) if slice_ is None else f"slice({slice_})::{path}"
        info = anomalies.anomaly_info[key] if key else anomalies.dataset_anomaly_info
        info.path.step.extend(path)
        _add_reasons(info, findings)

    measured: dict[FeaturePath, DriftSkewInfo] = {}
    for drift in result.drift:
        if drift.slice is None:
            if drift.path not in measured:
                measured[drift.path] = anomalies.drift_skew_info.add(path=drift.path.to_proto())
            side = "skew" if drift.baseline == "serving" else "drift"
            measurements = getattr(measured[drift.path], f"{side}_measurements")
            measurements.add(type=drift.metric, value=drift.score, threshold=drift.threshold)
    return anomalies


def _add_reasons(info: AnomalyInfo, findings: list[Finding]) -> None:
    for finding in findings:
        kind = finding.kind if finding.kind in _TYPES else "UNKNOWN_TYPE"
        info.reason.add(
            type=kind, short_description=finding.headline, description=finding.description
        )
    is_error = any(finding.severity == "error" for finding in findings)
    info.severity = AnomalyInfo.ERROR if is_error else AnomalyInfo.WARNING
    describe(info)


def describe(info: AnomalyInfo) -> None:
    """Fill in an anomaly's descriptions from those of its reasons."""
    headlines = dict.fromkeys(reason.short_description for reason in info.reason)
    info.short_description = "; ".join(headlines)
    info.description = " ".join(reason.description for reason in info.reason)
