"""What a command was asked to do."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain

from ..core.options import Privacy, ReadOptions, StatsOptions, ValidationOptions
from ..core.options.checks import reference_files
from ..core.options.fields import as_flags
from .staging import new_run_id, staging_folder


@dataclass(frozen=True)
class Run:
    """A command's request. It is sent to the worker that publishes, so it holds no data."""

    command: str
    inputs: list[str]
    output: str
    options: StatsOptions
    privacy: Privacy = field(default_factory=Privacy)
    validation: ValidationOptions | None = None
    reading: ReadOptions = field(default_factory=ReadOptions)
    schema_file: str | None = None  # Where `options.schema` was read from.
    compared: Sequence[str] = ()  # More inputs: an audit's test and serving data.
    id: str = field(default_factory=new_run_id)

    @property
    def staging(self) -> str:
        """The folder for what workers write before there are results. No other run touches it."""
        return staging_folder(self.output, self.id)

    @property
    def schema_flags(self) -> list[str]:
        """The flags that make another command apply the schema's file as this run does."""
        environment, vocab_paths = self.options.environment, self.options.vocab_paths
        applied = StatsOptions(environment=environment, vocab_paths=vocab_paths)
        return as_flags(applied) if self.schema_file else []

    @property
    def paths_read(self) -> list[str]:
        """All that workers must be able to reach: inputs, baselines, vocabularies, references."""
        asked = self.validation or ValidationOptions()
        baselines = chain(asked.previous or (), asked.serving or (), asked.previous_version or ())
        return [
            *self.inputs,
            *self.compared,
            *baselines,
            *map(str, (self.options.vocab_paths or {}).values()),
            *reference_files(self.options.checks),
        ]
