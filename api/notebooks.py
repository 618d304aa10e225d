"""Statistics, schemas and anomalies in a notebook, under TFDV's names."""

from collections.abc import Iterable

from tensorflow_metadata.proto.v0.anomalies_pb2 import Anomalies
from tensorflow_metadata.proto.v0.schema_pb2 import Schema
from tensorflow_metadata.proto.v0.statistics_pb2 import DatasetFeatureStatisticsList

from ..checks.baselines import Baseline
from ..checks.result import ValidationResult
from ..core.errors import OptionError, did_you_mean, require
from ..core.options import StatsOptions
from ..core.paths import FeatureName, as_path, lineage
from ..reports.html.page import Report
from ..reports.html.sheets import anomalies_sheet, framed, framed_sheet, schema_sheet
from ..results.data import DataOrStatistics, summary_for
from ..summaries.messages.exporting import to_statistics
from ..summaries.summary import Summary


def get_statistics_html(
    lhs_statistics: DataOrStatistics,
    rhs_statistics: DataOrStatistics | None = None,
    lhs_name: str = "lhs_statistics",
    rhs_name: str = "rhs_statistics",
    allowlist_features: Iterable[FeatureName] | None = None,
    denylist_features: Iterable[FeatureName] | None = None,
) -> str:
    """The report of the left side, with the right as its baseline, for any page to hold."""
    data, baseline = summary_for(lhs_statistics, StatsOptions()), None
    slices = [data, *data.slices.values()]
    if rhs_statistics is not None:
        baseline = Baseline(summary_for(rhs_statistics, StatsOptions()), name=rhs_name)
        slices += [baseline.summary, *baseline.summary.slices.values()]
    if allowlist_features and denylist_features:
        raise OptionError("give allowlist_features or denylist_features, not both")
    if listed := allowlist_features or denylist_features:
        _select(slices, listed, keep=bool(allowlist_features))
    return framed(Report(name=lhs_name, data=data, against=baseline).html())


def visualize_statistics(
    lhs_statistics: DataOrStatistics,
    rhs_statistics: DataOrStatistics | None = None,
    lhs_name: str = "lhs_statistics",
    rhs_name: str = "rhs_statistics",
    allowlist_features: Iterable[FeatureName] | None = None,
    denylist_features: Iterable[FeatureName] | None = None,
) -> None:
    """Show the report of some data in a notebook, beside a baseline if one is given.

    Args:
        lhs_statistics: A frame, paths, a Profile, a results folder or statistics.
        rhs_statistics: The baseline, in any of those forms.
        lhs_name: What the page calls the data.
        rhs_name: What it calls the baseline.
        allowlist_features: Show only these.
        denylist_features: Show all but these.
    """
    sides = lhs_statistics, rhs_statistics, lhs_name, rhs_name
    _display(get_statistics_html(*sides, allowlist_features, denylist_features))


def compare_slices(statistics: DataOrStatistics, lhs_slice_key: str, rhs_slice_key: str) -> None:
    """Show one slice, with another as its baseline."""
    if not isinstance(statistics, DatasetFeatureStatisticsList):
        statistics = to_statistics(summary_for(statistics, StatsOptions()), StatsOptions())
    datasets = {dataset.name: dataset for dataset in statistics.datasets}

    def alone(key: str) -> DatasetFeatureStatisticsList:
        if key not in datasets:
            raise OptionError(f"there is no slice {key!r}{did_you_mean(key, datasets)}")
        return DatasetFeatureStatisticsList(datasets=[datasets[key]])

    visualize_statistics(alone(lhs_slice_key), alone(rhs_slice_key), lhs_slice_key, rhs_slice_key)


def display_schema(schema: Schema) -> None:
    """Show a schema's features, and its domains."""
    _display(framed_sheet(schema_sheet(require(schema, Schema))))


def display_anomalies(anomalies: Anomalies | ValidationResult) -> None:
    """Show the anomalies of features and of the data set, and any measurements of drift."""
    if isinstance(anomalies, ValidationResult):
        _display(anomalies._repr_html_())
        return
    _display(framed_sheet(anomalies_sheet(require(anomalies, Anomalies))))


def _select(slices: list[Summary], names: Iterable[FeatureName], *, keep: bool) -> None:
    """A struct stands for its children too."""
    listed = set(map(as_path, names))
    known = {path for data in slices for path in data.features}
    for path in sorted(listed - known) if keep else ():
        hint = did_you_mean(str(path), map(str, known))
        raise OptionError(f"allowlist_features names {str(path)!r}, which is no feature{hint}")
    for data in slices:
        data.features = {
            path: feature
            for path, feature in data.features.items()
            if listed.isdisjoint(lineage(path)) != keep
        }


def _display(html: str) -> None:
    from IPython.display import HTML, display

    display(HTML(html))
