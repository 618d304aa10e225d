"""Schemas, anomalies and results as plain tables, for a notebook."""

from typing import NamedTuple

from markupsafe import escape
from tensorflow_metadata.proto.v0.anomalies_pb2 import Anomalies, AnomalyInfo
from tensorflow_metadata.proto.v0.schema_pb2 import FeatureType, Schema

from ...checks.result import ValidationResult
from ...core.paths import FeaturePath, subject_name
from ...core.schema_index import SchemaIndex
from ...core.wording import listing, show
from ..checks import check_rows
from . import declarations
from .templating import render

_REPORT_HEIGHT = 760
_MOST_VALUES = 100


class Table(NamedTuple):
    columns: tuple[str, ...]
    rows: list[tuple[str, ...]]


class Sheet(NamedTuple):
    headline: str
    tone: str  # A class in the styles.
    tables: list[Table]

    @property
    def height(self) -> int:
        """Its rough height in pixels, since a frame cannot tell the notebook what it needs."""
        lines = [[1 + max(map(len, row)) // 80 for row in table.rows] for table in self.tables]
        return 80 + sum(60 + 15 * len(rows) + 21 * sum(rows) for rows in lines if rows)


def schema_sheet(schema: Schema) -> Sheet:
    index = SchemaIndex(schema)
    features = Table(("Feature", "Type", "Presence", "Values", "Domain"), [])
    domains = {domain.name: domain for domain in schema.string_domain}
    for path, feature in index.features.items():
        name, described = ".".join(path), declarations.domain(index, path)
        if feature.HasField("string_domain"):
            domains[name] = feature.string_domain
        elif feature.domain in domains:
            described += f": {feature.domain}"
        presence = "not checked" if index.is_off(path) else declarations.presence(feature)
        if feature.not_in_environment:
            presence += f", but not in {listing(feature.not_in_environment)}"
        kind = FeatureType.Name(feature.type)
        features.rows.append((name, kind, presence, declarations.valency(feature), described))
    values = [(name, listing(map(show, d.value), _MOST_VALUES)) for name, d in domains.items()]
    return Sheet("Schema", "neutral", [features, Table(("Domain", "Values"), [*values])])


def anomalies_sheet(anomalies: Anomalies) -> Sheet:
    infos = sorted(anomalies.anomaly_info.items())
    if anomalies.HasField("dataset_anomaly_info"):
        infos.insert(0, ("The data set", anomalies.dataset_anomaly_info))
    found = Table(("Feature", "Severity", "Anomaly"), [])
    for name, info in infos:
        severity = AnomalyInfo.Severity.Name(info.severity).lower()
        texts = [reason.description for reason in info.reason] or [info.description]
        found.rows.extend((name, severity, text) for text in texts)
    if anomalies.data_missing and not anomalies.HasField("dataset_anomaly_info"):
        found.rows.insert(0, ("The data set", "error", "There are no records."))

    drift = Table(("Feature", "Measure", "Score", "Threshold"), [])
    for info in anomalies.drift_skew_info:
        for side in ("drift", "skew"):
            for taken in getattr(info, f"{side}_measurements"):
                measure = f"{side}, {taken.Type.Name(taken.type)}"
                name = str(FeaturePath.from_proto(info.path))
                drift.rows.append((name, measure, f"{taken.value:.3g}", show(taken.threshold)))
    if not found.rows:
        return Sheet("No anomalies", "passed", [drift])
    is_mild = all(severity == "warning" for _, severity, _ in found.rows)
    headline = f"{len(found.rows):,} {'anomaly' if len(found.rows) == 1 else 'anomalies'}"
    return Sheet(headline, "warning" if is_mild else "failed", [found, drift])


def result_sheet(result: ValidationResult, headline: str) -> Sheet:
    found = [
        (subject_name(f.path, f.slice), f.severity, f.headline, f.description)
        for f in result.findings
    ]
    not_run = [(subject_name(n.path, n.slice), n.check, n.reason) for n in result.not_run]
    unwatched = [(subject_name(u.path), u.reason) for u in result.unwatched]
    tables = [
        Table(("Feature", "Severity", "Finding", "Details"), [*found]),
        Table(("Check", "Outcome", "What it saw"), [*check_rows(result)]),
        Table(("Feature", "Check that did not run", "Why"), [*not_run]),
        Table(("Not watched", "Why"), [*unwatched]),
    ]
    tone = "failed" if result.failures else "warning" if result.warnings else "passed"
    return Sheet(headline, tone, tables)


def framed(page: str, height: int = _REPORT_HEIGHT) -> str:
    """A frame keeps the page's styles and script from the notebook's, and from other reports'."""
    return render("frame.html", page=escape(page), height=height)


def framed_sheet(sheet: Sheet) -> str:
    return framed(render("sheet.html", sheet=sheet), min(sheet.height, _REPORT_HEIGHT))
