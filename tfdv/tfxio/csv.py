"""Sources of CSV in which each line is a record, and a cell may hold several values."""

import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

import apache_beam as beam
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from tensorflow_metadata.proto.v0.schema_pb2 import Schema

from ...coders.columns import Strings
from ...core import files
from ...core.errors import DataError, OptionError
from ...core.files import PathName
from ...core.kinds import Kind
from ...core.schema_index import kind_of
from ...core.wording import show
from ...schemas.numerals import numerals
from .base import TFXIO

# A column is of the first of these that all its values spell.
_KINDS = Kind.NONE, Kind.INT, Kind.FLOAT, Kind.BYTES


class BeamRecordCsvTFXIO(TFXIO):
    """A PCollection of lines, as bytes. `physical_format` is only a label."""

    def __init__(
        self,
        physical_format: str,
        column_names: Sequence[str],
        delimiter: str = ",",
        skip_blank_lines: bool = True,
        multivalent_columns: Sequence[str] | None = None,
        secondary_delimiter: str | None = None,
        schema: Schema | None = None,
        raw_record_column_name: str | None = None,
        telemetry_descriptors: Sequence[str] | None = None,
    ) -> None:
        super().__init__(schema, raw_record_column_name, telemetry_descriptors)
        if multivalent_columns and not secondary_delimiter:
            raise OptionError("multivalent_columns need a secondary_delimiter")
        for feature in schema.feature if schema else ():
            if feature.name not in column_names:
                raise OptionError(f"the schema has {feature.name!r}, which column_names lacks")
        self._names, self._delimiter = list(column_names), delimiter
        self._skips_blank_lines = skip_blank_lines
        self._separators = dict.fromkeys(multivalent_columns or (), secondary_delimiter)

    _header_lines = 0

    def _read_in_beam(self, pipeline: beam.Pipeline) -> beam.PCollection:
        read = beam.io.ReadAllFromText(
            coder=beam.coders.BytesCoder(), skip_header_lines=self._header_lines
        )
        return pipeline | "Patterns" >> beam.Create(self._patterns) | "Read" >> read

    def _read(self, path: str) -> Iterator[bytes]:
        return filter(
            self._is_record, islice(files.read(path).splitlines(), self._header_lines, None)
        )

    def _is_record(self, line: bytes) -> bool:
        return bool(line) or not self._skips_blank_lines

    def _batches(self, records: beam.PCollection, batch_size: int | None) -> beam.PCollection:
        return super()._batches(records | "SkipBlanks" >> beam.Filter(self._is_record), batch_size)

    def _learn(self, batches: beam.PCollection) -> Sequence[Any]:
        if self._schema is not None:
            return ()
        ranks = batches | "Look" >> beam.FlatMap(self._ranks) | "Settle" >> beam.CombinePerKey(max)
        return [beam.pvalue.AsDict(ranks)]

    def _ranks(self, lines: Iterable[bytes]) -> Iterator[tuple[str, int]]:
        """For each column, the place in `_KINDS` of the kind that these lines need."""
        for name, cells in self._cells(list(lines)).items():
            values = Strings.from_arrow(cells.flatten())
            yield name, next(rank for rank, kind in enumerate(_KINDS) if _fits(values, kind))

    def _decode(self, records: list[bytes], *learnt: Mapping[str, int]) -> pa.RecordBatch:
        if self._schema is None:
            kinds = {name: _KINDS[learnt[0][name]] for name in self._names}
        else:
            kinds = {feature.name: kind_of(feature) for feature in self._schema.feature}
        cells = self._cells(records)
        return pa.record_batch({name: _typed(name, cells[name], kinds[name]) for name in kinds})

    def _cells(self, lines: list[bytes]) -> dict[str, pa.LargeListArray]:
        """Each cell as a list of byte strings, or as null if it is empty."""
        types = dict.fromkeys(self._names, pa.large_binary())
        table = pa.schema(types).empty_table()
        if lines:
            try:
                table = pyarrow.csv.read_csv(
                    io.BytesIO(b"\n".join([*lines, b""])),
                    pyarrow.csv.ReadOptions(column_names=self._names, use_threads=False),
                    pyarrow.csv.ParseOptions(delimiter=self._delimiter, ignore_empty_lines=False),
                    pyarrow.csv.ConvertOptions(
                        column_types=types, null_values=[""], strings_can_be_null=True
                    ),
                )
            except pa.ArrowInvalid as error:
                raise DataError(str(error)) from None
        return {name: self._lists(name, table[name].combine_chunks()) for name in self._names}

    def _lists(self, name: str, cells: pa.Array) -> pa.LargeListArray:
        if name in self._separators:
            return pc.split_pattern(cells, self._separators[name]).cast(pa.large_list(cells.type))
        offsets = np.append(0, np.asarray(cells.is_valid()).cumsum())
        return pa.LargeListArray.from_arrays(offsets, cells.drop_null(), mask=cells.is_null())


class CsvTFXIO(BeamRecordCsvTFXIO):
    """CSV files."""

    def __init__(
        self,
        file_pattern: PathName | Sequence[PathName],
        column_names: Sequence[str],
        telemetry_descriptors: Sequence[str] | None = None,
        validate: bool = True,
        delimiter: str = ",",
        skip_blank_lines: bool = True,
        multivalent_columns: Sequence[str] | None = None,
        secondary_delimiter: str | None = None,
        schema: Schema | None = None,
        raw_record_column_name: str | None = None,
        skip_header_lines: int = 0,
    ) -> None:
        super().__init__(
            "text",
            column_names,
            delimiter,
            skip_blank_lines,
            multivalent_columns,
            secondary_delimiter,
            schema,
            raw_record_column_name,
            telemetry_descriptors,
        )
        self._name_files(file_pattern, validate)
        self._header_lines = skip_header_lines


def _fits(values: Strings, kind: Kind) -> bool:
    if kind in (Kind.INT, Kind.FLOAT):
        return len(numerals(values, kind).numbers) == len(values)
    return kind == Kind.BYTES or not len(values)


def _typed(name: str, cells: pa.LargeListArray, kind: Kind) -> pa.Array:
    if kind == Kind.BYTES:
        return cells
    if kind == Kind.NONE:
        return pa.nulls(len(cells))
    values = Strings.from_arrow(cells.flatten())
    indices, numbers = numerals(values, kind)
    if indices is not None and len(indices) < len(values):
        [wrong] = values[np.delete(np.arange(len(values)), indices)[:1]].tolist()
        raise DataError(f"column {name!r} is {kind} in the schema, but holds {show(wrong)}")
    numbers = numbers.astype(np.float32) if kind == Kind.FLOAT else numbers
    return pa.LargeListArray.from_arrays(cells.offsets, pa.array(numbers), mask=cells.is_null())
