"""Config files: reading one, and describing them all to an editor."""

import dataclasses
import json
from collections.abc import Iterable
from typing import Any, get_args

import msgspec

from ...core import files
from ...core.errors import OptionError, did_you_mean
from ...core.options.checks import KINDS, Located, as_written
from ...core.options.fields import plain_types


def read_config(path: str, groups: Iterable[type]) -> dict[str, Any]:
    """The options in a YAML file. They may be of any command, so that one file serves all."""
    import yaml

    content = files.read(path)
    try:
        document, root = yaml.safe_load(content), yaml.compose(content, yaml.SafeLoader)
    except (yaml.YAMLError, ValueError) as error:  # A date such as 2024-02-30 is a ValueError.
        raise OptionError(f"{path}: {' '.join(str(error).split())}") from None
    if not isinstance(document, dict | None):
        raise OptionError(f"{path}: a config file is a mapping of options to values")
    config = {
        str(key).replace("-", "_"): as_written(value) for key, value in (document or {}).items()
    }
    known = {name for group in groups for name in plain_types(group)}
    nodes = _entries(root, path) if document else {}
    for key in sorted(config.keys() - known):
        place = _place(path, nodes[key][0]) if key in nodes else path
        raise OptionError(f"{place}: there is no option {key!r}{did_you_mean(key, known)}")
    if "checks" in nodes and isinstance(config["checks"], list):
        written = zip(config["checks"], nodes["checks"][1].value, strict=True)
        config["checks"] = [_located(check, node, path) for check, node in written]
    return config


def _entries(mapping: Any, path: str) -> dict[str, tuple[Any, Any]]:
    """The nodes of each key and its value. YAML lets the last of two keys win with no word."""
    entries = {}
    for key, value in mapping.value:
        name = str(key.value).replace("-", "_")
        if name in entries:
            raise OptionError(f"{_place(path, key)}: {name!r} is given twice")
        entries[name] = key, value
    return entries


def _located(check: Any, node: Any, path: str) -> Located:
    if not isinstance(check, dict):
        raise OptionError(f"{_place(path, node)}: a check is a mapping such as {{row: a < b}}")
    _entries(node, path)
    located = Located(check)
    located.place = _place(path, node)
    return located


def _place(path: str, node: Any) -> str:
    return f"{path}, line {node.start_mark.line + 1}"


def json_schema(groups: Iterable[type]) -> str:
    """Of a config file with the options of these groups."""
    options: dict[str, tuple[Any, str]] = {}
    for group in groups:
        for field in dataclasses.fields(group):
            if field.metadata:
                options.setdefault(
                    field.name, (plain_types(group)[field.name], field.metadata["help"])
                )
    types = [*(type_ for type_, _ in options.values()), *KINDS.values()]
    schemas, definitions = msgspec.json.schema_components(types, ref_template="#/$defs/{name}")
    properties = {}
    for (name, (type_, about)), schema in zip(options.items(), schemas, strict=False):
        if name == "checks":
            schema = {"type": "array", "items": {"anyOf": list(schemas[len(options) :])}}
        elif _takes_text(type_):
            schema = {"anyOf": [schema, {"type": "string"}]}
        properties[name] = {"description": about, **schema}
    properties = dict(sorted(properties.items()))
    document = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "A config file of beamgauge",
        "type": "object",
        "properties": properties,
        # Keys may also be spelt as flags are.
        "patternProperties": {"^[a-z]+(-[a-z]+)+$": {}},
        "additionalProperties": False,
        "$defs": definitions,
    }
    return json.dumps(document, indent=1) + "\n"


def _takes_text(type_: Any) -> bool:
    """One string will do for a list of them."""
    return any(member in (list[str], dict[str, str]) for member in (type_, *get_args(type_)))
