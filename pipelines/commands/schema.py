"""Check a schema or a config file by itself, or change a schema to accept some data.

check exits 1 if the schema, or a config in YAML, has flaws. update shows the least change as a
diff, and exits 1 if the data would still fail. It switches a feature off only if --only names it.
for-config writes the JSON Schema of config files, with which editors complete them.

examples:
  beamgauge schema check schema.pbtxt
  beamgauge schema check checks.yaml
  beamgauge schema for-config config.schema.json
  beamgauge schema update schema.pbtxt --from out/today
  beamgauge schema update schema.pbtxt --from out/today --only country --write
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from ...core.errors import OptionError, did_you_mean
from ...core.options.fields import option
from ..options.arguments import Arguments

if TYPE_CHECKING:
    from ...schemas.files import StoredSchema


@dataclass(frozen=True, kw_only=True)
class Request:
    action: Literal["check", "update", "for-config"] = option(None, "what to do", flags="action")
    schema: str = option(
        None, "a schema, as text, binary or JSON; or a config", "FILE", flags="schema"
    )
    stored: list[str] | None = option(None, "results of the data to accept", "DIR", flags="--from")
    only: list[str] | None = option(None, "change only these features", "FEATURE")
    write: bool = option(False, "write the change to FILE")
    environment: str | None = option(None, "the schema's environment that the data is from", "NAME")
    vocab_paths: dict[str, str] | None = option(
        None, "the file of a vocabulary that the schema names", "NAME=FILE"
    )


OPTIONS = (Request,)


def run(given: Arguments) -> int:
    from ...schemas.files import StoredSchema

    request = given.get(Request)
    if request.action != "update" and (request.stored or request.only or request.write):
        raise OptionError(f"--from, --only and --write go with update, not with {request.action}")
    if request.action == "for-config":
        return _write_json_schema(request.schema)
    if request.action == "check" and request.schema.lower().endswith((".yaml", ".yml")):
        return _check_config(request.schema)
    file = StoredSchema(request.schema)
    for ambiguity in file.ambiguities:
        _say(f"warning: {ambiguity}")
    if request.action == "update":
        return _update(file, request)
    status = _check(file, request)
    if config := given.values.get("config"):
        status = max(status, _check_config(config, request.schema))
    return status


def _check_config(path: str, schema_file: str | None = None) -> int:
    from ...core.wording import count
    from ..cli import option_groups
    from ..options.linting import config_flaws

    flaws = config_flaws(path, option_groups(), schema_file)
    for flaw in flaws:
        _say(f"flaw: {flaw}")
    _say(f"{path}: {count(len(flaws), 'flaw') if flaws else 'no flaws'}")
    return int(bool(flaws))


def _write_json_schema(path: str) -> int:
    from ...core import files
    from ..cli import option_groups
    from ..options.config import json_schema

    if files.exists(path) and b'"$schema"' not in files.read(path):
        raise OptionError(f"{path} is not a JSON Schema, and for-config would replace it")
    files.write(path, json_schema(option_groups()).encode())
    _say(f"Wrote {path}. Name it in a config's first line: # yaml-language-server: $schema={path}")
    return 0


def _check(file: "StoredSchema", request: Request) -> int:
    from ...checks.checklist import Checklist
    from ...checks.constraints.constraint import Unchecked
    from ...checks.constraints.features import Untyped
    from ...core.wording import count

    checklist = Checklist(file.schema, request.environment, vocab_paths=request.vocab_paths)
    flaws = checklist.flaws
    for flaw in flaws:
        _say(f"flaw: {flaw}")
    for constraint in checklist.constraints:
        about = f"{constraint.path}: " if constraint.path else ""
        if isinstance(constraint, Untyped):
            _say(f"warning: {about}it has no type, so data that has the feature will fail")
        elif isinstance(constraint, Unchecked):
            _say(f"will not run: {about}{constraint.what}: {constraint.reason}")
    features = count(len(checklist.context.index.features), "feature")
    _say(f"{file.path}: {features}, {count(len(flaws), 'flaw') if flaws else 'no flaws'}")
    return int(bool(flaws))


def _update(file: "StoredSchema", request: Request) -> int:
    from difflib import unified_diff

    from ...checks.updating import Repair, Updater
    from ...core.options import StatsOptions
    from ...core.paths import lineage
    from ...core.schema_index import SchemaIndex
    from ...core.wording import count
    from ...results.folder import merged_state
    from ...summaries.summarizing import summarize

    if not request.stored:
        raise OptionError("no data to accept is given: use --from DIR")
    data = summarize(merged_state(request.stored), StatsOptions(schema=file.schema))
    only = set(request.only or ())
    known = {".".join(path) for path in (*SchemaIndex(file.schema).features, *data.features)}
    known |= {part.name for part in (*file.schema.sparse_feature, *file.schema.weighted_feature)}
    for name in only - known:
        raise OptionError(f"there is no feature {name!r}{did_you_mean(name, known)}")

    def is_named(repair: Repair) -> bool:
        return any(".".join(path) in only for path in lineage(repair.path))

    updater = Updater(environment=request.environment, vocab_paths=request.vocab_paths)
    update = updater.update(
        file.schema, data, is_named if only else lambda repair: not repair.switches_off
    )
    for repair in update.made:
        _say(f"{repair}: {' and '.join(map(str, repair.edits))}")
    before, after = file.text.split("\n"), file.text_of(update.schema).split("\n")
    for line in unified_diff(before, after, file.path, file.path, lineterm=""):
        _say(line)
    left = [repair for repair in update.left if not only or is_named(repair)]
    for repair in left:
        hint = f"; --only {'.'.join(repair.path)} switches it off" if repair.switches_off else ""
        _say(f"still fails: {repair}{hint}")
    if update.not_run:
        _say(f"Left as they are: {count(len(update.not_run), 'check')} that could not run.")
    if not update.made:
        _say(f"Nothing to change in {file.path}.")
    elif request.write:
        file.write(update.schema)
        _say(f"Wrote {file.path}.")
    else:
        _say("Nothing was written: add --write to accept the change.")
    return int(bool(left))


def _say(line: str) -> None:
    from ...core.wording import printable

    print(printable(line.expandtabs()))
