"""The targets that read whole files of CSV and JSON Lines."""

import io
import warnings
from contextlib import nullcontext, suppress

from text_kernels import CSV_SEEDS, JSON_SEEDS

import beamgauge as bg
from beamgauge.coders.formats.format import Piece, merge_inspections
from beamgauge.coders.formats.tables import chunks
from beamgauge.coders.formats.tables.csv import Csv
from beamgauge.coders.formats.tables.json import JsonLines
from beamgauge.core import files
from beamgauge.core.options import Selection
from beamgauge.profiling.profiler import Profiler

DIALECTS = {}, {"escape": "\\"}, {"quote": "none", "escape": "\\"}, {"missing_values": ["-1"]}


def read_whole(format_, data, **options):
    """From bytes to a state and to batches, in chunks so small that rows are cut."""
    chunks.CHUNK_BYTES = 97
    files.reading = lambda _: nullcontext(io.BytesIO(data))
    reader = format_(bg.ReadOptions(on_bad_record="skip", **options), Selection(max_features=40))
    pieces = [Piece(files.File("file", len(data)))]
    with suppress(bg.DataError), warnings.catch_warnings(action="ignore"):
        blocks = list(reader.with_types(merge_inspections(reader.inspect(pieces))).read(pieces))
        Profiler(bg.StatsOptions()).run(blocks)
        for block in blocks:
            for batch in block.raw, block.as_read.batch:
                batch.validate(full=True)
                assert len(batch) == block.rows


def csv_files(data):
    read_whole(Csv, data[1:], **DIALECTS[sum(data[:1]) % len(DIALECTS)])


def json_files(data):
    read_whole(JsonLines, data)


TARGETS = {
    "csv_files": (csv_files, lambda: CSV_SEEDS),
    "json_files": (json_files, lambda: JSON_SEEDS),
}
