"""Profiles to results folders."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, replace

import apache_beam as beam
from tensorflow_metadata.proto.v0.schema_pb2 import Schema

from ...checks.baselines import Baseline
from ...core.options import Privacy, Rule, StatsOptions, ValidationOptions
from ...profiling.profile import Profile, state_of
from ...results.data import summary_for
from ...results.results import Results
from ...results.run import Run
from ...results.staging import new_run_id
from ...results.windows import paths_in
from ..base.transform import Deferred, side_input
from ..statistics import ProfileOrStatistics
from .writing import Writer


class WriteResults(Writer):
    """A Profile to a results folder, with its report. Gives the folder's path.

    With a schema or checks the folder is as `beamgauge validate` writes it, and otherwise as
    `beamgauge profile` does.

    Args:
        output_path: The folder. `{window}` and `{pane}` in it stand for those of the profile.
        schema: What to validate by, unless it is in the options.
        options: Those that the profile was made with.
        previous_statistics: The baseline of the schema's drift comparators.
        rules: Severities and tolerances for the findings.
        hide_values: The features whose values the report leaves out; all of them if it is empty.

    Example:
        >>> with beam.Pipeline("FnApiRunner") as pipeline:
        ...     profile = pipeline | beam.Create(records) | beamgauge.ComputeProfile(schema=schema)
        ...     _ = profile | beamgauge.WriteResults("results", schema)
        >>> beamgauge.load_statistics("results").datasets[0].num_examples
        3
    """

    schema: Schema | Deferred | None = None
    _: KW_ONLY
    options: StatsOptions | None = None
    previous_statistics: ProfileOrStatistics | Deferred | None = None
    rules: Sequence[Rule] = ()
    hide_values: list[str] | None = None

    def expand(self, profiles: beam.PCollection[Profile]) -> beam.PCollection[str]:
        options, privacy = self.options or StatsOptions(), Privacy(hide_values=self.hide_values)
        run = Run("validate", [], "", options, privacy, ValidationOptions(rules=list(self.rules)))
        schema, previous = side_input(self.schema), side_input(self.previous_statistics, None)
        publish = self._map(_publish, run, schema, previous)
        return self._with_paths(profiles) | "Publish" >> publish.with_output_types(str)


def _publish(
    named: tuple[str, Profile],
    run: Run,
    schema: Schema | None,
    previous: ProfileOrStatistics | None,
) -> str:
    folder, state = named[0], state_of(named[1])
    run = replace(run, inputs=paths_in(state), output=folder, id=new_run_id())
    if schema is not None:
        run = replace(run, options=replace(run.options, schema=schema))
    if run.options.schema is None and not run.options.checks:
        run = replace(run, command="profile", validation=None)
    baselines = []
    if previous is not None:
        baselines.append(Baseline(summary_for(previous, run.options), name="the previous data"))
    Results.of(run, state, baselines).publish()
    return folder
