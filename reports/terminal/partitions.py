"""A history's partitions, a line each."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from ...core.wording import count
from ..partitions import ListedPartition, tally_of
from .screen import Line

_STYLES = {"good": "green", "failed": "bold red", "accepted": "yellow", "rejected": "magenta"}


def span_line(partitions: Sequence[ListedPartition], period: str) -> Line:
    stored = [each for each in partitions if each.status != "missing"]
    span = f", {stored[0].at} to {stored[-1].at}" if stored else ""
    return [(count(len(stored), period), "bold"), span]


def tally_line(partitions: Sequence[ListedPartition]) -> Line:
    return [", ".join(f"{number:,} {status}" for status, number in tally_of(partitions).items())]


def partition_lines(partitions: Sequence[ListedPartition], period: str) -> Iterator[Line]:
    """A line for each partition. Missing ones that follow each other share a line."""
    width = max((len(f"{each.records or 0:,}") for each in partitions), default=0)
    for is_missing, group in groupby(partitions, lambda each: each.status == "missing"):
        if is_missing:
            gap = list(group)
            extent = f": {count(len(gap), period)}, to {gap[-1].at}" if gap[1:] else ""
            yield [(f"  {gap[0].at}  missing{extent}", "dim")]
            continue
        for each in group:
            status = f"{each.status:8}", _STYLES[each.status]
            reason = each.reason, "" if each.status == "failed" else "dim"
            yield [f"  {each.at}  ", status, f"  {each.records:{width},}  ", reason]


def backtest_lines(partitions: Sequence[ListedPartition], period: str) -> Iterator[Line]:
    failed = [each for each in partitions if not each.passed]
    early = sum(not each.had_limits for each in partitions)
    if failed:
        verdict = f"{len(failed):,} would have failed"
    else:
        verdict = "none would have failed" if early < len(partitions) else "none could be judged"
    yield [("Backtest", "bold"), f", each {period} against those before it: {verdict}."]
    for each in failed:
        yield [(f"  {each.at}  ", "bold"), each.reason]
    if early:
        yield [(f"  {count(early, period)} came too early to have limits.", "dim")]
