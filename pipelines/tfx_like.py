"""The first stages of a TFX pipeline, as one Beam job that leaves TFX's artifacts.

Tables are split and written as Examples. Each split is validated against the schema of the
training split, or a given one, and only a split that passes is written to Blessed. Results
has an ordinary results folder for each split, with its report.

example:
  python -m beamgauge.pipelines.tfx_like trips.csv -o artifacts
"""

from collections.abc import Sequence
from functools import partial
from zlib import crc32

import apache_beam as beam
from apache_beam.pvalue import AsSingleton
from tensorflow_metadata.proto.v0.schema_pb2 import Schema

from ..core import files
from ..core.errors import OptionError
from ..core.options import StatsOptions
from ..profiling.profile import Profile
from ..results.artifacts import TfxArtifact, is_blessed
from ..schemas.files import load_schema
from ..transforms.examples import EncodeExamples
from ..transforms.files.publishing import WriteResults
from ..transforms.files.reading import ReadRecordBatches
from ..transforms.files.sinks import WriteRecords
from ..transforms.files.writing import WriteAnomalies, WriteSchema, WriteStatisticsToBinaryFile
from ..transforms.profiling import ComputeProfile
from ..transforms.statistics import InferSchema, ValidateStatistics
from .options.arguments import Arguments
from .options.paths import Inputs, Output, SchemaFile, keep_apart
from .programs import run_program
from .runners import RunOptions
from .runners.launch import launch

SPLITS = "train", "eval"
_COMPONENTS = "ExampleGen", "StatisticsGen", "SchemaGen", "ExampleValidator", "Blessed", "Results"
_BUCKETS = 0, 0, 1  # Two records in three are for training.


def build_tfx_like(
    pipeline: beam.Pipeline, inputs: list[str], root: str, curated: Schema | None = None
) -> None:
    def artifact(component: str) -> TfxArtifact:
        return TfxArtifact(files.join(root, component))

    def write_examples(component: str, split: str) -> beam.PTransform:
        return WriteRecords(artifact(component).examples_prefix(split), file_name_suffix=".gz")

    parts = (
        pipeline
        | "Ingest" >> ReadRecordBatches(inputs)
        | "Encode" >> EncodeExamples()
        | "Split" >> beam.Partition(_split_of, len(SPLITS))
    )
    examples, options = dict(zip(SPLITS, parts, strict=True)), StatsOptions(schema=curated)
    profiles = {
        split: records | f"Profile[{split}]" >> ComputeProfile(schema=curated)
        for split, records in examples.items()
    }
    statistics = {
        split: profile | f"Statistics[{split}]" >> beam.Map(Profile.statistics, options)
        for split, profile in profiles.items()
    }
    if curated is None:
        schema = statistics["train"] | "InferSchema" >> InferSchema()
    else:
        schema = pipeline | "ImportSchema" >> beam.Create([curated])
    _ = schema | "WriteSchema" >> WriteSchema(artifact("SchemaGen").schema_path())

    for split in SPLITS:
        anomalies = statistics[split] | f"Validate[{split}]" >> ValidateStatistics(schema)
        verdict = AsSingleton(anomalies | f"Judge[{split}]" >> beam.Map(is_blessed))
        blessed = examples[split] | f"Gate[{split}]" >> beam.Filter(lambda _, ok: ok, verdict)
        _ = examples[split] | f"WriteExamples[{split}]" >> write_examples("ExampleGen", split)
        _ = statistics[split] | f"WriteStatistics[{split}]" >> WriteStatisticsToBinaryFile(
            artifact("StatisticsGen").statistics_path(split)
        )
        _ = anomalies | f"WriteAnomalies[{split}]" >> WriteAnomalies(
            artifact("ExampleValidator").anomalies_path(split)
        )
        _ = profiles[split] | f"WriteResults[{split}]" >> WriteResults(
            artifact("Results").split_path(split), schema
        )
        _ = blessed | f"WriteBlessed[{split}]" >> write_examples("Blessed", split)


def _split_of(record: bytes, _: int) -> int:
    """By content, so that a record is in the same split on every run."""
    return _BUCKETS[crc32(record) % len(_BUCKETS)]


def _run(given: Arguments) -> int:
    inputs, root = given.get(Inputs).required(), given.get(Output).required()
    keep_apart(inputs, root, *_COMPONENTS)
    if any(files.sizes_below(files.join(root, component)) for component in _COMPONENTS):
        raise OptionError(f"{root} has artifacts already, which must not be mixed with new ones")
    path = given.get(SchemaFile).schema
    schema = load_schema(path) if path else None
    build = partial(build_tfx_like, inputs=inputs, root=root, curated=schema)
    if not launch(build, given.get(RunOptions), given.beam_flags, [*inputs, root]):
        return 0
    validator = TfxArtifact(files.join(root, "ExampleValidator"))
    verdicts = {split: is_blessed(validator.load_anomalies(split)) for split in SPLITS}
    for split, passed in verdicts.items():
        print(f"{split}: {'blessed' if passed else 'held back'}")
    return int(not all(verdicts.values()))


def main(arguments: Sequence[str] | None = None) -> None:
    run_program(_run, __doc__, [Inputs, Output, SchemaFile, RunOptions], arguments)


if __name__ == "__main__":
    main()
