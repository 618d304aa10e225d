"""A text file in chunks of UTF-8, whatever its encoding and its compression."""

import codecs
from collections.abc import Iterator
from typing import IO, NamedTuple

from ..compression import fill, inflated
from ..foreign import SIGNATURE_BYTES, foreign_file
from ..format import BLOCK_BYTES, COLUMN_BYTES, Piece

CHUNK_BYTES = 2 << 20


class Chunk(NamedTuple):
    """Some of a file in UTF-8, and why nothing after it can be read."""

    text: bytes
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
    buffer = memoryview(bytearray(min(budget, 64 * piece.file.size + 1)))
    while not is_last:
        size, cause = fill(source, buffer[: None if piece.end is None else piece.end - at])
        text, is_last = bytes(buffer[:size]), size < len(buffer)
        if is_first and (refusal := foreign_file(text[:SIGNATURE_BYTES])):
            text, is_last, cause = b"", True, refusal
        elif not (is_utf8(encoding) and text.isascii() and decoder.getstate()[0] == b""):
            try:
                text = decoder.decode(text, is_last and not cause).encode()
            except UnicodeError as error:
                text, is_last = _before(error, encoding).encode(), True
                cause = (
                    f"the text is not {encoding}; "
                    "name its encoding with --encoding, such as cp1252 or utf-16"
                )
        yield Chunk(text, is_last, cause, stream.tell() - at)
        at, is_first = stream.tell(), False


def _before(error: UnicodeError, encoding: str) -> str:
    """The text up to the bytes that are not in the encoding, so that they can be located."""
    if isinstance(error, UnicodeDecodeError):
        return error.object[: error.start].decode(encoding, "replace")
    return ""
