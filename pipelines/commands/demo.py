"""Make sample data, learn what is normal in it, and catch the faults planted in one day.

example:
  beamgauge demo -o demo
"""

import shlex
from datetime import date, timedelta

from ...core import files
from ..options.arguments import Arguments
from ..options.paths import Output

OPTIONS = (Output,)

_TODAY = date(2024, 5, 17)
_HEALTHY_DAYS = 14


def run(given: Arguments) -> int:
    from ..cli import COULD_NOT_RUN

    folder = given.get(Output).required()
    return 0 if _show_daily_gate(folder) and _compare_splits(folder) else COULD_NOT_RUN


def _show_daily_gate(folder: str) -> bool:
    from ..samples import FAULTS, write_day

    days, history = files.join(folder, "data", "days"), files.join(folder, "history")
    for age in range(1, _HEALTHY_DAYS + 1):
        write_day(days, _TODAY - timedelta(days=age))
    new_day = write_day(files.join(folder, "data", "new"), _TODAY, faults=0.08)
    print(f"Wrote made-up bicycle rentals. {days} has two healthy weeks, and {new_day} has:")
    print(*(f"  - {fault}" for fault in FAULTS), sep="\n")
    return (
        _ran(0, "learn", days, "--history", history)
        and _ran(1, "validate", new_day, "--history", history)
        and _ran(0, "history", history)
    )


def _compare_splits(folder: str) -> bool:
    from ..samples import write_rentals

    train_data, today_data = (files.join(folder, "data", name) for name in ("train", "today"))
    train, today = (files.join(folder, name) for name in ("train", "today"))
    write_rentals(train_data, 0, 20_000)
    write_rentals(today_data, 20_000, 5_000, faults=0.01)
    print("\nTwo data sets with no history are compared by a schema. The manual uses these:")
    against = "--schema", files.join(train, "schema.suggested.pbtxt"), "--previous", train
    return _ran(0, "profile", train_data, "-o", train, "--quiet") and _ran(
        1, "validate", today_data, "-o", today, *against, "--quiet"
    )


def _ran(expected_status: int, *words: str) -> bool:
    from .. import cli

    print(f"\n$ beamgauge {shlex.join(words)}")
    return cli.run(words) == expected_status
