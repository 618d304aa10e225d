"""Measures of tokens. A sequence is all that one record, or one struct, has of the feature."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from tensorflow_metadata.proto.v0.statistics_pb2 import NaturalLanguageStatistics

from ....accumulators.violations import MOST_EXAMPLES, BlockViolations, Violations
from ....coders.blocks import Block
from ....coders.columns import NO_VALUES, Column, Indices, Strings, offsets_of
from ....core.kinds import Kind
from ....core.wording import count, percent, show
from ....summaries.feature import FeatureSummary
from ..constraint import Breach, Constraint, Evidence, Verdict
from ..limits import Limit
from ..shapes import value_offsets
from .vocabulary import Tokens, characters


@dataclass(frozen=True)
class Measure(Constraint):
    """A limit on something that record checks measure, or else TFDV's statistics of text."""

    kind: Kind
    limit: Limit
    tokens: Tokens

    template: ClassVar[str]  # Of the limit's field.
    ceiling: ClassVar[float] = math.inf

    @property
    def needs_vocabulary(self) -> bool:
        return self.tokens.needs_vocabulary(self.kind)

    @property
    def obstacle(self) -> str | None:
        vocabulary = self.tokens.vocabulary
        if not self.needs_vocabulary or vocabulary.file is not None:
            return None
        if vocabulary.name:
            return f"vocab_paths (--vocab-paths) has no file for {vocabulary.name!r}"
        return "it needs a vocabulary, and the natural_language_domain names none"

    def sequences(self, block: Block, *, counting_others: bool = False) -> tuple[Indices, Indices]:
        """The row of each sequence, and how many of the tokens it has, or how many others."""
        rows, counts = [NO_VALUES], [NO_VALUES]
        for column in block.columns_at(self.path):
            if column.kind in (self.kind, Kind.NONE):
                is_counted = self.tokens.among(column.values) if len(column.values) else NO_VALUES
                rows.append(column.rows)
                counts.append(
                    np.diff(offsets_of(is_counted != counting_others)[value_offsets(column)])
                )
        all_rows = np.concatenate(rows)
        order = all_rows.argsort(kind="stable")
        return all_rows[order], np.concatenate(counts)[order]

    def recorded(self, statistics: Any) -> float | None:
        """The measure in TFDV's NaturalLanguageStatistics."""
        raise NotImplementedError

    def measured(self, violations: Violations) -> Iterator[Breach]:
        raise NotImplementedError

    def fault(self, measure: float) -> str:
        """The clause that says what is wrong."""
        return f"there is a sequence with {measure:,.6g}"

    def against_limit(self, measure: float) -> Iterator[Breach]:
        if self.limit.excludes(measure):
            yield Breach(self.fault(measure), [self.limit.moved_to(measure)])

    def judge(self, evidence: Evidence) -> Iterator[Verdict]:
        feature = evidence.feature
        if feature is None or not feature.present or (feature.kind and not feature.has(self.kind)):
            return
        if evidence.violations:
            yield from self.measured(evidence.violations)
        elif (language := _language(feature)) and (measure := self.recorded(language)) is not None:
            yield from self.against_limit(measure)
        else:
            yield self.not_run()


@dataclass(frozen=True)
class _Mean(Measure):
    """A mean over the whole data set, for which no one record is to blame."""

    blames_records = False

    def measured(self, violations: Violations) -> Iterator[Breach]:
        if violations.among:
            yield from self.against_limit(violations.amount / violations.among)


@dataclass(frozen=True)
class _OfKnownTokens(_Mean):
    """`tokens` are those to leave out."""

    unknown: Tokens

    @property
    def needs_vocabulary(self) -> bool:
        is_named = bool(self.tokens.vocabulary.name)
        return is_named or self.kind == Kind.INT or super().needs_vocabulary

    def classify(self, column: Column) -> tuple[np.ndarray, np.ndarray]:
        """For each value, whether it counts, and whether it counts and is known."""
        counts = ~self.tokens.among(column.values)
        is_known = counts & ~self.unknown.among(column.values)
        if self.needs_vocabulary:
            is_known &= self.tokens.vocabulary.has(column.values)
        return counts, is_known


class Coverage(_OfKnownTokens):
    anomaly, template, ceiling = "FEATURE_COVERAGE_TOO_LOW", "{}_coverage", 1
    stored_as = "Coverage(path={path}, kind={kind}, tokens={tokens}, unknown={unknown})"

    @property
    def expected(self) -> str:
        return f"at least {percent(self.limit.value)} of the tokens to be known"

    def check(self, block: Block) -> BlockViolations | None:
        if (column := block.column(self.path, self.kind)) is None:
            return None
        (counts, is_known), rows = self.classify(column), column.value_rows()
        unknown = np.flatnonzero(counts & ~is_known)
        return BlockViolations(rows[unknown], column.values[unknown], among=rows[counts])

    def measured(self, violations: Violations) -> Iterator[Breach]:
        if violations.among:
            yield from self.against_limit((violations.among - violations.amount) / violations.among)

    def recorded(self, statistics: Any) -> float:
        return statistics.feature_coverage

    def fault(self, measure: float) -> str:
        return f"only {percent(measure)} of the tokens are known"


class TokenLength(_OfKnownTokens):
    anomaly, template = "FEATURE_COVERAGE_TOO_SHORT_AVG_TOKEN_LENGTH", "{}_avg_token_length"
    stored_as = "TokenLength(path={path}, kind={kind}, tokens={tokens}, unknown={unknown})"

    @property
    def expected(self) -> str:
        return f"known tokens of at least {show(self.limit.value)} characters on average"

    def check(self, block: Block) -> BlockViolations | None:
        if (column := block.column(self.path, self.kind)) is None:
            return None
        known = np.flatnonzero(self.classify(column)[1])
        values, rows = column.values[known], column.value_rows()[known]
        lengths = (
            characters(values)
            if isinstance(values, Strings)
            else self.tokens.vocabulary.lengths[values]
        )
        return BlockViolations(rows, amounts=lengths, among=rows)

    def recorded(self, statistics: Any) -> float:
        return statistics.avg_token_length

    def fault(self, measure: float) -> str:
        return f"the average is {measure:,.6g}"


class _OfEachSequence(Measure):
    counting_others: ClassVar[bool]

    def check(self, block: Block) -> BlockViolations | None:
        rows, counts = self.sequences(block, counting_others=self.counting_others)
        found = np.flatnonzero(self.limit.excludes(counts))
        return BlockViolations(rows[found], counts[found]) if len(found) else None

    def measured(self, violations: Violations) -> Iterator[Breach]:
        if violations.at_fault:
            # Record checks keep the smallest counts, so the greatest is known only among a few.
            counts = violations.integers
            greatest = counts[-1] if len(counts) < MOST_EXAMPLES else None
            edit = self.limit.moved_to(self.limit.choose(counts[0], greatest))
            yield Breach(f"a sequence has {self.limit.choose('fewer', 'more')}", [edit])


class SequenceLength(_OfEachSequence):
    """`tokens` are those to leave out."""

    template, counting_others = "{}_sequence_length", True
    stored_as = "SequenceLength(path={path}, kind={kind}, limit={limit}, tokens={tokens})"

    @property
    def anomaly(self) -> str:
        return self.limit.choose(
            "FEATURE_TYPE_LOW_NUMBER_VALUES", "FEATURE_TYPE_HIGH_NUMBER_VALUES"
        )

    @property
    def expected(self) -> str:
        return f"sequences of {self.limit.words} {count(self.limit.value, 'token')}"

    def recorded(self, statistics: Any) -> float:
        return self.limit.choose(statistics.min_sequence_length, statistics.max_sequence_length)


class Occurrences(_OfEachSequence):
    template, counting_others = "{}_per_sequence", False
    stored_as = "Occurrences(path={path}, kind={kind}, limit={limit}, tokens={tokens})"

    @property
    def anomaly(self) -> str:
        return f"SEQUENCE_VALUE_TOO_{self.limit.choose('FEW', 'MANY')}_OCCURRENCES"

    @property
    def expected(self) -> str:
        times = count(self.limit.value, "time")
        return f"the token {self.tokens} {self.limit.words} {times} in each sequence"

    def recorded(self, statistics: Any) -> float | None:
        name = f"per_sequence_{self.limit.choose('min', 'max')}_frequency"
        return next((int(getattr(of, name)) for of in _listed(self.tokens, statistics)), None)


class Prevalence(_Mean):
    template, ceiling = "{}_fraction_of_sequences", 1
    stored_as = "Prevalence(path={path}, kind={kind}, tokens={tokens})"

    @property
    def anomaly(self) -> str:
        return f"SEQUENCE_VALUE_TOO_{self.limit.choose('SMALL', 'LARGE')}_FRACTION"

    @property
    def expected(self) -> str:
        share = percent(self.limit.value)
        return f"the token {self.tokens} in {self.limit.words} {share} of the sequences"

    def check(self, block: Block) -> BlockViolations | None:
        rows, counts = self.sequences(block)
        return BlockViolations(rows[counts > 0], among=rows)

    def recorded(self, statistics: Any) -> float | None:
        return next((of.fraction_of_sequences for of in _listed(self.tokens, statistics)), None)

    def fault(self, measure: float) -> str:
        return f"{percent(measure)} of the sequences have it"


def _listed(tokens: Tokens, statistics: Any) -> Iterator[Any]:
    for entry in statistics.token_statistics:
        form = entry.WhichOneof("token")
        if form and getattr(entry, form) in (*tokens.strings, *tokens.ids):
            yield entry


def _language(feature: FeatureSummary) -> NaturalLanguageStatistics | None:
    """What TFDV has measured of a natural-language feature."""
    message = feature.custom.get("nl_statistics")
    return NaturalLanguageStatistics.FromString(message) if isinstance(message, bytes) else None
