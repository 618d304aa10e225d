"""Statistics and schemas, in memory."""

from collections.abc import Callable, Iterable

from tensorflow_metadata.proto.v0 import schema_pb2
from tensorflow_metadata.proto.v0.statistics_pb2 import DatasetFeatureStatisticsList

from ..checks import suggestion
from ..coders.reading import Data, blocks_of
from ..core.options import ReadOptions, StatsOptions
from ..profiling.profile import Profile
from ..profiling.profiler import Profiler
from ..schemas.inference import Inference
from ..summaries.messages.importing import from_statistics


def compute_profile(
    data: Data, options: StatsOptions | None = None, *, read_options: ReadOptions | None = None
) -> Profile:
    """The profile of a table, of RecordBatches, or of the files that paths or globs name."""
    profiler = Profiler(options or StatsOptions())
    blocks = blocks_of(data, read_options or ReadOptions(), profiler.selection)
    return Profile(profiler.run(blocks))


def generate_statistics(
    data: Data, options: StatsOptions | None = None, *, read_options: ReadOptions | None = None
) -> DatasetFeatureStatisticsList:
    """The statistics of whatever `compute_profile` takes."""
    return compute_profile(data, options, read_options=read_options).statistics(options)


def infer_schema(
    statistics: DatasetFeatureStatisticsList,
    infer_feature_shape: bool = True,
    max_string_domain_size: int = 100,
    schema_transformations: Iterable[Callable[..., schema_pb2.Schema]] | None = None,
) -> schema_pb2.Schema:
    """A strict schema that the data passes. A transformation gets it, and the statistics."""
    data = from_statistics(statistics)
    schema = Inference(data, infer_feature_shape, max_string_domain_size).schema()
    for transformation in schema_transformations or ():
        schema = transformation(schema, data.message)
    return schema


def suggest_schema(statistics: DatasetFeatureStatisticsList) -> schema_pb2.Schema:
    """The schema to adopt: one that the data, and other healthy data from its source, passes."""
    return suggestion.suggest_schema(from_statistics(statistics))
