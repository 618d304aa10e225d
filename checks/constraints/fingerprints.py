"""The names under which a profile stores what each record check found.

They are a stored format. A check spells out the text that is hashed in its `stored_as`, so that
classes and fields can be renamed, and that text must never change.
"""

from functools import cache
from hashlib import blake2b
from string import Formatter
from typing import Any

from ...core.kinds import Kind
from ...core.paths import FeaturePath

_KINDS = {
    Kind.NONE: "<Kind.NONE: 0>",
    Kind.BYTES: "<Kind.BYTES: 1>",
    Kind.FLOAT: "<Kind.FLOAT: 2>",
    Kind.INT: "<Kind.INT: 3>",
    Kind.STRUCT: "<Kind.STRUCT: 4>",
}


def fingerprint_of(check: Any) -> str:
    return blake2b(_spelt(check).encode(), digest_size=8).hexdigest()


def _spelt(term: Any) -> str:
    if isinstance(term, Kind):
        return _KINDS[term]
    if isinstance(term, FeaturePath):
        return f"FeaturePath({list(term)})"
    if isinstance(term, tuple):
        items = ", ".join(map(_spelt, term))
        return f"({items},)" if len(term) == 1 else f"({items})"
    if isinstance(term, str | int | float | None):
        return repr(term)
    text, names = _template(term.__class__)
    return text.format_map({name: _spelt(getattr(term, name)) for name in names})


@cache
def _template(kind: type) -> tuple[str, list[str]]:
    text = vars(kind)["stored_as"]  # An inherited text would give two classes one fingerprint.
    return text, [name for _, name, *_ in Formatter().parse(text) if name]
