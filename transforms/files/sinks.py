"""Serialized records to TFRecord shards. Beam's own writer needs a package for its checksums."""

from dataclasses import KW_ONLY
from os import fspath
from os.path import splitext
from typing import IO, Any, Literal

import apache_beam as beam
from apache_beam.io.filebasedsink import DEFAULT_WINDOW_SHARD_NAME_TEMPLATE, FileBasedSink

from ...coders.formats.compression import compressor
from ...coders.formats.format import BLOCK_BYTES
from ...coders.formats.tfrecord import FRAME_SIZE, framed
from ...coders.records import Records
from ...core.errors import DataError, OptionError
from ...core.files import PathName
from ...core.options import ReadOptions
from ..base.transform import Transform, tally
from .writing import fires_again

_BY_SUFFIX = {".gz": "gzip", ".deflate": "zlib", ".zst": "zstd", ".zstd": "zstd"}
_OF_OTHER_COMPRESSIONS = ".bz2", ".xz", ".lzma"


class WriteRecords(Transform):
    """Serialized records to TFRecord files, named as Beam names its shards. Gives their paths.

    Args:
        file_path_prefix: The start of each shard's path.
        file_name_suffix: Its end, such as ".gz".
        num_shards: How many files to write. By default the runner chooses.
        shard_name_template: What stands between prefix and suffix, as in Beam's own writers.
        compression: By default it is what the suffix says.

    Examples:
        >>> with beam.Pipeline("FnApiRunner") as p:
        ...     _ = p | beam.Create(records) | beamgauge.WriteRecords("copy/part")
        >>> len(list(beamgauge.read_records("copy")))
        3
    """

    file_path_prefix: PathName
    _: KW_ONLY
    file_name_suffix: str = ""
    num_shards: int = 0
    shard_name_template: str | None = None
    compression: Literal["auto", "none", "gzip", "zlib", "zstd"] = "auto"

    def expand(self, records: beam.PCollection[bytes]) -> beam.PCollection[str]:
        prefix, compression = fspath(self.file_path_prefix), self.compression
        ReadOptions(compression=compression)  # Refuses an unknown one.
        suffix = splitext(prefix + self.file_name_suffix)[1]
        if suffix in _OF_OTHER_COMPRESSIONS:
            raise OptionError(f"records cannot be written as {suffix}; use .gz or .zst")
        sink = _TFRecordSink(
            _BY_SUFFIX.get(suffix, "none") if compression == "auto" else compression,
            file_path_prefix=prefix,
            file_name_suffix=self.file_name_suffix,
            num_shards=self.num_shards,
            shard_name_template=self._template(records),
        )
        if self._lenient:
            records = records | "Check" >> self._map(_as_record).with_output_types(bytes)
        return records | "Write" >> beam.io.Write(sink)

    def _template(self, records: beam.PCollection) -> str | None:
        """Beam writes a stream pane by pane, and lets one overwrite another of the same name."""
        template = self.shard_name_template
        if records.is_bounded:
            return template
        if fires_again(records.windowing):
            raise OptionError("to write a stream, give it windows with no trigger and no lateness")
        if template is not None and not {"W", "V"} & set(template):
            raise OptionError("the shard_name_template of a stream needs W or V, for the window")
        return template or DEFAULT_WINDOW_SHARD_NAME_TEMPLATE


def _as_record(element: Any) -> bytes:
    if not isinstance(element, bytes):
        raise DataError(f"expected a serialized record, not {type(element).__name__}")
    return element


class _Shard:
    """Frames and compresses a block of records at a time."""

    def __init__(self, stream: IO[bytes], compression: str) -> None:
        self._stream, self._compressor = stream, compressor(compression)
        self._records: list[bytes] = []
        self._bytes = 0

    def write(self, record: bytes) -> None:
        if self._bytes >= BLOCK_BYTES:
            self._flush()
        self._records.append(_as_record(record))
        self._bytes += len(record) + FRAME_SIZE

    def close(self) -> None:
        self._flush()
        self._write(self._compressor.flush(), 0)
        self._stream.close()

    def _flush(self) -> None:
        content = self._compressor.compress(framed(Records.of(self._records)))
        self._write(content, len(self._records))
        self._records, self._bytes = [], 0

    def _write(self, content: bytes, records: int) -> None:
        self._stream.write(content)
        tally("written", records, len(content))


class _TFRecordSink(FileBasedSink):
    def __init__(self, compression: str, **naming: Any) -> None:
        super().__init__(coder=None, compression_type="uncompressed", **naming)
        self._compression = compression

    def open(self, temp_path: str) -> _Shard:
        return _Shard(super().open(temp_path), self._compression)

    def write_record(self, shard: _Shard, record: bytes) -> None:
        shard.write(record)
