"""Warnings about the reading of the data, which no schema asks for."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from ..accumulators.facts import ReadLog
from ..accumulators.violations import MOST_EXAMPLES
from ..core.options.gate import Severity
from ..core.options.reading import EMPTY_ROW_ADVICE
from ..core.paths import ROOT
from ..core.wording import count, listing
from .findings import Finding
from .result import SetAside

_SHARD = re.compile(r"(.*)-(\d+)-of-(\d+)(?:-[0-9a-f]+)?([^/]*)")  # Some writers add a hash.


def set_aside(log: ReadLog) -> SetAside:
    return SetAside(log.bad_records, log.first_bad_records, log.bad_ranges)


def no_records(severity: Severity, data: str = "the data") -> Finding:
    return Finding.saying(
        path=ROOT,
        kind="NO_DATA_IN_SPAN",
        severity=severity,
        expected=f"records in {data}",
        seen=f"{data} has no records",
    )


def read_warnings(log: ReadLog, records: int) -> Iterator[Finding]:
    yield from _missing_shards(path for path, _ in log.files)
    if log.empty_rows:
        yield Finding.saying(
            path=ROOT,
            kind="EMPTY_ROWS",
            severity="warning",
            expected="a value in every row",
            seen=f"the data has {count(log.empty_rows, 'row')} of delimiters alone, "
            "not read as records",
            advice=EMPTY_ROW_ADVICE,
        )
    if damage := sorted(log.first_bad_records + log.bad_ranges):
        seen = "the data is damaged"
        if log.bad_ranges:
            lost = f"the rest of {count(len(log.bad_ranges), 'file')}"
            if log.bad_records:
                lost = f"{count(log.bad_records, 'record')} and {lost}"
            seen += f", so {lost} could not be read"
        yield Finding.saying(
            path=ROOT,
            kind="UNREADABLE_RECORDS",
            severity="warning",
            expected="readable data",
            seen=seen,
            advice=f"The first is at {damage[0]}.",
            # Nobody knows how many records the rest of a file held.
            records=None if log.bad_ranges else log.bad_records,
            out_of=records + log.unsampled + log.bad_records,
            locations=[found.location for found in damage[:MOST_EXAMPLES]],
        )


def _missing_shards(paths: Iterable[str]) -> Iterator[Finding]:
    sets: dict[tuple[str, str, str], set[int]] = defaultdict(set)
    for match in filter(None, map(_SHARD.fullmatch, paths)):
        sets[match[1], match[3], match[4]].add(int(match[2]))
    for (prefix, total, suffix), found in sorted(sets.items()):
        size, first = int(total), int(int(total) in found)  # Some writers count from 1.
        if len(found) < size:
            numbers = range(first, first + min(size, len(found) + 5))
            missing = [f"{number:0{len(total)}}" for number in numbers if number not in found]
            more = "…" if len(missing) < size - len(found) else ""
            shards = f"{count(size, 'shard')} of {prefix}-*-of-{total}{suffix}"
            yield Finding.saying(
                path=ROOT,
                kind="MISSING_SHARD",
                severity="warning",
                expected=shards,
                seen=f"the data has {len(found):,} of the {shards}, "
                f"without {listing(missing)}{more}",
            )
