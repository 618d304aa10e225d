"""Profile and validate training data.

examples:
  beamgauge demo -o demo
  beamgauge learn data/ --history history
  beamgauge validate data/date=2024-05-17 --history history
  beamgauge profile data/train -o out/train
  beamgauge validate data/test -o out/test --schema out/train/schema.suggested.pbtxt

exit status: 0 passed, perhaps with warnings; 1 failed; 2 could not run
"""

import argparse
import gc
import json
import os
import signal
import sys
import traceback
import warnings
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from importlib import import_module
from types import ModuleType
from typing import NoReturn

from .. import __version__
from ..core.errors import BeamgaugeError, OptionError, did_you_mean
from ..core.options import Display
from .options.arguments import Arguments, add_flags
from .options.config import read_config
from .options.paths import keep_junit_apart
from .runners import RunOptions
from .runners.imports import SlowImports
from .runners.launch import configure_filesystems

COMMANDS = (
    "profile",
    "validate",
    "learn",
    "history",
    "audit",
    "head",
    "schema",
    "merge",
    "report",
    "dataspec",
    "demo",
)
COULD_NOT_RUN = 2

_HEADINGS = {
    "HistoryOptions": "history",
    "ValidationOptions": "validation",
    "Display": "output",
    "Privacy": "output",
    "RunOptions": "running",
    "ReadOptions": "reading",
    "StatsOptions": "statistics",
}


class _Parser(argparse.ArgumentParser):
    def __init__(self, prog: str | None, about: str | None) -> None:
        style = argparse.RawDescriptionHelpFormatter
        super().__init__(prog, description=about, formatter_class=style, allow_abbrev=False)

    def error(self, message: str) -> NoReturn:
        raise OptionError(f"{message}; see {self.prog} --help")


def _command(name: str) -> ModuleType:
    return import_module(f".commands.{name}", __package__)


def option_groups() -> list[type]:
    """Those of all the commands, since one config file serves them all."""
    return list(dict.fromkeys(group for name in COMMANDS for group in _command(name).OPTIONS))


def _overview(arguments: Sequence[str]) -> NoReturn:
    """What is not a command is a call for help, for the version, or a mistake."""
    if arguments and not arguments[0].startswith("-"):
        hint = did_you_mean(arguments[0], COMMANDS) or f"; there are {', '.join(COMMANDS)}"
        raise OptionError(f"there is no command {arguments[0]!r}{hint}")
    summaries = (f"  {name:10}{_command(name).__doc__}".splitlines()[0] for name in COMMANDS)
    about = str(__doc__).replace("examples:", "\n".join(["commands:", *summaries, "", "examples:"]))
    parser = _Parser("beamgauge", about)
    parser.usage = "beamgauge COMMAND [options]"
    parser.add_argument("--version", action="version", version=f"beamgauge {__version__}")
    parser.parse_args(arguments)
    parser.exit(COULD_NOT_RUN, parser.format_help())


def _parser(
    prog: str | None, about: str | None, kinds: Sequence[type]
) -> tuple[_Parser, list[str]]:
    """The parser of these kinds of options, and its flags."""
    parser, flags = _Parser(prog, about), ["--config"]
    groups = {title: parser.add_argument_group(title) for title in _HEADINGS.values()}
    for options in kinds:
        flags += add_flags(groups.get(_HEADINGS.get(options.__name__, ""), parser), options)
    parser.add_argument("--config", metavar="FILE", help="options in YAML; flags win")
    positionals = " ".join(flag.upper() for flag in flags if not flag.startswith("-"))
    parser.usage = " ".join(filter(None, [parser.prog, positionals, "[options]"]))
    return parser, flags


def parse(
    prog: str | None, about: str | None, kinds: Sequence[type], arguments: Sequence[str] | None
) -> Arguments:
    (parser, flags), runs_a_job = _parser(prog, about, kinds), RunOptions in kinds
    parsed, unknown = parser.parse_known_args(arguments)
    _refuse_mistakes(unknown, flags, for_beam=runs_a_job)
    config = {}
    if parsed.config:
        config = read_config(parsed.config, [*option_groups(), *kinds])
    given = Arguments(config | vars(parsed), unknown)
    if runs_a_job:
        if not given.get(RunOptions).is_local:  # Dask, for one, compares its modules with workers'.
            SlowImports.allow()
        configure_filesystems(given.get(RunOptions), unknown)
    if Display in kinds:
        keep_junit_apart(given)
    return given


def _refuse_mistakes(unknown: list[str], ours: list[str], *, for_beam: bool) -> None:
    """What may be Beam's is left to Beam. Its flags have underscores, and ours hyphens."""
    for word in unknown:
        flag = word.partition("=")[0]
        is_near = "_" not in flag and get_close_matches(flag, ours, cutoff=0.85)
        is_ours = flag.startswith("--") and (
            "-" in flag[2:] or flag.replace("_", "-") in ours or is_near
        )
        if is_ours or not for_beam:
            hint = did_you_mean(flag, ours) if flag.startswith("-") else ""
            raise OptionError(f"there is no option {flag}{hint}")


def run(arguments: Sequence[str]) -> int:
    """Run a command line, and give its exit status."""
    return status_of(lambda: _dispatch(arguments))


def _dispatch(arguments: Sequence[str]) -> int:
    if not arguments or arguments[0] not in COMMANDS:
        _overview(arguments)
    name, *rest = arguments
    command, wants_json = _command(name), "--json" in rest
    try:
        given = parse(f"beamgauge {name}", command.__doc__, command.OPTIONS, rest)
        wants_json = Display in command.OPTIONS and given.get(Display).json
        return command.run(given)
    except (Exception, KeyboardInterrupt) as error:
        if wants_json:  # A program that reads the output always gets a document.
            print(json.dumps({"passed": False, "error": _message(error), "results": []}, indent=1))
        raise


def status_of(work: Callable[[], int | None]) -> int:
    """Do the work, show any error, and give the exit status."""
    try:
        return work() or 0
    except (BeamgaugeError, KeyboardInterrupt) as error:
        from ..core.wording import printable

        for line in _message(error).split("\n"):
            print(f"beamgauge: {printable(line)}", file=sys.stderr)
    except BrokenPipeError:  # The reader has seen enough.
        pass
    except Exception:
        traceback.print_exc()
    return COULD_NOT_RUN


def _message(error: BaseException) -> str:
    if isinstance(error, KeyboardInterrupt):
        return "stopped"
    return str(error) if isinstance(error, BeamgaugeError) else repr(error)


def main() -> NoReturn:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its idle threads spin, and we use none.
    SlowImports.refuse()
    gc.set_threshold(200_000, 20)  # A job makes many small objects, and hardly any cycles.
    warnings.formatwarning = lambda message, *_, **__: f"beamgauge: warning: {message}\n"
    sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)  # type: ignore[union-attr]
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # It stops a run as Ctrl-C does.
    os._exit(run(sys.argv[1:]))  # Neither wait for a stopped job's workers, nor take Beam apart.
