"""The options that name a command's files, and keeping its input and output apart."""

from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase

from ..core import files
from ..core.errors import OptionError
from ..core.options.fields import option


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


def keep_apart(inputs: Iterable[str], output: str, *steps: str) -> None:
    """Refuse an output, or a file below it, that would replace an input or be read as data."""
    written = files.join(files.identity(output), *steps)
    for pattern in inputs:
        if _finds(files.join(files.identity(pattern)), written):
            raise OptionError(f"{pattern} and the results in {output} overlap; choose another -o")


def _finds(pattern: str, path: str) -> bool:
    """A pattern finds what it matches, and all below that. Only ** matches across folders."""
    if "**" in pattern:
        return fnmatchcase(f"{path}/", f"{pattern.replace('**/', '*')}/*")
    steps, wanted = path.split("/"), pattern.split("/")
    return len(steps) >= len(wanted) and all(
        step == glob or fnmatchcase(step, glob) for step, glob in zip(steps, wanted, strict=False)
    )
