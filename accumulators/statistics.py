"""A profile's state as tensorflow-metadata's statistics."""

from collections import defaultdict
from typing import TypeAlias

from msgspec import structs
from tensorflow_metadata.proto.v0.statistics_pb2 import (
    DatasetFeatureStatistics,
    DatasetFeatureStatisticsList,
    FeatureNameStatistics,
)

from ..core.errors import DataError
from ..core.kinds import NUMERIC, Kind
from ..core.options import StatsOptions
from ..core.paths import SEQUENCE, FeaturePath
from ..core.schema_index import SchemaIndex, kind_of
from ..core.wording import count
from . import custom_stats
from .accumulator import EVERYTHING, Group, Subject
from .facts import Totals
from .features import STATISTICS
from .features.first_seen import FirstSeen
from .features.shape import Shape
from .features.statistic import Entry
from .features.strings import TextLengths
from .generators import Generated
from .settings import Settings
from .violations import VIOLATIONS, RecordChecks, Violations
from .widening import widened

Readings: TypeAlias = dict[Subject, Group]  # Of one feature in one slice.


def statistics_of(
    groups: dict[Subject, Group], settings: Settings, options: StatsOptions
) -> DatasetFeatureStatisticsList:
    writer = _Writer(groups, settings, options)
    statistics = DatasetFeatureStatisticsList()
    for name in [EVERYTHING, *sorted({subject.slice for subject in groups} - {EVERYTHING})]:
        writer.write_slice(name, statistics.datasets.add(name=name if settings.slices else ""))
    return statistics


def feature_order(path: FeaturePath) -> tuple[bool, FeaturePath]:
    """By name, with the feature lists last."""
    return path[:1] == SEQUENCE, path


class _Writer:
    def __init__(
        self, groups: dict[Subject, Group], settings: Settings, options: StatsOptions
    ) -> None:
        self.settings, self.options, self.schema = settings, options, SchemaIndex(options.schema)
        self.groups = groups = widened(groups, self.schema)
        self.readings: dict[tuple[str, FeaturePath], Readings] = defaultdict(dict)
        self.checks: dict[FeaturePath, RecordChecks] = {}
        for subject, group in groups.items():
            if subject.depth:
                self.readings[subject.slice, subject.path][subject] = group
            elif subject.slice == EVERYTHING and RecordChecks.section in group:
                self.checks[subject.path] = group[RecordChecks.section]
        paths = sorted({path for _, path in self.readings}, key=feature_order)
        # Decided on all records, so that a feature has one type in every slice.
        self.forms = {path: self._form(self.readings[EVERYTHING, path]) for path in paths}

    def _form(self, readings: Readings) -> tuple[Subject, str]:
        """The reading that speaks for a feature, and the field of the message that it fills."""
        variants = _variants(readings)
        if not variants:
            return min(readings), "string_stats"
        path = variants[0].path
        if len(variants) > 1 and self.options.schema is None:
            raise DataError(_conflict(path, readings))
        declared = kind_of(self.schema.features[path]) if path in self.schema.features else None
        main = max(variants, key=lambda s: (s.kind == declared, _shape(readings[s]).tally.count))
        if main.kind == Kind.STRUCT:
            return main, "struct_stats"
        if main.kind in NUMERIC:
            # Some of the merged profiles may not have counted the numbers as categories.
            text = readings.get(main._replace(as_text=True), {}).get(TextLengths.section)
            is_whole = text is not None and text.tally.count == _shape(readings[main]).items
            return main, "string_stats" if is_whole else "num_stats"
        is_binary = self.schema.is_media(path) or readings[main][TextLengths.section].is_binary
        return main, "bytes_stats" if is_binary else "string_stats"

    def write_slice(self, name: str, dataset: DatasetFeatureStatistics) -> None:
        census = self._census(name)
        dataset.num_examples = census.records
        dataset.weighted_num_examples = census.weights.get(self.settings.weight_feature or "", 0)
        features = {}
        for path, (main, field) in self.forms.items():
            feature = features[path] = dataset.features.add()
            feature.path.step.extend(path)
            feature.type = _type(main.kind, field)
            self._write_feature(feature, main._replace(slice=name), field)
        self._write_checks(name, features)
        if features and self.settings.sample_rate:
            custom_stats.SAMPLE_RATE.write(dataset.features[0], self.settings.sample_rate)
        generated = self.groups.get(Subject(name), {}).get(Generated.section)
        if generated and self.options.generators:
            generated.describe(self.options.generators, dataset)

    def _write_feature(self, feature: FeatureNameStatistics, main: Subject, field: str) -> None:
        readings = self.readings.get((main.slice, main.path), {})
        for weighted in (False, True)[: 1 + bool(self.settings.weight_of(main.path))]:
            subject = main._replace(weighted=weighted)
            shape, parents = self._whole_shape(subject), self._parents(subject)
            shape.describe_among(parents, Entry(feature, field, subject, {}, self.options))
            for reading in subject, subject._replace(as_text=True):
                group = readings.get(reading)
                if group is None or (reading.as_text and field != "string_stats"):
                    continue
                entry = Entry(feature, field, reading, group, self.options)
                for statistic in STATISTICS:
                    if statistic.section in group:
                        group[statistic.section].describe(entry)
        if (variants := _variants(readings)) not in ([], [main]):
            custom_stats.VARIANTS.write(feature, [_variant(s, readings[s]) for s in variants])

    def _census(self, name: str) -> Totals:
        return self.groups.get(Subject(name), {}).get(Totals.section, Totals())

    def _total(self, subject: Subject) -> float:
        """The slice's records, or their weight."""
        census, weight = self._census(subject.slice), self.settings.weight_of(subject.path)
        return census.weights.get(weight or "", 0) if subject.weighted else census.records

    def _whole_shape(self, subject: Subject) -> Shape:
        """Of all the feature's kinds together."""
        if (subject.path, subject.kind) == (SEQUENCE, Kind.STRUCT):
            return Shape.of_scalars(self._total(subject))  # See Block.columns_at.
        readings = self.readings.get((subject.slice, subject.path), {}).items()
        shapes = [
            _shape(g) for s, g in readings if s.weighted == subject.weighted and not s.as_text
        ]
        if len(shapes) == 1:
            return shapes[0]
        whole = Shape(subject.depth)
        for shape in shapes:
            whole.merge(shape)
        return whole

    def _parents(self, subject: Subject) -> float:
        """How often the feature could be present."""
        if subject.path[:-1] in ((), SEQUENCE):
            return self._total(subject)
        return self._whole_shape(subject._replace(path=subject.path.parent(), depth=1)).items

    def _write_checks(self, name: str, features: dict[FeaturePath, FeatureNameStatistics]) -> None:
        """An entry made only to hold them would abort TFDV, so strays go with the first feature."""
        records, all_records = self._census(name).records, self._census(EVERYTHING).records
        by_host: dict[FeaturePath, dict[str, Violations]] = defaultdict(dict)
        for path, whole in self.checks.items() if features else ():
            found = (
                self.groups.get(Subject(name, path), {})
                .get(RecordChecks.section, RecordChecks())
                .violations
            )
            by_host[path if path in features else next(iter(features))] |= {
                fingerprint: structs.replace(
                    found.get(fingerprint) or Violations(),
                    checked=records * (checked == all_records),
                )
                for fingerprint, checked in sorted(whole.checked.items())
            }
        for path, violations in by_host.items():
            VIOLATIONS.write(features[path], violations)


def _shape(group: Group) -> Shape:
    return group[Shape.section]


def _variants(readings: Readings) -> list[Subject]:
    """A table's column that is all null has a type, but that counts only if nothing else does."""
    typed = sorted(s for s in readings if s.kind and not (s.weighted or s.as_text))
    return [s for s in typed if _shape(readings[s]).tally.count] or typed[:1]


def _variant(subject: Subject, group: Group) -> custom_stats.Variant:
    first = group.get(FirstSeen.section, FirstSeen()).location
    return custom_stats.Variant(
        subject.kind.name, subject.depth, int(_shape(group).tally.count), first
    )


def _conflict(path: FeaturePath, readings: Readings) -> str:
    variants = [_variant(subject, readings[subject]) for subject in _variants(readings)]
    nested = len({variant.depth for variant in variants}) > 1
    parts = [
        v.kind
        + f" nested {v.depth} deep" * nested
        + f" in {count(v.count, 'record')}"
        + f" (first at {v.first})" * bool(v.first)
        for v in sorted(variants, key=lambda variant: variant.count)
    ]
    return f"feature {str(path)!r} is {', but '.join(parts)}; with a schema, this is a finding"


def _type(kind: Kind, field: str) -> int:
    is_string = kind in (Kind.NONE, Kind.BYTES) and field != "bytes_stats"
    return FeatureNameStatistics.Type.Value("STRING" if is_string else kind.name)
