"""From a State to its Summary."""

from collections import defaultdict
from collections.abc import Mapping
from typing import TypeAlias

from msgspec import structs
from tensorflow_metadata.proto.v0.statistics_pb2 import DatasetFeatureStatistics

from ..accumulators.accumulator import EVERYTHING, Group, Subject, group_slice
from ..accumulators.alignment import Alignment
from ..accumulators.facts import Totals
from ..accumulators.features.first_seen import FirstSeen
from ..accumulators.features.semantic_domains import SemanticDomains
from ..accumulators.features.shape import Shape
from ..accumulators.features.strings import TextLengths
from ..accumulators.generators import Generated
from ..accumulators.lift import Lift
from ..accumulators.logical_types import LogicalTypes, Sighting
from ..accumulators.record_sample import RecordSample
from ..accumulators.state import State
from ..accumulators.storage import blaming
from ..accumulators.violations import RecordChecks, Violations
from ..coders.logical.parsing import is_parsed_from_text
from ..core.errors import DataError
from ..core.kinds import NUMERIC, Kind
from ..core.logical_types import BOOLEAN, LogicalType
from ..core.options import StatsOptions
from ..core.paths import SEQUENCE, FeaturePath, feature_order, is_of_record
from ..core.schema_index import SchemaIndex, kind_of
from ..core.wording import count
from .feature import FeatureSummary, Form, Variant
from .logical_types import common_type
from .messages.importing import add_message
from .messages.lift import write_lift
from .summary import Summary
from .values import levels_of, numbers_of, text_of
from .widening import widened

Groups: TypeAlias = dict[Subject, Group]  # Of one feature in one slice.


def summarize(state: State, options: StatsOptions) -> Summary:
    """Unless the options hold a schema, a feature with values of two kinds is an error."""
    with blaming(state.sources):
        summarizer = _Summarizer(state, options)
        whole = summarizer.summary(EVERYTHING)
        whole.slices = {name: summarizer.summary(name) for name in sorted(state.slices)}
        for fingerprint, names in state.check_groups.items():
            whole.groups[fingerprint] = [summarizer.group(fingerprint, name) for name in names]
    whole.read_log, whole.sources = state.read_log, frozenset(state.sources)
    sample = state.groups.get(Subject(), {}).get(RecordSample.section)
    # A profile of the first release has none, so after a merge it may lack some records.
    whole.sample = sample if sample and sample.records == whole.records else None
    return whole


class _Summarizer:
    def __init__(self, state: State, options: StatsOptions) -> None:
        self.settings, self.options = state.settings, options
        self.schema = SchemaIndex(options.schema)
        self.groups = widened(state.groups, self.schema)
        self.by_feature: dict[tuple[str, FeaturePath], Groups] = defaultdict(dict)
        self.checks: dict[FeaturePath, RecordChecks] = {}
        self.alignments: dict[str, dict[FeaturePath, Alignment]] = defaultdict(dict)
        for subject, group in self.groups.items():
            # Some of the merged profiles may have been made without the schema.
            alignment = group.get(Alignment.section)
            if alignment and alignment.records == self._totals(subject.slice).records:
                self.alignments[subject.slice][subject.path] = alignment
            if subject.depth:
                self.by_feature[subject.slice, subject.path][subject] = group
            elif subject.slice == EVERYTHING and RecordChecks.section in group:
                self.checks[subject.path] = group[RecordChecks.section]
        paths = sorted({path for _, path in self.by_feature}, key=feature_order)
        # Decided on all records, so that a feature has one type in every slice.
        self.forms = {path: self._form(self.by_feature[EVERYTHING, path]) for path in paths}
        self.sightings = (
            self.groups.get(Subject(), {}).get(LogicalTypes.section, LogicalTypes()).sightings
        )
        self.partition_columns = {
            path
            for name, records in state.read_log.partition_columns.items()
            if (path := FeaturePath([name])) in self.forms
            and records == self._whole_shape(self.forms[path][0]).tally.count
        }
        self.types = {
            path: self._logical_type(main, self.sightings.get((path, main.kind), {}))
            for path, (main, _) in self.forms.items()
        }

    def _logical_type(
        self, main: Subject, sightings: Mapping[LogicalType | None, Sighting]
    ) -> LogicalType | None:
        """The type that the columns had or else, for plain integers, the one in the schema."""
        group = self.by_feature[EVERYTHING, main.path][main]
        found = common_type(main.path, main.kind, sightings, _shape(group).items)
        feature = self.schema.features.get(main.path)
        if found or feature is None or not main.kind == kind_of(feature) == Kind.INT:
            return found
        if feature.HasField("bool_domain"):
            return BOOLEAN
        declared = self.schema.logical_types.get(main.path)
        return declared if declared and is_parsed_from_text(declared) else None

    def _form(self, groups: Groups) -> tuple[Subject, Form]:
        """The subject of a feature's main kind, and how its values are described."""
        variants = _variants(groups)
        if not variants:
            return min(groups), "strings"
        path = variants[0].path
        if len(variants) > 1 and self.options.schema is None:
            raise DataError(_conflict(path, groups))
        declared = kind_of(self.schema.features[path]) if path in self.schema.features else None
        main = max(variants, key=lambda s: (s.kind == declared, _shape(groups[s]).tally.count))
        if main.kind == Kind.STRUCT:
            return main, "struct"
        if main.kind in NUMERIC:
            # Some of the merged profiles may not have counted the numbers as categories.
            text = groups.get(main._replace(as_text=True), {}).get(TextLengths.section)
            is_whole = text is not None and text.tally.count == _shape(groups[main]).items
            return main, "strings" if is_whole else "numbers"
        is_binary = self.schema.is_media(path) or groups[main][TextLengths.section].is_binary
        return main, "bytes" if is_binary else "strings"

    def summary(self, name: str) -> Summary:
        totals = self._totals(name)
        summary = Summary(
            name=name if self.settings.slices else "",
            is_slice=name != EVERYTHING,
            records=totals.records,
            weight=totals.weights.get(self.settings.weight_feature or "", 0),
            checked={path: self._violations(name, path) for path in self.checks},
            alignments=dict(sorted(self.alignments[name].items())),
            settings=self.settings,
        )
        for path, (main, form) in self.forms.items():
            summary.features[path] = self._feature(main._replace(slice=name), form)
        if message := self._message(name):
            add_message(summary, message)
        return summary

    def group(self, fingerprint: str, name: str) -> Summary:
        slice_ = group_slice(fingerprint, name)
        totals = self._totals(slice_)
        checked = (path for path, checks in self.checks.items() if fingerprint in checks.checked)
        return Summary(
            name=name,
            is_slice=True,
            records=totals.records,
            all_records=self._totals(EVERYTHING).records,
            weight=totals.weights.get(self.settings.weight_feature or "", 0),
            features={
                path: self._feature(main._replace(slice=slice_), form)
                for path, (main, form) in self.forms.items()
                if (slice_, path) in self.by_feature
            },
            checked={path: self._violations(slice_, path) for path in checked},
            settings=self.settings,
        )

    def _message(self, name: str) -> DatasetFeatureStatistics | None:
        """The output of users' generators, and lift, which exist only as TFDV's message."""
        group, message = self.groups.get(Subject(name), {}), None
        if Generated.section in group and self.options.generators:
            message = group[Generated.section].output(self.options.generators)
        if Lift.section in group:
            weighted = self.groups.get(Subject(name, weighted=True), {}).get(Lift.section)
            message = message or DatasetFeatureStatistics()
            write_lift(message, group[Lift.section], weighted)
        return message

    def _feature(self, main: Subject, form: Form) -> FeatureSummary:
        groups = self.by_feature.get((main.slice, main.path), {})
        feature = self._with_weighted(main, form, groups)
        parsed = main._replace(kind=Kind.INT, parsed=True)
        if (logical_type := self.types[main.path]) and main.kind == Kind.BYTES:
            if parsed in groups:
                feature.as_numbers = self._with_weighted(parsed, "numbers", groups)
                feature.as_numbers.logical_type = structs.replace(logical_type, format="")
            # A schema may have given the type to text that is not all of it.
            if feature.as_numbers is None or feature.as_numbers.value_count < feature.value_count:
                logical_type = None
        feature.logical_type = logical_type
        feature.is_null_column = not feature.kind and (main.path, Kind.NONE) in self.sightings
        feature.is_partition_column = main.path in self.partition_columns
        if (variants := _variants(groups)) != [main]:
            feature.mixture = [_variant(subject, groups[subject]) for subject in variants]
        if domains := groups.get(main, {}).get(SemanticDomains.section):
            feature.detected = domains.detected(_shape(groups[main]).items)
        return feature

    def _with_weighted(self, subject: Subject, form: Form, groups: Groups) -> FeatureSummary:
        feature = self._values(subject, form, groups)
        if self.settings.weight_of(subject.path):
            feature.weighted = self._values(subject._replace(weighted=True), form, groups)
        return feature

    def _values(self, subject: Subject, form: Form, groups: Groups) -> FeatureSummary:
        """The feature by count, or by weight if the subject is weighted."""
        flat, levels = levels_of(self._whole_shape(subject), self._parents(subject), subject)
        feature = FeatureSummary(subject.path, subject.kind, form, flat, levels)
        if subject.kind in NUMERIC and subject in groups:
            feature.numbers = numbers_of(groups[subject])
        text = subject._replace(as_text=True) if feature.is_categorical else subject
        if form in ("strings", "bytes") and text in groups:
            feature.text = text_of(groups[text], text, form, self.options)
        return feature

    def _totals(self, name: str) -> Totals:
        return self.groups.get(Subject(name), {}).get(Totals.section) or Totals()

    def _total(self, subject: Subject) -> float:
        """The slice's records, or their weight."""
        totals = self._totals(subject.slice)
        if subject.weighted:
            return totals.weights.get(self.settings.weight_of(subject.path) or "", 0)
        return totals.records

    def _whole_shape(self, subject: Subject) -> Shape:
        """The shape of all the feature's kinds together."""
        if (subject.path, subject.kind) == (SEQUENCE, Kind.STRUCT):
            return Shape.of_scalars(self._total(subject))  # See Block.columns_at.
        groups = self.by_feature.get((subject.slice, subject.path), {}).items()
        shapes = [
            _shape(group)
            for other, group in groups
            if (other.weighted, other.parsed) == (subject.weighted, subject.parsed)
            and not other.as_text
        ]
        if len(shapes) == 1:
            return shapes[0]
        whole = Shape(subject.depth)
        for shape in shapes:
            whole.merge(shape)
        return whole

    def _parents(self, subject: Subject) -> float:
        """How often the feature could be present."""
        if is_of_record(subject.path):
            return self._total(subject)
        return self._whole_shape(
            subject._replace(path=subject.path.parent(), depth=1, parsed=False)
        ).items

    def _violations(self, name: str, path: FeaturePath) -> dict[str, Violations]:
        """A slice counts as checked only where all the records were."""
        in_slice = self.groups.get(Subject(name, path), {}).get(RecordChecks.section)
        found = in_slice.violations if in_slice else {}
        records, all_records = self._totals(name).records, self._totals(EVERYTHING).records
        return {
            fingerprint: structs.replace(
                found.get(fingerprint) or Violations(),
                checked=records if checked == all_records else 0,
            )
            for fingerprint, checked in sorted(self.checks[path].checked.items())
        }


def _shape(group: Group) -> Shape:
    return group[Shape.section]


def _variants(groups: Groups) -> list[Subject]:
    """The kinds that a feature has. That of an all-null column counts only if it is alone."""
    typed = sorted(s for s in groups if s.kind and s.is_as_read and not s.weighted)
    return [s for s in typed if _shape(groups[s]).tally.count] or typed[:1]


def _variant(subject: Subject, group: Group) -> Variant:
    first = group.get(FirstSeen.section, FirstSeen()).location
    return Variant(subject.kind.name, subject.depth, int(_shape(group).tally.count), first)


def _conflict(path: FeaturePath, groups: Groups) -> str:
    variants = [_variant(subject, groups[subject]) for subject in _variants(groups)]
    depths_differ = len({variant.depth for variant in variants}) > 1
    parts = []
    for variant in sorted(variants, key=lambda variant: variant.count):
        depth = f" nested {variant.depth} deep" if depths_differ else ""
        first = f" (first at {variant.first})" if variant.first else ""
        parts.append(f"{variant.kind}{depth} in {count(variant.count, 'record')}{first}")
    return f"feature {str(path)!r} is {', but '.join(parts)}; with a schema, this is a finding"
