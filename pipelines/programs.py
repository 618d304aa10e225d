"""The command line of a pipeline that is run as a module of its own."""

import sys
from collections.abc import Callable, Sequence

from .arguments import Given
from .cli import parse, status_of


def run_program(
    run: Callable[[Given], None], about: str, kinds: Sequence[type], arguments: Sequence[str] | None
) -> None:
    if status := status_of(lambda: run(parse(None, about, kinds, arguments))):
        sys.exit(status)
