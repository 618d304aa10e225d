"""What would exhaust a machine is refused, within the caps that `run` sets."""

import gzip
import struct

import pytest
from hardening.processes import run

from support.records import example, frames

MILLION, DEEP = range(1_000_000), 10_000
HUGE_HEADER = frames([struct.pack("<Q", 1 << 36)])[12:]  # A length, and its checksum.


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(number, content):
    return varint(number << 3 | 2) + varint(len(content)) + content


def names():
    """A million entries of a map of features."""
    return (b"\x0a\x09\x0a\x07%07d" % number for number in MILLION)


def bomb(start, filling):
    """16 GB, once inflated."""
    return gzip.compress(start) + gzip.compress(filling * (1 << 24)) * 1000


INPUTS = {
    "a bomb": (lambda: bomb(frames([b""]), b"\0"), "checksum"),
    "a huge record": (lambda: bomb(HUGE_HEADER, b"\0"), "bytes is over the limit"),
    "a huge row": (lambda: bomb(b"a,b\n1,2\n", b"x"), "a row is over the limit"),
    "a name in each record": (
        lambda: frames(b"\x0a\x0b" + name for name in names()),
        "more than 50,000 features",
    ),
    "all names in one record": (
        lambda: frames([field(1, b"".join(names()))]),
        "more than 50,000 features",
    ),
    "a name in each line": (
        lambda: b"".join(b'{"%d":1}\n' % number for number in MILLION),
        "more than 50,000 features",
    ),
    "all names in one line": (
        lambda: b"{%s}" % b",".join(b'"%d":1' % number for number in MILLION),
        "more than 50,000 features",
    ),
    "all names in a header": (
        lambda: b"".join(b"c%d," % number for number in MILLION) + b"last\n",
        "first row does not end within",
    ),
}


def nested_in_binary():
    feature = field(1, b"a")
    for _ in range(DEEP):
        feature = field(1, b"a") + field(29, field(1, feature))
    return field(1, feature)


SCHEMAS = {
    "text": lambda: b'feature { name: "a" struct_domain { ' * DEEP + b"} }" * DEEP,
    "JSON": lambda: b'{"feature": [{"name": "a", "structDomain": ' * DEEP + b"{}" + b"}]}" * DEEP,
    "binary": nested_in_binary,
}


def refusal(*arguments):
    ended = run([*arguments, "-o", arguments[1].with_name("out")])
    assert (ended.status, ended.err.count("\n")) == (2, 1), ended.err
    return ended.err


@pytest.mark.parametrize("name", INPUTS)
def test_data(name, tmp_path):
    make, cause = INPUTS[name]
    (tmp_path / "data").write_bytes(make())
    assert cause in refusal("profile", tmp_path / "data", "--workers", "2")


@pytest.mark.parametrize("form", SCHEMAS)
def test_a_schema_nested_ten_thousand_deep(form, tmp_path):
    (tmp_path / "data").write_bytes(frames([example(a=1)]))
    (tmp_path / "schema").write_bytes(SCHEMAS[form]())
    assert "may be nested 24 deep" in refusal(
        "validate", tmp_path / "data", "--schema", tmp_path / "schema"
    )
