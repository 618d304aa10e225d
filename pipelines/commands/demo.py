"""Make sample data with planted faults, profile it, and validate it.

example:
  beamgauge demo -o demo
"""

import shlex

from ...core import files
from ..arguments import Arguments
from ..paths import Output

OPTIONS = (Output,)


def run(given: Arguments) -> int:
    from .. import cli
    from ..samples import FAULTS, write_rentals

    folder = given.get(Output).required()
    train_data, today_data = (files.join(folder, "data", name) for name in ("train", "today"))
    train, today = (files.join(folder, name) for name in ("train", "today"))
    write_rentals(train_data, 0, 20_000, faulty=False)
    write_rentals(today_data, 20_000, 5_000, faulty=True)
    print(f"Wrote made-up bicycle rentals to {train_data} and {today_data}. Today's have:")
    print(*(f"  - {fault}" for fault in FAULTS), sep="\n")

    schema = files.join(train, "schema.suggested.pbtxt")
    for expected, command in (
        (0, ["profile", train_data, "-o", train]),
        (1, ["validate", today_data, "-o", today, "--schema", schema, "--previous", train]),
    ):
        print(f"\n$ beamgauge {shlex.join(command)}")
        if cli.run(command) != expected:
            return cli.COULD_NOT_RUN
    return 0
