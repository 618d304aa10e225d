"""Features as the page's script takes them. Hidden values never reach the page."""

from typing import TypeAlias

from msgspec import Struct, field

from ...core.kinds import Kind
from ...core.logical_types import BOOLEAN, UNITS_PER_DAY, LogicalType, show_value
from ...core.paths import SEQUENCE, FeaturePath
from ...core.schema_index import SchemaIndex, kind_of
from ...core.wording import percent, printable, show
from ...summaries.feature import FeatureSummary
from ...summaries.logical_types import share_true, shown_type
from ...summaries.summary import Summary
from . import declarations, top_values
from .histograms import Bins, Curve, choose_bins, curve_of
from .time_bins import time_bins

Figures: TypeAlias = dict[str, float | str]  # Text, where JSON would round or lose the number.

_MOST_CUSTOM_FIGURES = 6


class Heading(Struct, omit_defaults=True, rename="camel"):
    """What is the same in every slice."""

    name: str
    type: str
    parent: str = ""
    declared: str = ""
    is_hidden: bool = False
    edges: list[float] | None = None
    edge_names: list[str] | None = None  # Of times, whose numbers nobody could read.
    is_log: bool = False
    is_integral: bool = False
    bounds: tuple[float | None, float | None] | None = None
    reach: tuple[float, float] | None = None  # Of the tails, which a bound may be in or beyond.


class Side(Struct, omit_defaults=True, rename="camel"):
    """A feature in one slice of the data, or of the baseline."""

    present: float
    missing: int
    lengths: list[tuple[int, int, float]]  # The least, the most and the mean, at each level.
    figures: Figures
    is_weighted: bool = False
    approximate: list[str] = field(default_factory=list)  # Names of figures, and "chart".
    caveat: str = ""
    shares: list[float] | list[float | None] | None = None  # Of the bins, or of the labels.


class Entry(Struct, omit_defaults=True, rename="camel"):
    """A feature in one slice."""

    current: Side | None
    baselines: list[Side | None] = field(default_factory=list)
    labels: list[str] | None = None
    short_labels: list[str] | None = None
    strays: list[int] | None = None  # The labels that the schema's domain lacks.


def name_of(path: FeaturePath) -> str:
    return printable(".".join(path[1:] if path[:1] == SEQUENCE and path[1:] else path))


class FeatureView:
    def __init__(
        self,
        path: FeaturePath,
        wholes: list[Summary],
        schema: SchemaIndex,
        is_hidden: bool,
    ) -> None:
        """`wholes` are the data and each baseline, unsliced. The first to have values leads."""
        self.path, self._schema, self._is_hidden = path, schema, is_hidden
        found = [data.features[path] for data in wholes if path in data.features]
        self._lead = next((feature for feature in found if feature.kind), None)
        self._logical_type = shown_type(self._lead) if self._lead else None
        self._curves: dict[FeatureSummary, Curve | None] = {}
        self._bins: Bins | None = None
        self._edge_names: list[str] | None = None
        if not is_hidden and self._logical_type != BOOLEAN:
            self._curves = {feature: self._curve(feature) for feature in found}
            drawn = {feature: curve for feature, curve in self._curves.items() if curve}
            if self._lead in drawn and self._logical_type and self._logical_type.is_temporal:
                self._bins, self._edge_names = time_bins(list(drawn.values()), self._logical_type)
            elif self._lead in drawn:
                is_integral = all(feature.kind == Kind.INT for feature in drawn)
                self._bins = choose_bins(list(drawn.values()), is_integral)
        domain_field, domain = schema.domain(path)
        self._domain = set(domain.value) if domain_field == "string_domain" else None

    def _curve(self, feature: FeatureSummary) -> Curve | None:
        """The feature's curve in the lead's unit, since a baseline may hold times in another."""
        curve, lead, own = curve_of(feature.numeric), self._logical_type, feature.type_of_numbers
        if curve and lead and own and lead.is_temporal and own.is_temporal:
            factor = UNITS_PER_DAY[lead.unit] / UNITS_PER_DAY[own.unit]
            return Curve(curve.values * factor, curve.shares)
        return curve

    def heading(self) -> Heading:
        path, declared = self.path, self._schema.features.get(self.path)
        heading = Heading(name_of(path), self._type(), is_hidden=self._is_hidden)
        if path[:-1] == SEQUENCE:
            heading.parent, heading.type = "Feature lists", f"{heading.type} sequence"
        elif len(path) > 1:
            heading.parent = name_of(path.parent())
        if declared is not None:
            words = [declarations.presence(declared), declarations.valency(declared)]
            words += [] if self._is_hidden else [declarations.domain(self._schema, path)]
            heading.declared = printable("; ".join(filter(None, words)))
        if self._bins:
            heading.edges, heading.is_log, heading.is_integral = self._bins
            heading.edge_names = self._edge_names
        if self._bins and not self._edge_names and declared is not None:
            ends = [curve.values[[0, -1]].tolist() for curve in self._curves.values() if curve]
            heading.bounds = declarations.bounds(self._schema, path)
            heading.reach = min(map(min, ends)), max(map(max, ends))
        return heading

    def entry(self, data: Summary, baselines: list[Summary | None]) -> Entry:
        feature = data.features.get(self.path)
        others = [baseline.features.get(self.path) if baseline else None for baseline in baselines]
        entry, values = Entry(None), []
        if self._logical_type == BOOLEAN and not self._is_hidden:
            entry.labels = ["true", "false"]
        elif self._lead and self._lead.form == "strings" and not (self._is_hidden or self._bins):
            values = top_values.choose_values(feature, filter(None, others), self._domain)
            entry.labels = top_values.labels_of(values)
            entry.short_labels = top_values.short_labels_of(values)
            if self._domain is not None:
                entry.strays = [i for i, value in enumerate(values) if value not in self._domain]
        if feature:
            entry.current = self._side(data, feature, values)
        for baseline, other in zip(baselines, others, strict=True):
            entry.baselines.append(
                self._side(baseline, other, values) if baseline and other else None
            )
        return entry

    def _type(self) -> str:
        feature, declared = self._lead, self._schema.features.get(self.path)
        if feature is None:
            return kind_of(declared).name.lower() if declared and kind_of(declared) else "no type"
        if self._logical_type:
            return self._logical_type.name
        if feature.kind == Kind.BYTES and feature.form == "strings":
            return "string"
        name = feature.kind.name.lower()
        return f"categorical {name}" if feature.is_categorical else name

    def _side(self, data: Summary, feature: FeatureSummary, values: list[str]) -> Side:
        side = Side(
            present=data.share_present(self.path),
            missing=max(data.parents(self.path) - feature.present, 0),
            lengths=[
                (level.shortest, level.longest, level.total / lists)
                for level in feature.levels
                if (lists := level.present)
            ],
            figures={},
            is_weighted=feature.weighted is not None,
        )
        if not feature.value_count:
            return side
        numeric, logical_type = feature.numeric, feature.type_of_numbers or self._logical_type
        side.figures = {} if feature.as_numbers and not self._is_hidden else _sizes(feature)
        if not self._is_hidden:
            side.figures |= _numbers(numeric, logical_type) | _custom(feature)
        side.approximate, side.caveat = _approximation(numeric)
        if self._logical_type == BOOLEAN and not self._is_hidden:
            true = share_true(feature)
            side.shares = None if true is None else [round(true, 6), round(1 - true, 6)]
        elif self._bins and (curve := self._curves.get(feature) or self._curve(feature)):
            side.shares = self._bins.shares(curve)
        elif values:
            side.shares = top_values.shares_of(feature, values)
        return side


def _sizes(feature: FeatureSummary) -> Figures:
    """The figures that tell no value."""
    text = feature.text
    if feature.form == "bytes":
        sizes = {"mean bytes": text.mean_length, "fewest bytes": text.shortest or 0}
        return {"distinct": text.distinct, **sizes, "most bytes": text.longest or 0}
    if feature.form != "strings":
        return {}
    figures: Figures = {"distinct": text.distinct}
    if not feature.is_categorical:
        figures["mean length"] = text.mean_length
    if text.invalid:
        figures["not UTF-8"] = text.invalid
    return figures


def _times(feature: FeatureSummary, logical_type: LogicalType) -> Figures:
    ends = ("shortest", "longest") if logical_type.name == "duration" else ("earliest", "latest")
    times = dict(zip(ends, feature.numbers.extremes or (), strict=False))
    if feature.form == "numbers":
        times["median"] = feature.by_weight.numbers.median
    return {name: show_value(time, logical_type) for name, time in times.items()}


def _numbers(feature: FeatureSummary, logical_type: LogicalType | None) -> Figures:
    if logical_type == BOOLEAN and (true := share_true(feature)) is not None:
        return {"true": percent(true)}
    if feature.form != "numbers" and not feature.is_categorical:
        return {}
    if logical_type and logical_type.is_temporal:
        return _times(feature, logical_type)
    numbers, weighted = feature.numbers, feature.by_weight.numbers
    figures: Figures = {}
    if numbers.extremes:
        figures["min"], figures["max"] = map(show, numbers.extremes)
    if feature.form == "numbers":
        figures |= {"median": weighted.median, "mean": weighted.mean, "std dev": weighted.deviation}
        figures["zeros"] = numbers.zeros / feature.value_count
    oddities = {"NaN": numbers.nans, "infinite": numbers.infinities}
    return figures | {name: number for name, number in oddities.items() if number}


def _custom(feature: FeatureSummary) -> Figures:
    """The figures that users' own generators gave."""
    figures = [
        (top_values.label(name), top_values.label(value) if isinstance(value, str) else value)
        for name, value in feature.custom.items()
        if isinstance(value, float | str)
    ]
    return dict(figures[:_MOST_CUSTOM_FIGURES])


def _approximation(feature: FeatureSummary) -> tuple[list[str], str]:
    if feature.form == "numbers":
        points = feature.by_weight.numbers.points
        if points is None:
            return ["median", "chart"], "drawn from coarse histograms"
        if points.exact:
            return [], ""
        approximate = ["median", "chart"] if feature.numbers.is_sketched else ["chart"]
        return approximate, "drawn from about 300 quantiles"
    if error := feature.text.count_error:
        return ["distinct", "chart"], f"counts may be up to {error:,.0f} too low"
    return [], ""
