"""A text file in chunks of UTF-8, whatever its encoding and its compression."""

import codecs
from collections.abc import Iterator
from typing import IO, NamedTuple

from ..compression import fill, inflated
from ..foreign import SIGNATURE_BYTES, foreign_file
from ..format import BLOCK_BYTES, COLUMN_BYTES, Piece

CHUNK_BYTES = 2 << 20
_NOT_IN_ENCODING = "the text is not {}; name its encoding with --encoding, such as cp1252 or utf-16"


class Chunk(NamedTuple):
    """Some of a file in UTF-8, and why nothing after it can be read."""

    text: bytes | memoryview  # The next chunk overwrites it. It may end inside a character.
    is_last: bool
    cause: str | None
    stored_bytes: int


def is_utf8(encoding: str) -> bool:
    return codecs.lookup(encoding).name == "utf-8"


def chunks_of(
    stream: IO[bytes], piece: Piece, compression: str, encoding: str, columns: int
) -> Iterator[Chunk]:
    decoder, source = codecs.getincrementaldecoder(encoding)(), inflated(stream, compression)
    at, is_first, is_last = stream.seek(piece.start), piece.start == 0, False
    budget = CHUNK_BYTES * max(COLUMN_BYTES * columns // BLOCK_BYTES, 1)
    buffer = bytearray(min(budget, 64 * piece.file.size + 1))
    view = memoryview(buffer)
    while not is_last:
        size, cause = fill(source, view[: None if piece.end is None else piece.end - at])
        text: bytes | memoryview = view[:size]
        is_last, (pending, _) = size < len(buffer), decoder.getstate()
        if is_first and (refusal := foreign_file(bytes(text[:SIGNATURE_BYTES]))):
            text, is_last, cause = b"", True, refusal
        elif not (is_utf8(encoding) and buffer.isascii() and not pending):
            try:
                decoded = decoder.decode(text, is_last and not cause)
                text = text if is_utf8(encoding) else decoded.encode()
            except UnicodeError as error:
                # What UTF-8's decoder had left pending was in the last chunk.
                text = _before(error, encoding).encode()[len(pending) if is_utf8(encoding) else 0 :]
                is_last, cause = True, _NOT_IN_ENCODING.format(encoding)
        yield Chunk(text, is_last, cause, stream.tell() - at)
        at, is_first = stream.tell(), False


def _before(error: UnicodeError, encoding: str) -> str:
    """The text up to the bytes that are not in the encoding, so that they can be located."""
    if isinstance(error, UnicodeDecodeError):
        return error.object[: error.start].decode(encoding, "replace")
    return ""
