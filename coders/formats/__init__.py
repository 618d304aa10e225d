"""File formats, and telling them apart by content."""

from collections.abc import Sequence
from functools import partial

from ...core import files
from ...core.errors import DataError
from ...core.files import File
from ...core.options import ReadOptions, Selection
from .compression import compression_of, fill, inflated
from .format import Format, head_of
from .tables.csv import Csv
from .tables.json import JsonLines
from .tables.parquet import Parquet
from .tfrecord import TFRecord

# In the order in which they are tried.
FORMATS: tuple[type[Format], ...] = (TFRecord, Parquet, JsonLines, Csv)

_HEAD_BYTES = 4096


def formats_among(inputs: Sequence[File], options: ReadOptions) -> list[tuple[File, type[Format]]]:
    """The formats that the files have, each after the first file that has it."""
    if options.format != "auto":
        return []
    first_files: dict[type[Format], File] = {}
    formats = files.for_each(partial(_format_of, options), [file.path for file in inputs])
    for file, format_ in zip(inputs, formats, strict=True):
        if format_:
            first_files.setdefault(format_, file)
    return [(file, format_) for format_, file in first_files.items()]


def choose_format(
    inputs: Sequence[File],
    options: ReadOptions,
    selection: Selection,
    detected: Sequence[tuple[File, type[Format]]] | None = None,
) -> Format:
    """The format that the options name, or else the one that the files have.

    `detected` is what `formats_among` gave, where workers have shared that work.
    """
    if options.format != "auto":
        return next(f for f in FORMATS if f.name == options.format)(options, selection, inputs)
    if detected is None:
        detected = formats_among(inputs, options)
    first_files: dict[type[Format], File] = {}
    for file, format_ in sorted(detected, key=lambda pair: pair[0]):
        first_files.setdefault(format_, file)
    if len(first_files) > 1:
        found = ", ".join(f"{file.path} is {f.name}" for f, file in first_files.items())
        raise DataError(f"the input mixes formats: {found}; name those of one format with a glob")
    # What nothing recognizes is most likely a damaged TFRecord file, and fails as one.
    return next(iter(first_files), TFRecord)(options, selection, inputs)


def _format_of(options: ReadOptions, path: str) -> type[Format] | None:
    head = _inflated_head(path, options)
    return next((format_ for format_ in FORMATS if head and format_.recognizes(head)), None)


def _inflated_head(path: str, options: ReadOptions) -> bytes:
    with files.reading(path) as stream:
        head = head_of(stream, _HEAD_BYTES)
        if TFRecord.recognizes(head):
            return head
        compression = compression_of(head) if options.compression == "auto" else options.compression
        buffer = memoryview(bytearray(_HEAD_BYTES))
        size, _ = fill(inflated(stream, compression), buffer)
        return bytes(buffer[:size])
