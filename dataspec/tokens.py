"""Text to the items of a set. Like Yggdrasil, it goes by bytes, and knows only ASCII's cases."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..coders.columns import Indices, Strings, int64_array, numbers_of
from .messages import Splitter


def tokenize(texts: Strings, tokenizer: Any) -> Iterator[tuple[Strings, Indices]]:
    """The n-grams of each size that is asked for, and which text each is from."""
    array = texts.to_arrow()
    if tokenizer.to_lower_case:
        array = pc.ascii_lower(array.view(pa.large_string())).view(pa.large_binary())
    pieces = _split(array, tokenizer)
    words = Strings.from_arrow(pieces.flatten())
    kept = np.flatnonzero(np.diff(words.offsets))
    sources = numbers_of(pc.list_parent_indices(pieces), np.int64)[kept]
    grouping = tokenizer.grouping
    for extra in np.flatnonzero([grouping.unigrams, grouping.bigrams, grouping.trigrams]):
        ends = sources[extra:]
        starts = np.flatnonzero(sources[: len(ends)] == ends)
        parts = [words[kept[starts + i]].to_arrow() for i in range(extra + 1)]
        grams = pc.binary_join_element_wise(*parts, pa.scalar(b"_", pa.large_binary()))
        yield Strings.from_arrow(grams), sources[starts]


def _split(texts: pa.Array, tokenizer: Any) -> pa.Array:
    if tokenizer.splitter == Splitter.SEPARATOR and tokenizer.separator:
        separators = "".join(rf"\x{byte:02x}" for byte in tokenizer.separator.encode())
        return pc.split_pattern_regex(texts, f"[{separators}]")
    if tokenizer.splitter in (Splitter.SEPARATOR, Splitter.NO_SPLITTING):
        return pa.LargeListArray.from_arrays(int64_array(np.arange(len(texts) + 1)), texts)
    # Arrow has no function that finds every match.
    token = re.compile(
        tokenizer.regex.encode() if tokenizer.splitter == Splitter.REGEX_MATCH else b"(?s)."
    )
    found = [[match[0] for match in token.finditer(text)] for text in texts.to_pylist()]
    return pa.array(found, pa.large_list(pa.large_binary()))
