"""An audit's figures."""

from collections.abc import Iterator

from ...checks.audit import Audit, Label
from ...core.wording import count, cut, listing, percent
from ..audit import counts_of
from .screen import Line, and_more

_MOST_SCORES = 8
_BAR_WIDTH = 20


def audit_lines(audit: Audit, records: int) -> Iterator[Line]:
    if audit.label:
        yield from _label_lines(audit.label)
    for title, counts in counts_of(audit, records).items():
        yield from ([], [(title.lower(), "bold")])
        for each in counts:
            yield [f"  {each.what:36}", (f"{each.records:>13,}", "bold")]


def _label_lines(label: Label) -> Iterator[Line]:
    yield []
    yield [("label", "bold"), f"  {label.name}"]
    if label.classes:
        total = sum(records for _, records in label.classes)
        is_whole = len(label.classes) == label.class_count
        sizes = (
            f"{value} {percent(records / total) if is_whole else format(records, ',')}"
            for value, records in label.classes
        )
        yield [f"  {label.class_count:,} in all: " if not is_whole else "  ", listing(sizes, 6)]
    if label.quartiles:
        least, _, median, _, most = label.quartiles
        yield [f"  from {least} to {most}, with a median of {median}"]
    if not label.scores:
        return
    basis = ("a sample of " if label.is_sampled else "") + count(label.scored_records, "record")
    yield [(f"  How much of it each feature explains alone, held out, on {basis}:", "dim")]
    shown = [(cut(name, 40), score) for name, score in label.scores[:_MOST_SCORES]]
    width = max(len(name) for name, _ in shown)
    for number, (name, score) in enumerate(shown):
        bar = "█" * round(score * _BAR_WIDTH)
        yield [f"  {name:{width}} {score:5.0%} ", (bar, "red" if number < len(label.leaks) else "")]
    yield from and_more(len(label.scores) - _MOST_SCORES)
