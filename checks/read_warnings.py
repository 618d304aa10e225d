"""Warnings about the reading of the data, which no schema asks for."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from ..accumulators.facts import ReadLog
from ..accumulators.violations import MOST_EXAMPLES
from ..core.options.gate import Severity
from ..core.paths import ROOT
from ..core.wording import count, listing
from .findings import Finding, SetAside

_SHARD = re.compile(r"(.*)-(\d+)-of-(\d+)(?:-[0-9a-f]+)?([^/]*)")  # Some writers add a hash.


def set_aside(intake: ReadLog) -> SetAside:
    return SetAside(intake.bad_records, intake.first_bad_records, intake.bad_ranges)


def no_records(severity: Severity) -> Finding:
    return Finding(
        path=ROOT, kind="NO_DATA_IN_SPAN", severity=severity, expected="records", seen="none"
    )


def read_warnings(intake: ReadLog, records: int) -> Iterator[Finding]:
    yield from _missing_shards(path for path, _ in intake.files)
    if damage := sorted(intake.first_bad_records + intake.bad_ranges):
        parts = [count(intake.bad_records, "record")] * bool(intake.bad_records)
        parts += [f"the rest of {count(len(intake.bad_ranges), 'file')}"] * bool(intake.bad_ranges)
        yield Finding(
            path=ROOT,
            kind="UNREADABLE_RECORDS",
            severity="warning",
            expected="readable data",
            seen="damage" + f", and set aside {' and '.join(parts)}" * bool(intake.bad_ranges),
            advice=f"The first is at {damage[0]}.",
            # Nobody knows how many records the rest of a file held.
            records=None if intake.bad_ranges else intake.bad_records,
            out_of=records + intake.unsampled + intake.bad_records,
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
            yield Finding(
                path=ROOT,
                kind="MISSING_SHARD",
                severity="warning",
                expected=f"{count(size, 'shard')} of {prefix}-*-of-{total}{suffix}",
                seen=f"{len(found):,}, without {listing(missing)}"
                + "…" * (len(missing) < size - len(found)),
            )
