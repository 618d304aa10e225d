"""The options that name a command's files."""

from dataclasses import dataclass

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
