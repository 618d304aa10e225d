"""Changing a text proto in place, so that its comments and its layout stay as they are."""

import re
from collections.abc import Iterator, MutableSequence
from io import StringIO
from typing import Any, NamedTuple

from google.protobuf import text_format
from google.protobuf.message import Message
from tensorflow_metadata.proto.v0 import schema_pb2

from .removed import with_removed_fields
from .syntax import STRING, Entry, Value, entries_of

_COMMENT = re.compile(rf"{STRING}|(#.*)")
_REST_OF_LINE = re.compile(r"[ \t]*(#.*)?\n")
_BLANKS = re.compile(r"[ \t]*")


class Splice(NamedTuple):
    start: int
    end: int
    text: str


def rewrite(text: str, old: schema_pb2.Schema, new: schema_pb2.Schema) -> str:
    """The text of the old schema, changed only where the new one differs."""
    whole_lines = "\n" + text.removesuffix("\n") + "\n"
    document = Value(-1, len(whole_lines), entries_of(whole_lines))
    splices = _Rewriter(whole_lines).message(document, *map(with_removed_fields, (old, new)))
    pieces, position = [], 0
    for splice in sorted(splices, key=lambda splice: splice[:2]):
        pieces += [whole_lines[position : splice.start], splice.text]
        position = max(position, splice.end)
    rewritten = "".join([*pieces, whole_lines[position:]])[1:]
    return rewritten if text.endswith("\n") else rewritten.removesuffix("\n")


class _Rewriter:
    def __init__(self, text: str) -> None:
        self._text = text

    def message(self, written: Value, old: Any, new: Any) -> Iterator[Splice]:
        for field in old.DESCRIPTOR.fields:
            before, after = _members(old, field), _members(new, field)
            if before != after:
                entries = [entry for entry in written.entries if entry.name == field.name]
                if _is_map(field):  # Only the text has an order.
                    before = [self._read(v, type(before[0])()) for e in entries for v in e.values]
                    places = {entry.key: place for place, entry in enumerate(before)}
                    after.sort(key=lambda entry: places.get(entry.key, len(places)))
                yield from self._field(written, field, entries, before, after)

    def _field(
        self, parent: Value, field: Any, entries: list[Entry], before: list[Any], after: list[Any]
    ) -> Iterator[Splice]:
        """Members stay as long as they come in the new order; the rest are appended."""
        olds, news, is_single = iter(before), after[::-1], len(before) == len(after) == 1
        last_list: tuple[Value, Entry] | None = None
        for entry in entries:
            kept = []
            for value, old in zip(entry.values, olds, strict=False):
                if news and (is_single or _identity(old) == _identity(news[-1])):
                    kept.append(value)
                    yield from self._value(value, field, old, news.pop())
            yield from self._prune(entry, kept)
            last_list = (kept[-1], entry) if kept and entry.is_list else None
        if news and last_list:
            yield from self._extend(*last_list, [_printed(field, new) for new in news[::-1]])
        elif news:
            name = field.name + (" " if field.message_type else ": ")
            yield self._insert(parent, field, [name + _printed(field, new) for new in news[::-1]])

    def _value(self, written: Value, field: Any, old: Any, new: Any) -> Iterator[Splice]:
        if old != new and isinstance(new, Message):
            yield from self.message(written, old, new)
        elif old != new:
            yield Splice(written.start, written.end, _printed(field, new))

    def _prune(self, entry: Entry, kept: list[Value]) -> Iterator[Splice]:
        if not kept:
            yield self._remove(entry.start, entry.end)
        elif len(kept) < len(entry.values):
            starts = {value.start for value in kept}
            for value in entry.values:
                if value.start not in starts:
                    yield self._remove(value.start, value.comma + 1 if value.comma else value.end)
                elif value.comma and value is kept[-1]:
                    yield Splice(value.comma, value.comma + 1, "")

    def _remove(self, start: int, end: int) -> Splice:
        """The comments in what goes are left behind."""
        margin, line = self._margin(start), self._line_start(start)
        comments = "".join(
            f"{comment}\n{margin}"
            for comment in _COMMENT.findall(self._text, start, end)
            if comment
        )
        rest = _REST_OF_LINE.match(self._text, end)
        if rest and not rest[1] and line + len(margin) == start:
            return Splice(line, rest.end(), (margin + comments).removesuffix(margin))
        return Splice(start, end + len(self._blanks(end)), comments)

    def _insert(self, parent: Value, field: Any, lines: list[str]) -> Splice:
        """Insert after the last entry of this field or of its oneof, or else after all entries.

        The new text gets lines of its own if that entry ends its line.
        """
        kin = field.containing_oneof.fields if field.containing_oneof else [field]
        names = {other.name for other in kin}
        if entries := [entry for entry in parent.entries if entry.name in names] or parent.entries:
            end, margin = entries[-1].end, self._margin(entries[-1].start)
        elif parent.start < 0:
            return Splice(parent.end, parent.end, "".join(f"{line}\n" for line in lines))
        else:
            end, margin = parent.start + 1, self._margin(parent.start) + "  "
        if rest := _REST_OF_LINE.match(self._text, end):
            return Splice(rest.end(), rest.end(), _indented("\n".join(lines), margin))
        blanks = self._blanks(end)
        text = ("" if blanks else " ") + " ".join(map(_on_one_line, lines)) + " "
        return Splice(end + len(blanks), end + len(blanks), text)

    def _extend(self, last: Value, entry: Entry, members: list[str]) -> Iterator[Splice]:
        rest = _REST_OF_LINE.match(self._text, last.end)
        if rest and self._line_start(last.start) > entry.start:
            yield Splice(last.end, last.end, ",")
            lines = _indented(",\n".join(members), self._margin(last.start))
            yield Splice(rest.end(), rest.end(), lines)
        else:
            yield Splice(last.end, last.end, "".join(f", {_on_one_line(m)}" for m in members))

    def _read(self, written: Value, message: Any) -> Any:
        return text_format.Parse(self._text[written.start + 1 : written.end - 1], message)

    def _line_start(self, position: int) -> int:
        return self._text.rfind("\n", 0, position) + 1

    def _margin(self, position: int) -> str:
        return self._blanks(self._line_start(position))

    def _blanks(self, position: int) -> str:
        return next(_BLANKS.finditer(self._text, position))[0]


def _is_map(field: Any) -> bool:
    return bool(field.message_type and field.message_type.GetOptions().map_entry)


def _members(message: Any, field: Any) -> list[Any]:
    """A field's values: none, one or, if it is repeated, any number."""
    for present, value in message.ListFields():
        if present.number != field.number:
            continue
        if _is_map(field):
            return [value.GetEntryClass()(key=key, value=value[key]) for key in sorted(value)]
        return list(value) if isinstance(value, MutableSequence) else [value]
    return []


def _identity(member: Any) -> Any:
    """What tells a member of a repeated field from the others, though it may change."""
    if isinstance(member, Message):
        return getattr(member, "name", getattr(member, "key", None))
    return member


def _printed(field: Any, value: Any) -> str:
    out: Any = StringIO()
    text_format.PrintFieldValue(field, value, out, as_utf8=True)
    return out.getvalue()


def _indented(text: str, margin: str) -> str:
    """textwrap would also see line breaks inside values, such as U+2028."""
    return "".join(f"{margin}{line}\n" for line in text.split("\n"))


def _on_one_line(text: str) -> str:
    return " ".join(line.strip() for line in text.split("\n"))
