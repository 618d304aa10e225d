import pytest
from tensorflow_metadata.proto.v0.statistics_pb2 import NaturalLanguageStatistics

from beamgauge import OptionError, validate
from beamgauge.checks.constraints.domains.vocabulary import Vocabulary
from beamgauge.coders.formats.tfrecord import write_records
from support.findings import faults, result_for
from support.records import Empty, example
from support.schemas import kinds, result_of, schema_of, statistics_of

TOKENS = ["PAD", "UNK", "grün", "to"]


@pytest.fixture(params=["v.txt", "v.tfrecord.gz"])
def vocab_paths(request, tmp_path):
    path = tmp_path / request.param
    if path.suffix == ".txt":
        path.write_bytes("".join(f"{token} \r\n" for token in TOKENS).encode("utf-8-sig"))
    else:
        write_records(path, map(str.encode, TOKENS), "gzip")
    return {"v": path}


def text(type_, body):
    return f'type: {type_} natural_language_domain {{ vocabulary: "v" {body} }}'


# One text in either form: padding, a marked unknown, two known words and one beyond the vocabulary.
FORMS = [("BYTES", [*TOKENS, "what"]), ("INT", [0, 1, 2, 3, 99])]


@pytest.mark.parametrize(("type_", "values"), FORMS)
@pytest.mark.parametrize("padding", ['excluded_string_tokens: "PAD"', "excluded_int_tokens: 0"])
def test_tokens_are_looked_up_in_either_form(type_, values, padding, vocab_paths):
    def seen(share, length):
        body = f"""coverage {{ {padding} oov_string_tokens: "UNK"
            min_coverage: {share} min_avg_token_length: {length} }}"""
        result = result_for(text(type_, body), [values], vocab_paths=vocab_paths)
        return [finding.seen for finding in result.findings]

    assert seen(0.5, 3) == []
    assert seen(0.51, 3.1) == ["only 50% of the tokens are known", "the average is 3"]


def test_statistics_are_judged_without_the_file(vocab_paths):
    schema = schema_of(f'feature {{ name: "x" {text("INT", "coverage { min_coverage: 1 }")} }}')
    statistics = statistics_of([example(x=99)], schema=schema, vocab_paths=vocab_paths)
    assert kinds(validate(statistics, schema)) == [("x", "FEATURE_COVERAGE_TOO_LOW")]
    [check] = result_of([example(x=99)], schema).not_run
    assert "no file for 'v'" in check.reason


def test_an_empty_list_does_not_escape_the_minimum():
    declaration = text("BYTES", 'token_constraints { string_value: "" min_per_sequence: 1 }')
    result = result_for(declaration, [["a", ""], Empty(str), ...])
    assert faults(result) == {"SEQUENCE_VALUE_TOO_FEW_OCCURRENCES": 1}


def test_tfdvs_measures_stand_in_for_the_records():
    body = """coverage { min_coverage: 0.9 } sequence_length_constraints { max_sequence_length: 3 }
        token_constraints { int_value: 0 max_per_sequence: 1 }
        token_constraints { int_value: 5 max_per_sequence: 1 }"""
    statistics = statistics_of([example(x=1)])
    token = {"int_token": 0, "per_sequence_max_frequency": 2}
    measures = NaturalLanguageStatistics(
        feature_coverage=0.5, max_sequence_length=3, token_statistics=[token]
    )
    statistics.datasets[0].features[0].custom_stats.add(name="nl_statistics").any.Pack(measures)
    result = validate(statistics, schema_of(f'feature {{ name: "x" {text("INT", body)} }}'))
    assert set(faults(result)) == {
        "FEATURE_COVERAGE_TOO_LOW",
        "SEQUENCE_VALUE_TOO_MANY_OCCURRENCES",
    }
    assert ["token 5" in check.check for check in result.not_run] == [True]


def test_blank_lines_hold_an_id_except_at_the_end_of_a_vocabulary(tmp_path):
    (tmp_path / "v").write_text("a\n\nb\n\n \n")
    assert Vocabulary("v", tmp_path / "v").tokens == [b"a", b"", b"b"]


def test_a_token_may_be_a_space_or_a_line_end_of_unicode(tmp_path):
    tokens = ["\N{NO-BREAK SPACE}".encode(), "\N{LINE SEPARATOR}".encode()]
    (tmp_path / "v").write_bytes(b"\n".join(tokens))
    assert Vocabulary("v", tmp_path / "v").tokens == tokens


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_vocabulary_in_another_encoding_is_refused_by_name(encoding, tmp_path):
    (tmp_path / "words").write_text("café\n", encoding)
    domain = text("BYTES", "coverage { min_coverage: 1 }")
    with pytest.raises(OptionError, match="words: the text is not UTF-8"):
        result_for(domain, ["café"], vocab_paths={"v": tmp_path / "words"})
