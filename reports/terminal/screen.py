"""Lines and a progress bar: styled on a terminal, and plain when piped or under NO_COLOR."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import IO, TypeAlias

from ...core.progress import PROGRESS
from ...core.wording import printable

# Pieces of text, some with a style of rich's. No piece is ever read as markup.
Line: TypeAlias = Iterable[str | tuple[str, str]]


def _is_styled(stream: IO[str]) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR")


def _pieces(line: Line) -> list[tuple[str, str]]:
    return [(piece, "") if isinstance(piece, str) else piece for piece in line]


def plain(line: Line) -> str:
    return printable("".join(text for text, _ in _pieces(line))).rstrip()


def and_more(left_out: int) -> Iterator[Line]:
    """The line that ends a list, if it was cut short."""
    if left_out > 0:
        yield [(f"  and {left_out:,} more", "dim")]


def show_lines(lines: Iterable[Line]) -> None:
    if not _is_styled(sys.stdout):
        for line in lines:
            print(plain(line))
        return

    from rich.console import Console
    from rich.text import Text

    console = Console(highlight=False)
    for line in map(_pieces, lines):
        text = Text.assemble(*((printable(text), style) for text, style in line))
        indent = len(text.plain) - len(text.plain.lstrip())
        # A command is left for the terminal to wrap, so that it can be copied whole.
        if text.plain.lstrip().startswith("$ ") or len(text) <= console.width:
            console.print(text, soft_wrap=True)
            continue
        for part in text[indent:].wrap(console, max(console.width - indent, 20)):
            console.print(Text(" " * indent) + part, soft_wrap=True)


@contextmanager
def progress_bar() -> Iterator[None]:
    """Shows how far the workers in this process have read, for as long as the block lasts."""
    if not _is_styled(sys.stderr):
        yield
        return

    from rich import progress
    from rich.console import Console

    class Polling(progress.Progress):
        def get_renderables(self) -> Iterable:
            for task in self.task_ids:
                is_read = 0 < PROGRESS.total_bytes <= PROGRESS.bytes
                doing = "Finishing" if is_read else "Reading" if PROGRESS.bytes else "Starting"
                total = PROGRESS.total_bytes or None
                self.update(task, description=doing, total=total, completed=PROGRESS.bytes)
            return super().get_renderables()

    PROGRESS.expect(0)
    bar = Polling(
        "{task.description}",
        progress.BarColumn(),
        progress.DownloadColumn(),
        progress.TransferSpeedColumn(),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        refresh_per_second=5,
    )
    bar.add_task("", total=None)
    with bar:
        yield
