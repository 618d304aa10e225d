"""Features that a recipe derives from others. No recipe is run here."""

from collections.abc import Iterator

from tensorflow_metadata.proto.v0 import schema_pb2

from ....core.paths import FeaturePath
from ....core.schema_index import is_switched_off
from ....schemas.edits import Edit
from ..constraint import Breach, Constraint, Evidence, Flaw, Unchecked, Verdict
from ..declared import Context, Declared, is_derived

# A recipe's settings count as checked because the feature is listed as not run.
FIELDS = """
    Feature.validation_derived_source DerivedFeatureSource.source_path
    DerivedFeatureSource.deriver_name DerivedFeatureSource.description
    DerivedFeatureSource.declaratively_configured DerivedFeatureSource.config
    DerivedFeatureConfig.allowlist AllowlistDeriver.allowed_bytes_value
    AllowlistDeriver.placeholder_value DerivedFeatureConfig.argmax_top_k ArgmaxTopK.k
    DerivedFeatureConfig.reduce_op ReduceOp.op_name
    DerivedFeatureConfig.image_quality ImageQualityDeriver.model_name
    DerivedFeatureConfig.slice_sql SliceSql.expression SliceSql.feature_value_type
    SliceSql.drop_struct_name SliceSql.int64_default_feature_value
    SliceSql.float_default_feature_value SliceSql.string_default_feature_value
"""


def of_schema(context: Context) -> Iterator[Constraint]:
    for path, feature in context.index.features.items():
        if not (is_derived(feature) and context.is_on(path)):
            continue
        declared = Declared(context, path)
        yield Unchecked(path, "all its constraints", "it is derived, by a recipe that is not run")
        is_staged = feature.lifecycle_stage == schema_pb2.VALIDATION_DERIVED
        if not (is_staged or is_switched_off(feature)):
            problem = "a derived feature must be at the stage VALIDATION_DERIVED, or switched off"
            edit = Edit((*declared.address, "lifecycle_stage"), "VALIDATION_DERIVED")
            yield Flaw(path, "DERIVED_FEATURE_BAD_LIFECYCLE", problem, (edit,))
        for source in map(FeaturePath.from_proto, feature.validation_derived_source.source_path):
            if source not in context.index.features:
                problem, field = context.dangling(source), "validation_derived_source.source_path"
                yield declared.flaw(Original.anomaly, problem, remove=field)


def of_feature(declared: Declared) -> Iterator[Constraint]:
    yield Original(declared.path)


class Original(Constraint):
    anomaly, holds_in_slices = "DERIVED_FEATURE_INVALID_SOURCE", False
    expected = "a feature of the data itself"

    def judge(self, evidence: Evidence) -> Iterator[Verdict]:
        if evidence.feature and (source := evidence.feature.derived_source):
            edits = [
                self.edit("validation_derived_source", source),
                self.edit("lifecycle_stage", "VALIDATION_DERIVED"),
            ]
            yield Breach("the statistics say that this feature is derived", edits)
