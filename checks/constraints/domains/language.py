"""Natural-language domains."""

from collections.abc import Iterator
from typing import Any

from ....core.kinds import Kind
from ....schemas.edits import Edit
from ..constraint import Constraint, Flaw
from ..declared import DOMAIN_SPECIFICATION, Declared
from ..limits import limits_of
from .tokens import Coverage, Measure, Occurrences, Prevalence, SequenceLength, TokenLength
from .vocabulary import Tokens, Vocabulary

FIELDS = """
    Feature.natural_language_domain NaturalLanguageDomain.vocabulary
    NaturalLanguageDomain.coverage FeatureCoverageConstraints.min_coverage
    FeatureCoverageConstraints.min_avg_token_length FeatureCoverageConstraints.oov_string_tokens
    FeatureCoverageConstraints.excluded_string_tokens FeatureCoverageConstraints.excluded_int_tokens
    NaturalLanguageDomain.token_constraints
    SequenceValueConstraints.int_value SequenceValueConstraints.string_value
    SequenceValueConstraints.min_per_sequence SequenceValueConstraints.max_per_sequence
    SequenceValueConstraints.min_fraction_of_sequences
    SequenceValueConstraints.max_fraction_of_sequences
    NaturalLanguageDomain.sequence_length_constraints
    SequenceLengthConstraints.min_sequence_length SequenceLengthConstraints.max_sequence_length
    SequenceLengthConstraints.excluded_int_value SequenceLengthConstraints.excluded_string_value
"""


def of_feature(declared: Declared) -> Iterator[Constraint]:
    if declared.domain_field != "natural_language_domain":
        return
    path, domain = declared.path, declared.domain
    vocabulary = Vocabulary(domain.vocabulary, declared.context.vocab_paths.get(domain.vocabulary))

    def tokens(strings: Any, ids: Any = ()) -> Tokens:
        return Tokens(tuple(strings), tuple(ids), vocabulary)

    def each(type_: type[Measure], message: Any, step: Any, *more: Tokens) -> Iterator[Constraint]:
        about = message, (*declared.domain_address, step), type_.template
        for limit in limits_of(path, *about, DOMAIN_SPECIFICATION, type_.ceiling):
            if isinstance(limit, Flaw):
                yield limit
            else:
                yield from (
                    type_(path, k, limit, *more) for k in declared.kinds(Kind.BYTES, Kind.INT)
                )

    coverage, lengths = domain.coverage, domain.sequence_length_constraints
    excluded = tokens(coverage.excluded_string_tokens, coverage.excluded_int_tokens)
    for type_ in Coverage, TokenLength:
        yield from each(type_, coverage, "coverage", excluded, tokens(coverage.oov_string_tokens))
    excluded = tokens(lengths.excluded_string_value, lengths.excluded_int_value)
    yield from each(SequenceLength, lengths, "sequence_length_constraints", excluded)
    for number, message in enumerate(domain.token_constraints):
        step, form = ("token_constraints", number), message.WhichOneof("value")
        if form:
            value = getattr(message, form)
            token = tokens([], [value]) if form == "int_value" else tokens([value])
            yield from each(Occurrences, message, step, token)
            yield from each(Prevalence, message, step, token)
        elif message.ListFields():
            address = *declared.domain_address, step
            edits = tuple(Edit((*address, field.name), None) for field, _ in message.ListFields())
            problem = "each of token_constraints needs an int_value or a string_value"
            yield Flaw(path, DOMAIN_SPECIFICATION, problem, edits)
