"""What is computed, and how it is shown."""

import json
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, fields
from datetime import date, timedelta
from typing import Annotated, Any, Self

import msgspec

from ..errors import OptionError, did_you_mean, require
from .checks import as_written
from .fields import Positive, Share, check_fields, option
from .reading import MAX_FEATURES

RANK_ERROR = 0.005

# Each option of TFDV's that has no counterpart, with its default and the reason.
_UNSUPPORTED = {
    "experimental_slice_sqls": (None, "SQL makes no slices; use slices or slice_functions"),
    "slicing_config": (None, "it is a message of tfx_bsl's; use slices or slice_functions"),
    "experimental_result_partitions": (1, "statistics are written as one message"),
    "per_feature_stats_config": (None, "every feature gets its histograms"),
}
_CODE = "generators", "slice_functions", "experimental_slice_functions"


@dataclass
class StatsOptions:
    """What to compute: TFDV's options, in its order, and then ours. Each one works or raises.

    Examples:
        >>> by_city = beamgauge.StatsOptions(slices=["city"])
        >>> [each.name for each in beamgauge.generate_statistics(frame, by_city).datasets]
        ['All Examples', 'city_Lima', 'city_Oslo']
    """

    generators: Sequence[Any] | None = None
    schema: Any = None
    label_feature: str | None = None
    weight_feature: str | None = option(
        None, "the feature that holds each record's weight", "FEATURE"
    )
    slice_functions: Sequence[Callable[..., Any]] | None = None
    sample_rate: Share | None = option(None, "look at this share of the records", "SHARE")
    num_top_values: Annotated[int, msgspec.Meta(ge=0)] = option(20, "top values to list", "N")
    frequency_threshold: Positive = option(1, "list only values seen this often", "N")
    weighted_frequency_threshold: float = option(1.0, "list only values of this weight", "WEIGHT")
    num_rank_histogram_buckets: Positive = option(1000, "values in the rank histogram", "N")
    num_values_histogram_buckets: Positive = option(10, "buckets of list lengths", "N")
    num_histogram_buckets: Positive = option(10, "buckets of equal width", "N")
    num_quantiles_histogram_buckets: Positive = option(10, "buckets of equal mass", "N")
    epsilon: float = 0.01
    infer_type_from_schema: bool = False
    desired_batch_size: int | None = None
    enable_semantic_domain_stats: bool = option(False, "detect images, text and times")
    semantic_domain_stats_sample_rate: Share | None = option(
        None, "detect them on this share of the values", "SHARE"
    )
    per_feature_weight_override: Mapping[Any, str] | None = option(
        None, "weigh a feature by another weight feature", "FEATURE=WEIGHT", flat=dict[str, str]
    )
    vocab_paths: Mapping[str, Any] | None = option(
        None, "the file of a vocabulary that the schema names", "NAME=FILE", flat=dict[str, str]
    )
    add_default_generators: bool = True
    feature_allowlist: Iterable[Any] | None = option(
        None, "look only at these features", "FEATURE", flat=list[str]
    )
    experimental_use_sketch_based_topk_uniques: bool | None = None
    use_sketch_based_topk_uniques: bool | None = None
    experimental_slice_functions: Sequence[Callable[..., Any]] | None = None
    experimental_slice_sqls: Sequence[str] | None = None
    experimental_result_partitions: int = 1
    experimental_num_feature_partitions: int = 1
    slicing_config: Any = None
    experimental_filter_read_paths: bool = False
    per_feature_stats_config: Any = None

    _: KW_ONLY
    slices: list[str] | None = option(
        None,
        "also profile by slice: country, country=DE,FR, fare:10,50 or country+device",
        "SLICE",
        flags="--slice",
    )
    max_slices: Positive = option(1000, "refuse more slices", "N")
    max_features: Positive = option(MAX_FEATURES, "refuse more features", "N")
    exact_uniques: bool = option(False, "count values exactly, however many are distinct")
    sample_seed: Annotated[int, msgspec.Meta(ge=0)] = option(0, "which sample to take", "N")
    environment: str | None = option(None, "the schema's environment that the data is from", "NAME")
    id_feature: str | None = option(None, "the feature that identifies a record", "FEATURE")
    checks: Sequence[Any] | None = option(None, "checks of your own", flags=None, flat=list[Any])

    def __post_init__(self) -> None:
        check_options(self)

    # These two import protobuf only when they are called, since --help imports this module.

    def to_json(self) -> str:
        """Options that hold code cannot be written."""
        from google.protobuf import json_format

        from ..paths import as_path

        check_options(self)
        for name in filter(vars(self).get, _CODE):
            hint = "" if name == "generators" else "; slices can"
            raise OptionError(f"{name} holds code, which cannot be written as JSON{hint}")
        if any(callable(check) or callable(check.get("row")) for check in self.checks or ()):
            raise OptionError("a check holds code, which cannot be written as JSON; SQL can")
        plain = {field.name: getattr(self, field.name) for field in fields(self)}
        if (schema := plain.pop("schema")) is not None:
            plain["schema_json"] = json_format.MessageToJson(schema)
        if (overrides := plain.pop("per_feature_weight_override")) is not None:
            plain["per_feature_weight_override_json"] = {
                as_path(name).to_json(): weight for name, weight in overrides.items()
            }
        return json.dumps(plain | {"TYPE_NAME": "StatsOptions"}, default=_plain)

    @classmethod
    def from_json(cls, options_json: str) -> Self:
        """Reads what `to_json` writes, here or in TFDV."""
        from google.protobuf import json_format
        from tensorflow_metadata.proto.v0.schema_pb2 import Schema

        from ..paths import FeaturePath

        try:
            given = msgspec.json.decode(options_json, type=dict[str, Any])
            if given.pop("TYPE_NAME", "StatsOptions") != "StatsOptions":
                raise ValueError("it has another TYPE_NAME")
            if schema := given.pop("schema_json", None):
                given["schema"] = json_format.Parse(schema, Schema())
            if (overrides := given.pop("per_feature_weight_override_json", None)) is not None:
                given["per_feature_weight_override"] = {
                    FeaturePath.from_json(path): weight for path, weight in overrides.items()
                }
        except (ValueError, msgspec.DecodeError, json_format.ParseError) as error:
            raise OptionError(f"the JSON is not that of StatsOptions: {error}") from None
        if given.get("_use_sketch_based_topk_uniques") is False:
            del given["_use_sketch_based_topk_uniques"]  # How TFDV writes that none was chosen.
        options = {_option_name(key): value for key, value in given.items() if value is not None}
        if isinstance(allowed := options.get("feature_allowlist"), list):
            options["feature_allowlist"] = [
                name if isinstance(name, str) else FeaturePath(name) for name in allowed
            ]
        return cls(**options)


def check_options(options: StatsOptions) -> None:
    """Called again wherever options are used, since they can be changed."""
    check_fields(require(options, StatsOptions))
    for name, (default, reason) in _UNSUPPORTED.items():
        if getattr(options, name) != default:
            raise OptionError(f"{name} is not supported: {reason}")
    if options.epsilon < RANK_ERROR:
        raise OptionError(f"epsilon cannot be below {RANK_ERROR}, the bound on ranks")
    if options.schema is not None and not hasattr(options.schema, "sparse_feature"):
        raise OptionError(f"schema must be a Schema message, not {type(options.schema).__name__}")
    if options.infer_type_from_schema and options.schema is None:
        raise OptionError("infer_type_from_schema needs a schema")
    if isinstance(options.feature_allowlist, str):
        raise OptionError("feature_allowlist must be a list of features, not a string")
    _check_code(options)
    if options.exact_uniques and any(_sketch_choices(options)):
        raise OptionError("exact_uniques and use_sketch_based_topk_uniques exclude each other")


def _check_code(options: StatsOptions) -> None:
    for name in _CODE:
        given = getattr(options, name)
        if not isinstance(given, Sequence | None):
            raise OptionError(f"{name} must be a list, not {type(given).__name__}")
        is_generator = name == "generators"
        for each in given or ():
            if not hasattr(each, "add_input" if is_generator else "__call__"):
                wanted = "CombinerStatsGenerators" if is_generator else "functions"
                raise OptionError(f"{name} must hold {wanted}, not {type(each).__name__}")


def counts_exactly(options: StatsOptions) -> bool:
    return options.exact_uniques or False in _sketch_choices(options)


def _sketch_choices(options: StatsOptions) -> tuple[bool | None, bool | None]:
    return options.use_sketch_based_topk_uniques, options.experimental_use_sketch_based_topk_uniques


def _plain(value: Any) -> Any:
    """Convert what options take and JSON does not: paths, times, NumPy's numbers, collections."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, date | timedelta):
        return as_written(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    return dict(value) if isinstance(value, Mapping) else list(value)


def _option_name(key: str) -> str:
    """TFDV's keys are the names of its attributes, most of them private."""
    name = key.removeprefix("_").removesuffix("_json")
    name = "experimental_slice_sqls" if name == "slice_sqls" else name
    if name not in (known := [field.name for field in fields(StatsOptions)]):
        raise OptionError(f"there is no option {name!r}{did_you_mean(name, known)}")
    return name
