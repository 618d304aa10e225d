"""Finding the flaws of a config file, without any data."""

from collections.abc import Callable, Collection
from functools import partial
from typing import Any

from ...checks.checklist import Checklist
from ...core.errors import BeamgaugeError
from ...core.options import StatsOptions, ValidationOptions
from ...schemas.files import load_schema
from .arguments import Arguments
from .config import read_config
from .paths import SchemaFile


def config_flaws(path: str, groups: Collection[type], schema_file: str | None) -> list[str]:
    """All of them, and not only the first. The schema is the config's own, unless one is given."""
    flaws: list[str] = []

    def attempt(work: Callable[[], Any]) -> Any:
        try:
            return work()
        except BeamgaugeError as error:
            flaw = str(error)
            flaws.append(flaw if flaw.startswith(path) else f"{path}: {flaw}")

    given = Arguments(attempt(partial(read_config, path, groups)) or {}, [])
    options = {group: attempt(partial(given.get, group)) for group in groups}
    if flaws:
        return list(dict.fromkeys(flaws))
    schema_file = schema_file or options[SchemaFile].schema
    schema = attempt(partial(load_schema, schema_file)) if schema_file else None
    statistics, validation = options[StatsOptions], options[ValidationOptions]

    def require_sound(**parts: Any) -> None:
        checklist = Checklist(
            schema, statistics.environment, vocab_paths=statistics.vocab_paths, **parts
        )
        if schema is not None:
            checklist.require_known_features()

    for check in statistics.checks or ():
        attempt(partial(require_sound, checks=[check]))
    if not flaws:  # Names and rules concern the checks together.
        attempt(
            partial(
                require_sound,
                checks=statistics.checks,
                rules=validation.rules or (),
                at=validation.at,
            )
        )
    return list(dict.fromkeys(flaws))
