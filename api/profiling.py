"""Statistics and schemas, in memory."""

from collections.abc import Callable, Iterable

from tensorflow_metadata.proto.v0 import schema_pb2
from tensorflow_metadata.proto.v0.statistics_pb2 import DatasetFeatureStatisticsList

from ..checks import suggestion
from ..core.options import ReadOptions, StatsOptions
from ..profiling.profile import Profile
from ..profiling.profiler import Profiler
from ..results.data import DataOrProfile, DataOrStatistics, state_for, summary_for
from ..schemas.inference import Inference
from ..summaries.messages.exporting import to_statistics


def compute_profile(
    data: DataOrProfile,
    options: StatsOptions | None = None,
    *,
    read_options: ReadOptions | None = None,
) -> Profile:
    """Read the data once, and keep what is needed to describe it, judge it and merge it.

    Args:
        data: A frame of pandas, polars or Arrow; a list of dicts; RecordBatches; or the files
            that paths, folders or globs name. A results folder gives its stored profile.
        options: What to compute, such as slices and weights. With a schema or checks among them,
            each record is checked too.
        read_options: How to read files.

    Examples:
        >>> beamgauge.compute_profile(frame)
        <Profile: 3 records, 2 features>
    """
    return Profile(state_for(data, Profiler(options or StatsOptions()), read_options))


def generate_statistics(
    data: DataOrProfile,
    options: StatsOptions | None = None,
    *,
    read_options: ReadOptions | None = None,
) -> DatasetFeatureStatisticsList:
    """The statistics message that TFDV and TFX read. The arguments are those of `compute_profile`.

    Examples:
        >>> beamgauge.generate_statistics(frame).datasets[0].num_examples
        3
    """
    return compute_profile(data, options, read_options=read_options).statistics(options)


def infer_schema(
    statistics: DataOrStatistics,
    infer_feature_shape: bool = True,
    max_string_domain_size: int = 100,
    schema_transformations: Iterable[Callable[..., schema_pb2.Schema]] | None = None,
) -> schema_pb2.Schema:
    """A schema that describes the data exactly, as TFDV's does. Other data seldom passes it.

    Args:
        statistics: Whatever `compute_profile` takes, a Profile, or statistics.
        infer_feature_shape: Give a shape to each feature that always has as many values.
        max_string_domain_size: List the values of a feature that has no more than this.
        schema_transformations: Functions from the schema and the statistics to another schema.

    Examples:
        >>> [feature.name for feature in beamgauge.infer_schema(frame).feature]
        ['city', 'price']
    """
    data = summary_for(statistics, StatsOptions())
    schema = Inference(data, infer_feature_shape, max_string_domain_size).schema()
    for transformation in schema_transformations or ():
        schema = transformation(schema, to_statistics(data, StatsOptions()).datasets[0])
    return schema


def suggest_schema(statistics: DataOrStatistics) -> schema_pb2.Schema:
    """A schema with margins, which another split of the same data passes.

    For data that arrives day by day, use a `History`.

    Args:
        statistics: Whatever `compute_profile` takes, a Profile, or statistics.

    Examples:
        >>> beamgauge.validate(frame, beamgauge.suggest_schema(frame)).passed()
        True
    """
    return suggestion.suggest_schema(summary_for(statistics, StatsOptions()))
