"""A look at the start of the data, so that a mistake is refused before a job reads it all."""

from collections.abc import Callable, Sequence, Sized
from dataclasses import replace
from itertools import islice

from ..coders.formats import choose_format
from ..coders.formats.format import Piece, merge_inspections
from ..coders.formats.lakes import find_inputs
from ..core.options import ReadOptions
from ..core.paths import FeaturePath
from ..core.schema_index import SchemaIndex
from .profiler import Profiler

_FORMATS_WITH_HEADERS = "csv", "parquet"


def require_checked_features(
    profiler: Profiler, patterns: Sequence[str], reading: ReadOptions
) -> None:
    """Refuse a check of a feature that neither the schema nor the start of any file has."""
    if (checklist := profiler.checklist) is None:
        return
    known = features_at_start(patterns, reading, profiler, checklist.unknown_features)
    if known is not None:
        checklist.require_checked_features(known)


def features_at_start(
    patterns: Sequence[str],
    reading: ReadOptions,
    profiler: Profiler,
    lacking: Callable[[set[FeaturePath]], Sized],
) -> set[FeaturePath] | None:
    """The features of the schema and of each file's first block, read until none is lacking.

    Most often the first file has them all. With neither a schema nor headers the answer is None,
    since only a whole pass can show that a feature is absent.
    """
    selection = profiler.selection
    known = set(SchemaIndex(selection.schema).features)
    if not lacking(known):
        return known
    found = find_inputs(patterns)
    format_ = choose_format(found, replace(reading, on_bad_record="skip"), selection)
    if profiler.options.schema is None and format_.name not in _FORMATS_WITH_HEADERS:
        return None
    for file in found:
        pieces = [Piece(file)]
        typed = format_.with_types(merge_inspections(islice(format_.inspect(pieces), 1)))
        for block in islice(typed.read(pieces), 1):
            known.update(block.by_path, block.passed_over)
            # Parquet's types are final, so SQL that does not fit them can be refused too.
            if format_.name == "parquet" and profiler.options.checks:
                profiler.check(block)
        if not lacking(known):
            break
    return known
