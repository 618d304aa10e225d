"""Statistics, schemas and anomalies in a notebook, under TFDV's names."""

from collections.abc import Iterable

from markupsafe import escape
from tensorflow_metadata.proto.v0.anomalies_pb2 import Anomalies
from tensorflow_metadata.proto.v0.schema_pb2 import Schema
from tensorflow_metadata.proto.v0.statistics_pb2 import DatasetFeatureStatisticsList

from ..checks.baselines import Baseline
from ..core.errors import OptionError, did_you_mean, require
from ..core.paths import FeatureName, as_path, lineage
from ..summaries.messages.importing import from_statistics
from ..summaries.summary import Summary
from .html.page import Report
from .html.sheets import Sheet, anomalies_sheet, schema_sheet
from .html.templating import render

_REPORT_HEIGHT = 760


def get_statistics_html(
    lhs_statistics: DatasetFeatureStatisticsList,
    rhs_statistics: DatasetFeatureStatisticsList | None = None,
    lhs_name: str = "lhs_statistics",
    rhs_name: str = "rhs_statistics",
    allowlist_features: Iterable[FeatureName] | None = None,
    denylist_features: Iterable[FeatureName] | None = None,
) -> str:
    """The report of the left side, with the right as its baseline, for any page to hold."""
    data, baseline = from_statistics(lhs_statistics), None
    slices = [data, *data.slices.values()]
    if rhs_statistics is not None:
        baseline = Baseline(from_statistics(rhs_statistics), name=rhs_name)
        slices += [baseline.summary, *baseline.summary.slices.values()]
    if allowlist_features and denylist_features:
        raise OptionError("give allowlist_features or denylist_features, not both")
    if listed := allowlist_features or denylist_features:
        _select(slices, listed, keep=bool(allowlist_features))
    return _framed(Report(name=lhs_name, data=data, baseline=baseline).html(), _REPORT_HEIGHT)


def visualize_statistics(
    lhs_statistics: DatasetFeatureStatisticsList,
    rhs_statistics: DatasetFeatureStatisticsList | None = None,
    lhs_name: str = "lhs_statistics",
    rhs_name: str = "rhs_statistics",
    allowlist_features: Iterable[FeatureName] | None = None,
    denylist_features: Iterable[FeatureName] | None = None,
) -> None:
    """Show what `get_statistics_html` gives."""
    sides = lhs_statistics, rhs_statistics, lhs_name, rhs_name
    _display(get_statistics_html(*sides, allowlist_features, denylist_features))


def compare_slices(
    statistics: DatasetFeatureStatisticsList, lhs_slice_key: str, rhs_slice_key: str
) -> None:
    """Show one slice, with another as its baseline."""
    datasets = {dataset.name: dataset for dataset in statistics.datasets}

    def alone(key: str) -> DatasetFeatureStatisticsList:
        if key not in datasets:
            raise OptionError(f"there is no slice {key!r}{did_you_mean(key, datasets)}")
        return DatasetFeatureStatisticsList(datasets=[datasets[key]])

    visualize_statistics(alone(lhs_slice_key), alone(rhs_slice_key), lhs_slice_key, rhs_slice_key)


def display_schema(schema: Schema) -> None:
    """Show a schema's features, and its domains."""
    _display_sheet(schema_sheet(require(schema, Schema)))


def display_anomalies(anomalies: Anomalies) -> None:
    """Show the anomalies of features and of the data set, and any measurements of drift."""
    _display_sheet(anomalies_sheet(require(anomalies, Anomalies)))


def _select(slices: list[Summary], names: Iterable[FeatureName], *, keep: bool) -> None:
    """A struct stands for its children too."""
    listed = set(map(as_path, names))
    known = {path for data in slices for path in data.features}
    for path in sorted(listed - known) if keep else ():
        hint = did_you_mean(str(path), map(str, known))
        raise OptionError(f"allowlist_features names {str(path)!r}, which is no feature{hint}")
    for data in slices:
        data.features = {
            path: seen
            for path, seen in data.features.items()
            if listed.isdisjoint(lineage(path)) != keep
        }


def _framed(page: str, height: int) -> str:
    """A frame keeps the page's styles and script from the notebook's, and from other reports'."""
    return render("frame.html", page=escape(page), height=height)


def _display_sheet(sheet: Sheet) -> None:
    _display(_framed(render("sheet.html", sheet=sheet), min(sheet.height, _REPORT_HEIGHT)))


def _display(html: str) -> None:
    from IPython.display import HTML, display

    display(HTML(html))
