"""Refusing a check that cannot work, before the data is read."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from ..coders.formats import choose_format
from ..coders.formats.format import Piece, merge_inspections
from ..coders.formats.lakes import find_inputs
from ..core.options import ReadOptions
from ..core.schema_index import SchemaIndex
from .profiler import Profiler

_FORMATS_WITH_HEADERS = "csv", "parquet"


def require_checked_features(
    profiler: Profiler, patterns: Sequence[str], reading: ReadOptions
) -> None:
    """Refuse a check of a feature that neither the schema nor the start of any file has.

    Most often the first file has them all. With neither a schema nor headers, only a whole pass
    can show that a feature is absent.
    """
    checklist, selection = profiler.checklist, profiler.selection
    known = set(SchemaIndex(selection.schema).features)
    if checklist is None or not checklist.unknown_features(known):
        return
    found = find_inputs(patterns)
    format_ = choose_format(found, replace(reading, on_bad_record="skip"), selection)
    if checklist.schema is None and format_.name not in _FORMATS_WITH_HEADERS:
        return
    for file in found:
        pieces = [Piece(file)]
        settled = format_.with_types(merge_inspections(islice(format_.inspect(pieces), 1)))
        for block in islice(settled.read(pieces), 1):
            known.update(block.by_path, block.passed_over)
        if not checklist.unknown_features(known):
            return
    checklist.require_checked_features(known)
