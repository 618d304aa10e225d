"""The pipeline of `profile` and `validate`: one pass, and then a worker publishes the results."""

import apache_beam as beam

from ..core.options import ReadOptions
from ..core.paths import as_path
from ..profiling.profiler import Profiler
from ..results.conclusion import Conclusion
from ..transforms.accumulating import ProfileBlocks
from ..transforms.quarantining import WriteDrafts
from ..transforms.sources import ReadBlocks


def build_job(pipeline: beam.Pipeline, conclusion: Conclusion, reading: ReadOptions) -> None:
    options, validation = conclusion.options, conclusion.validation
    profiler = Profiler(options)
    rules = (validation.rules or ()) if validation and validation.quarantine else None
    profiled = (
        pipeline
        | "Read" >> ReadBlocks(conclusion.inputs, reading, profiler.selection)
        | "Profiler" >> ProfileBlocks(profiler, rules)
    )
    shards = []
    if rules is not None:
        id_path = as_path(options.id_feature) if options.id_feature else None
        drafts = profiled["sorted"] | "Quarantine" >> beam.ParDo(
            WriteDrafts(conclusion.output, id_path)
        )
        shards = beam.pvalue.AsList(drafts)
    _ = profiled["state"] | "Publish" >> beam.Map(lambda *done: conclusion.publish(*done), shards)
