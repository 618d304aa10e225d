"""The options that name a command's files, and keeping its input and output apart."""

from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from ...core import files
from ...core.errors import OptionError
from ...core.options import Display
from ...core.options.fields import option
from .arguments import Arguments


@dataclass(frozen=True, kw_only=True)
class Inputs:
    inputs: list[str] | None = option(None, "files, folders or globs", "INPUT", flags="inputs")

    def required(self) -> list[str]:
        if not self.inputs:
            raise OptionError("no INPUT is given; it goes before any flag that takes a list")
        return self.inputs


@dataclass(frozen=True, kw_only=True)
class Output:
    output: str | None = option(None, "the folder for the results", "DIR", flags="-o --output")

    def required(self) -> str:
        if not self.output:
            raise OptionError("no folder for the results is given: use -o DIR")
        return self.output


@dataclass(frozen=True, kw_only=True)
class SchemaFile:
    schema: str | None = option(None, "a schema, as text, binary or JSON", "FILE")


def keep_apart(inputs: Sequence[str], output: str, *names: str, flag: str = "-o") -> None:
    """Refuse an output, or these files in it, that would replace an input or be read as data."""
    for spelling in files.identity, files.real_path:
        written = [files.join(spelling(output), name) for name in names] or [spelling(output)]
        for pattern in inputs:
            glob = files.join(spelling(pattern))
            if any(_finds(glob, path) for path in written):
                raise OptionError(
                    f"{pattern} and the results in {output} overlap; choose another {flag}"
                )


def keep_junit_apart(given: Arguments) -> None:
    """Refuse a JUnit file that would replace the data, the schema, the config or a result."""
    if not (path := given.get(Display).junit):
        return
    keep_apart(given.get(Inputs).inputs or [], path)
    if files.exists(path) and (there := files.read(path)) and b"<testsuite" not in there:
        raise OptionError(f"{path} is not a JUnit report, and --junit would replace it")


def _finds(pattern: str, path: str) -> bool:
    """A pattern finds what it matches, and all below that. Only ** matches across folders."""
    if "**" in pattern:
        return fnmatchcase(f"{path}/", f"{pattern.replace('**/', '*')}/*")
    steps, wanted = path.split("/"), pattern.split("/")
    return len(steps) >= len(wanted) and all(
        step == glob or fnmatchcase(step, glob) for step, glob in zip(steps, wanted, strict=False)
    )
