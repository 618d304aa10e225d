import pytest

from beamgauge.coders.columns import Strings
from beamgauge.dataspec.tokens import tokenize
from support.dataspecs import guide_for_x


@pytest.mark.parametrize(
    ("settings", "texts", "tokens"),
    [
        ("", [b"A,b; \xff\xc3\x89", b"", b" c"], [b"a", b"b", b"\xff\xc3\x89", b"c"]),
        ('separator: "]^" to_lower_case: false', [b"A]b^c d"], [b"A", b"b", b"c d"]),
        ("splitter: NO_SPLITTING", [b"A b", b""], [b"a b"]),
        ("splitter: CHARACTER", [b"a\n"], [b"a", b"\n"]),
        ('splitter: REGEX_MATCH regex: "(.)b"', [b"ab cb d"], [b"ab", b"cb"]),
        (
            "grouping { unigrams: false bigrams: true trigrams: true }",
            [b"a b c", b"d", b"e f"],
            [b"a_b", b"b_c", b"e_f", b"a_b_c"],
        ),
        ("grouping { trigrams: true }", [b"a"], [b"a"]),
        ("", [b" "], []),
    ],
)
def test_tokens(settings, texts, tokens):
    [entry] = guide_for_x(f"tokenizer {{ tokenizer {{ {settings} }} }}").column_guides
    groups = tokenize(Strings.of(texts), entry.tokenizer.tokenizer)
    assert [token for found, _ in groups for token in found.tolist()] == tokens
