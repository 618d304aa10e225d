"""Compressed streams, known by their first bytes. A cut or damaged stream is always an error."""

import sys
from collections.abc import Callable
from typing import IO, Any, NamedTuple, Protocol

from isal import igzip_lib, isal_zlib

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

# Reads grow from the one to the other, so that a look at a remote file fetches little of it.
_FIRST_READ_BYTES, _READ_BYTES = 1 << 12, 1 << 20
# Pieces that fit the processor's cache. What a damaged piece held before the damage is lost.
_PIECE_BYTES = 1 << 18
_DAMAGE: Any = igzip_lib.IsalError, zstd.ZstdError


class Readable(Protocol):
    def readinto(self, buffer: memoryview, /) -> int: ...


class BrokenStream(Exception):
    """Its message is the cause."""


class Codec(NamedTuple):
    starts: Callable[[bytes], bool]
    decompressor: Callable[[], Any]
    compressor: Callable[[], Any]  # Has `compress` and `flush`, as zlib's has.


CODECS = {
    "gzip": Codec(
        lambda head: head.startswith(b"\x1f\x8b"),
        lambda: igzip_lib.IgzipDecompressor(igzip_lib.DECOMP_GZIP),
        lambda: isal_zlib.compressobj(wbits=31),
    ),
    # Of the legal headers, those that writers produce: "x " and "HK" also start text.
    "zlib": Codec(
        lambda head: head[:2] in (b"x\x01", b"x\x5e", b"x\x9c", b"x\xda"),
        lambda: igzip_lib.IgzipDecompressor(igzip_lib.DECOMP_ZLIB),
        isal_zlib.compressobj,
    ),
    "zstd": Codec(
        lambda head: head[:4] == b"\x28\xb5\x2f\xfd" or head[1:4] == b"\x2a\x4d\x18",
        zstd.ZstdDecompressor,
        zstd.ZstdCompressor,
    ),
}


def compression_of(head: bytes) -> str:
    return next((name for name, codec in CODECS.items() if codec.starts(head)), "none")


class _Uncompressed:
    def compress(self, data: bytes) -> bytes:
        return data

    def flush(self) -> bytes:
        return b""


def compressor(compression: str) -> Any:
    """For one whole file: TensorFlow stops reading at the end of the first zlib stream."""
    return _Uncompressed() if compression == "none" else CODECS[compression].compressor()


def compress(data: bytes, compression: str) -> bytes:
    stream = compressor(compression)
    return stream.compress(data) + stream.flush()


class Inflating:
    """Reads the members of a compressed stream one after another, in bounded memory."""

    def __init__(self, stream: IO[bytes], compression: str) -> None:
        self._stream, self._compression = stream, compression
        self._member: Any = None
        self._unused = b""
        self._read_bytes = _FIRST_READ_BYTES

    def readinto(self, buffer: memoryview, /) -> int:
        while len(buffer):
            data = b""
            if self._member is None or self._member.needs_input:
                data, self._unused = self._unused or self._stream.read(self._read_bytes), b""
                self._read_bytes = min(2 * self._read_bytes, _READ_BYTES)
                if not data and self._member is None:
                    break
                if not data:
                    raise BrokenStream(
                        f"the file is truncated: its {self._compression} stream has no end"
                    )
            self._member = self._member or CODECS[self._compression].decompressor()
            try:
                piece = self._member.decompress(data, min(len(buffer), _PIECE_BYTES))
            except _DAMAGE as error:
                raise BrokenStream(f"the {self._compression} stream is damaged ({error})") from None
            if self._member.eof:
                self._member, self._unused = None, self._member.unused_data
            if piece:
                buffer[: len(piece)] = piece
                return len(piece)
        return 0


def inflated(stream: IO[bytes], compression: str) -> Readable:
    return stream if compression == "none" else Inflating(stream, compression)  # type: ignore[return-value]


def fill(stream: Readable, buffer: memoryview) -> tuple[int, str | None]:
    """Read until the buffer is full or the stream ends. Gives the size, and any cause of damage."""
    size = 0
    try:
        while size < len(buffer) and (read := stream.readinto(buffer[size:])):
            size += read
    except BrokenStream as broken:
        return size, str(broken)
    return size, None
