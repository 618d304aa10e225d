"""Showing what came of `learn` and `history`."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from ...checks.result import ValidationResult
from ...core import files
from ...core.options import Display
from ...core.serializing import to_json
from ...core.wording import count
from ...history.learning import Backtest
from ...history.review import Review
from ...reports.terminal.findings import command_line, result_lines
from ...reports.terminal.partitions import backtest_lines, partition_lines, span_line, tally_line
from ...reports.terminal.screen import Line, show_lines

_CONSEQUENCES = {
    "good": "is good, so later partitions are judged by it already.",
    "accepted": "is accepted: later partitions are judged by it too.",
    "rejected": "is rejected: nothing is learnt from it.",
}


def show_backtest(backtest: Backtest, history: str, flags: list[str], display: Display) -> None:
    """`flags` are those that `validate` will need for the next partition."""
    if display.junit:
        from ...reports.junit import junit_xml

        suites = [
            (each.at, ValidationResult(records=each.records or 0, findings=each.findings))
            for each in backtest.partitions
        ]
        files.write(display.junit, junit_xml(suites, strict=False))
    _show(backtest, _backtest_lines(backtest, history, flags), display)


def _backtest_lines(backtest: Backtest, history: str, flags: list[str]) -> Iterator[Line]:
    records = sum(each.records or 0 for each in backtest.partitions)
    span = span_line(backtest.partitions, backtest.period)
    yield ["Learnt ", *span, f", with {count(records, 'record')}."]
    if left_out := backtest.unplaced.records:
        yield [(f"Left out {count(left_out, 'record')} with no time.", "yellow")]
    yield from result_lines(backtest.unplaced)
    yield []
    yield from backtest_lines(backtest.partitions, backtest.period)
    yield []
    if failed := [
        each for each in backtest.partitions if each.status == "good" and not each.passed
    ]:
        yield ["They are stored as good. To learn nothing from one that was not:"]
        yield command_line("history", history, "--reject", failed[-1].at)
    yield [f"Next, judge each new {backtest.period}:"]
    yield command_line("validate", "DATA", "--history", history, *flags)


def show_decision(at: str, status: str) -> None:
    show_lines([[(at, "bold"), f" {_CONSEQUENCES[status]}"]])


def show_review(review: Review, page: str, display: Display) -> None:
    partitions, period, zone = review.listed, review.period, review.store.timeline.zone
    lines: list[Line] = [
        [*span_line(partitions, period), f", on the clocks of {zone}"],
        [],
        *partition_lines(partitions, period),
        [],
        tally_line(partitions),
        ["Wrote ", (page, "bold")],
    ]
    document = {
        "period": period,
        "zone": zone,
        "partitions": [each for each in partitions if each.status != "missing"],
        "missing": [each.at for each in partitions if each.status == "missing"],
        "page": page,
    }
    _show(document, lines, display)


def _show(document: object, lines: Iterable[Line], display: Display) -> None:
    with suppress(BrokenPipeError):  # The reader has seen enough.
        if display.json:
            print(to_json(document, indent=1).decode(), end="")
        elif not display.quiet:
            show_lines(lines)
