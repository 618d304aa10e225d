"""The command line of a pipeline that is run as a module of its own."""

import logging
import sys
from collections.abc import Callable, Sequence

from .cli import parse, status_of
from .options.arguments import Arguments


def run_program(
    run: Callable[[Arguments], int | None],
    about: str,
    kinds: Sequence[type],
    arguments: Sequence[str] | None,
) -> None:
    # Such a module has imported Beam already, which makes it log to the terminal.
    logging.basicConfig(handlers=[logging.NullHandler()], force=True)
    if status := status_of(lambda: run(parse(None, about, kinds, arguments))):
        sys.exit(status)
