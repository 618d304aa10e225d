"""The tokens of a text, which a feature holds as strings or as their ids in a vocabulary."""

import os
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ....coders.columns import Strings, Values, offsets_of
from ....coders.formats.tfrecord import read_records
from ....core import files
from ....core.errors import OptionError
from ....core.kinds import Kind
from ....kernels.checks import StringSet


@dataclass(frozen=True)
class Vocabulary:
    """A named list of tokens.

    Its file is no part of a fingerprint, so statistics can be judged without the file.
    """

    name: str
    file: Any

    stored_as = "Vocabulary(name={name})"

    @cached_property
    def tokens(self) -> list[bytes]:
        """Each at the position that is its id."""
        if self.file is None:
            return []
        if ".tfrecord" in os.path.basename(self.file):
            return [record.strip() for record in read_records(self.file)]
        try:
            text = files.read(self.file).decode("utf-8-sig")
        except UnicodeDecodeError:
            raise OptionError(f"{self.file}: the text is not UTF-8; save it as that") from None
        # As bytes, since a token may be a character that Unicode takes for a space or a line end.
        return [line.strip() for line in text.encode().rstrip().splitlines()]

    @cached_property
    def lengths(self) -> np.ndarray:
        return characters(Strings.of(self.tokens))

    @cached_property
    def _set(self) -> StringSet:
        return StringSet(self.tokens)

    def has(self, values: Values) -> np.ndarray:
        if isinstance(values, Strings):
            return _members(self._set, values)
        return (values >= 0) & (values < len(self.tokens))


@dataclass(frozen=True)
class Tokens:
    """Some tokens, which a schema gives in either form."""

    strings: tuple[str, ...]
    ids: tuple[int, ...]
    vocabulary: Vocabulary

    stored_as = "Tokens(strings={strings}, ids={ids}, vocabulary={vocabulary})"

    def __str__(self) -> str:
        return ", ".join(map(repr, [*self.strings, *self.ids]))

    def needs_vocabulary(self, kind: Kind) -> bool:
        return bool(self.strings if kind == Kind.INT else self.ids)

    def among(self, values: Values) -> np.ndarray:
        """For each value, whether it is one of these."""
        if isinstance(values, Strings):
            return _members(self._as_strings, values)
        return np.isin(values, self._as_ids)

    @cached_property
    def _as_strings(self) -> StringSet:
        tokens = self.vocabulary.tokens if self.ids else []
        named = [tokens[id_] for id_ in self.ids if 0 <= id_ < len(tokens)]
        return StringSet([*map(str.encode, self.strings), *named])

    @cached_property
    def _as_ids(self) -> np.ndarray:
        wanted = set(map(str.encode, self.strings))
        tokens = self.vocabulary.tokens if wanted else []
        named = [id_ for id_, token in enumerate(tokens) if token in wanted]
        return np.array([*self.ids, *named], np.int64)


def _members(members: StringSet, values: Strings) -> np.ndarray:
    found = np.ones(len(values), bool)
    found[members.non_members(values)] = False
    return found


def characters(strings: Strings) -> np.ndarray:
    """The length of each string as UTF-8 text."""
    return np.diff(offsets_of(strings.data & 0xC0 != 0x80)[strings.offsets])
