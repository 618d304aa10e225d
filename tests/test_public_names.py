"""Public names, signatures, fields of results and flags are promises: the list may only grow.

Run this file to write the list, and the stub that shows editors the names, anew.
"""

import argparse
import ast
import inspect
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from typing import get_args

import msgspec
import pytest
from google.protobuf.message import Message

import beamgauge
from beamgauge.core.options.fields import plain_types
from beamgauge.pipelines import cli as command_line
from beamgauge.profiling.sorting import Reason
from beamgauge.results.manifest import Manifest

PINNED = Path(__file__).with_name("public_names.txt")
STUB = Path(__file__).parents[1] / "__init__.pyi"
# Those that are promised to have names as attributes.
FOLDERS = (
    *("core", "coders", "coders.tensors", "accumulators", "schemas"),
    *("reports", "api", "transforms", "pipelines"),
)
BEAMS_OWN = "expand", "display_data"
# Their constructors are Python's or protobuf's, or are for the package alone.
WITHOUT_SIGNATURE = (
    BaseException,
    Message,
    beamgauge.FeaturePath,
    beamgauge.Profile,
    beamgauge.StringTensor,
)


def signature(function):
    bare = [
        parameter.replace(annotation=parameter.empty)
        for parameter in inspect.signature(function).parameters.values()
    ]
    text = str(inspect.Signature(bare)).replace(repr(beamgauge.ReadOptions()), "ReadOptions()")
    return re.sub(r"<(class '([\w.]+)'|[^<>]*)>", lambda found: found[2] or "...", text)


def is_ours(thing):
    return getattr(thing, "__module__", "").startswith("beamgauge")


def described(name, thing):
    if not inspect.isclass(thing):
        yield name + signature(thing)
        return
    yield name + ("" if issubclass(thing, WITHOUT_SIGNATURE) else signature(thing))
    members = {k: v for base in filter(is_ours, thing.__mro__) for k, v in vars(base).items()}
    for member in sorted(members):
        if member.startswith("_") or member in BEAMS_OWN:
            continue
        if isinstance(members[member], property):
            yield f"{name}.{member}"
        elif callable(value := getattr(thing, member)) and is_ours(value):
            yield from described(f"{name}.{member}", value)


def structs_in(type_):
    """A struct's fields are also the keys of its JSON."""
    if inspect.isclass(type_) and issubclass(type_, msgspec.Struct):
        inner = [field.type for field in msgspec.structs.fields(type_)]
        return {type_}.union(*map(structs_in, inner))
    return set().union(*map(structs_in, get_args(type_)))


def python_surface():
    for name in beamgauge.__all__:
        yield from described(name, getattr(beamgauge, name))
    given = {Reason, *structs_in(beamgauge.ValidationResult)} - {beamgauge.ValidationResult}
    for type_ in sorted(given, key=lambda type_: type_.__name__):
        yield from described(f"in results: {type_.__name__}", type_)
    yield from (f"in manifest.json: {name}" for name in Manifest.__struct_fields__)


def folder_surface():
    for folder in FOLDERS:
        module = import_module(f"beamgauge.{folder}")
        for name in module.__all__:
            assert getattr(module, name) is getattr(beamgauge, name)
            yield f"{module.__name__}.{name}"


def command_surface():
    keys = set()
    for command in command_line.COMMANDS:
        parser, _ = command_line._parser(command, None, command_line._command(command).OPTIONS)
        for action in parser._actions:
            if not isinstance(action, argparse._HelpAction):
                value = (
                    argparse.HelpFormatter("")._format_args(action, "") if action.nargs != 0 else ""
                )
                yield " ".join(["beamgauge", command, *action.option_strings, value]).rstrip()
        keys.update(*map(plain_types, command_line._command(command).OPTIONS))
    yield from (f"in a config file: {key}" for key in sorted(keys))


def stub():
    homes = {name: getattr(beamgauge, name).__module__ for name in beamgauge.__all__}
    imports = (f"from {homes[n].removeprefix('beamgauge')} import {n} as {n}\n" for n in homes)
    about = "# For editors and type checkers. tests/test_public_names.py writes it.\n"
    return "".join([about, *imports, "\n__version__: str\n"])


def test_the_public_surface_is_the_pinned_one():
    found = {*python_surface(), *folder_surface(), *command_surface()}
    assert found == set(PINNED.read_text().splitlines())


def test_editors_see_the_public_names():
    def statements(text):
        return {ast.dump(statement) for statement in ast.parse(text).body}

    assert statements(STUB.read_text()) == statements(stub())
    assert dir(beamgauge) == beamgauge.__all__


def test_a_name_of_tfdvs_that_is_left_out_says_what_to_use():
    with pytest.raises(AttributeError, match=r"TransformStatsGenerator.*use a Combiner"):
        _ = beamgauge.TransformStatsGenerator


if __name__ == "__main__":
    surface = *python_surface(), *folder_surface(), *command_surface()
    PINNED.write_text("".join(f"{line}\n" for line in surface))
    STUB.write_text(stub())
    sort_imports = "-m", "ruff", "check", "--quiet", "--fix", "--select", "I"
    subprocess.run([sys.executable, *sort_imports, STUB], check=True)
