"""Look for leaks, duplicates, overlap and skew before training.

examples:
  beamgauge audit data/train -o out/audit --label churned
  beamgauge audit data/train -o out/audit --label churned --id customer --test data/test
  beamgauge audit data/train -o out/audit --id request --serving logs/today
"""

from dataclasses import dataclass, replace

from ...core.options import AuditOptions, Display, Privacy, ReadOptions, Rule
from ...core.options.fields import option
from ..options.arguments import Arguments
from ..options.paths import Inputs, Output, SchemaFile
from ..runners import RunOptions


@dataclass(frozen=True, kw_only=True)
class Compared:
    test: list[str] | None = option(None, "test data, to search for training records", "PATH")
    serving_data: list[str] | None = option(
        None, "serving logs, to compare with training by id", "PATH", flags="--serving"
    )
    strict: bool = option(False, "also fail on warnings, and on checks that did not run")
    rules: list[Rule] | None = option(None, "severities and tolerances", flags=None)


OPTIONS = (
    *(Inputs, Output, AuditOptions, Compared, SchemaFile),
    *(Display, Privacy, RunOptions, ReadOptions),
)


def run(given: Arguments) -> int:
    from ..auditing import run_audit

    compared = given.get(Compared)
    # Another command's options, such as a sample rate, would spoil the exact counts.
    own = given.only(OPTIONS)
    # The config's checks are left to `validate`, and so are the rules that name them.
    rules = [rule for rule in compared.rules or () if rule.check is None]
    own = replace(own, values=own.values | {"rules": rules})
    return run_audit(own, compared.test, compared.serving_data)
