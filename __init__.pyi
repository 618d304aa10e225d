# For editors and type checkers. tests/test_public_names.py writes it.
from .accumulators.generators import CombinerStatsGenerator as CombinerStatsGenerator
from .api.auditing import audit as audit
from .api.batches import iter_batches as iter_batches
from .api.dataspec import dataspec_from_columns as dataspec_from_columns
from .api.dataspec import infer_dataspec as infer_dataspec
from .api.notebooks import compare_slices as compare_slices
from .api.notebooks import display_anomalies as display_anomalies
from .api.notebooks import display_schema as display_schema
from .api.notebooks import get_statistics_html as get_statistics_html
from .api.notebooks import visualize_statistics as visualize_statistics
from .api.profiling import compute_profile as compute_profile
from .api.profiling import generate_statistics as generate_statistics
from .api.profiling import infer_schema as infer_schema
from .api.profiling import suggest_schema as suggest_schema
from .api.records import RecordValidator as RecordValidator
from .api.validating import validate as validate
from .audits.result import AuditResult as AuditResult
from .checks.result import ValidationResult as ValidationResult
from .coders.examples import ExampleDecoder as ExampleDecoder
from .coders.examples import ExampleEncoder as ExampleEncoder
from .coders.examples import SequenceExampleDecoder as SequenceExampleDecoder
from .coders.examples import SequenceExampleEncoder as SequenceExampleEncoder
from .coders.formats.tfrecord import read_records as read_records
from .coders.formats.tfrecord import write_records as write_records
from .coders.tensors.adapter import TensorAdapter as TensorAdapter
from .coders.tensors.composite import RaggedTensor as RaggedTensor
from .coders.tensors.composite import SparseTensor as SparseTensor
from .coders.tensors.dense import StringTensor as StringTensor
from .coders.tensors.features import FixedLenFeature as FixedLenFeature
from .coders.tensors.features import FixedLenSequenceFeature as FixedLenSequenceFeature
from .coders.tensors.features import RaggedFeature as RaggedFeature
from .coders.tensors.features import SparseFeature as SparseFeature
from .coders.tensors.features import VarLenFeature as VarLenFeature
from .coders.tensors.frameworks import to_tensorflow as to_tensorflow
from .coders.tensors.frameworks import to_torch as to_torch
from .coders.tensors.parsing import parse_examples as parse_examples
from .coders.tensors.parsing import parse_sequence_examples as parse_sequence_examples
from .coders.tensors.variants import from_variant as from_variant
from .coders.tensors.variants import to_variant as to_variant
from .core.errors import BeamgaugeError as BeamgaugeError
from .core.errors import DataError as DataError
from .core.errors import OptionError as OptionError
from .core.errors import SchemaError as SchemaError
from .core.errors import ValidationError as ValidationError
from .core.options.gate import Rule as Rule
from .core.options.reading import ReadOptions as ReadOptions
from .core.options.statistics import StatsOptions as StatsOptions
from .core.paths import FeaturePath as FeaturePath
from .dataspec.files import write_dataspec as write_dataspec
from .dataspec.messages import DataSpecification as DataSpecification
from .dataspec.messages import DataSpecificationGuide as DataSpecificationGuide
from .history.history import History as History
from .pipelines.monitor import Monitor as Monitor
from .pipelines.runners.packaging import stage_on_workers as stage_on_workers
from .pipelines.statistics import generate_statistics_from_csv as generate_statistics_from_csv
from .pipelines.statistics import (
    generate_statistics_from_tfrecord as generate_statistics_from_tfrecord,
)
from .profiling.profile import Profile as Profile
from .profiling.slicing import (
    experimental_get_feature_value_slicer as experimental_get_feature_value_slicer,
)
from .results.artifacts import TfxArtifact as TfxArtifact
from .results.folder import load_statistics as load_statistics
from .schemas.files.stored import load_schema as load_schema
from .tfdv.api.validation_api import update_schema as update_schema
from .tfdv.api.validation_api import validate_corresponding_slices as validate_corresponding_slices
from .tfdv.api.validation_api import validate_statistics as validate_statistics
from .tfdv.skew import get_confusion_count_dataframes as get_confusion_count_dataframes
from .tfdv.skew import get_match_stats_dataframe as get_match_stats_dataframe
from .tfdv.skew import get_skew_result_dataframe as get_skew_result_dataframe
from .tfdv.utils.anomalies_util import load_anomalies_text as load_anomalies_text
from .tfdv.utils.anomalies_util import write_anomalies_text as write_anomalies_text
from .tfdv.utils.schema_util import (
    generate_dummy_schema_with_paths as generate_dummy_schema_with_paths,
)
from .tfdv.utils.schema_util import get_domain as get_domain
from .tfdv.utils.schema_util import get_feature as get_feature
from .tfdv.utils.schema_util import load_schema_text as load_schema_text
from .tfdv.utils.schema_util import set_domain as set_domain
from .tfdv.utils.schema_util import write_schema_text as write_schema_text
from .tfdv.utils.stats_gen_lib import (
    generate_statistics_from_dataframe as generate_statistics_from_dataframe,
)
from .tfdv.utils.stats_util import load_stats_binary as load_stats_binary
from .tfdv.utils.stats_util import load_stats_text as load_stats_text
from .tfdv.utils.stats_util import write_stats_text as write_stats_text
from .tfdv.utils.validation_lib import validate_examples_in_csv as validate_examples_in_csv
from .tfdv.utils.validation_lib import (
    validate_examples_in_tfrecord as validate_examples_in_tfrecord,
)
from .tfdv.views import CrossFeatureView as CrossFeatureView
from .tfdv.views import DatasetListView as DatasetListView
from .tfdv.views import DatasetView as DatasetView
from .tfdv.views import FeatureView as FeatureView
from .tfdv.views import get_feature_stats as get_feature_stats
from .tfdv.views import get_slice_stats as get_slice_stats
from .transforms.auditing import AuditData as AuditData
from .transforms.dataspec import InferDataSpec as InferDataSpec
from .transforms.examples import DecodeExamples as DecodeExamples
from .transforms.examples import DecodeSequenceExamples as DecodeSequenceExamples
from .transforms.examples import EncodeExamples as EncodeExamples
from .transforms.examples import EncodeSequenceExamples as EncodeSequenceExamples
from .transforms.files.publishing import WriteResults as WriteResults
from .transforms.files.reading import ReadRecordBatches as ReadRecordBatches
from .transforms.files.reading import ReadRecords as ReadRecords
from .transforms.files.sinks import WriteRecords as WriteRecords
from .transforms.files.writing import WriteAnomalies as WriteAnomalies
from .transforms.files.writing import WriteProfile as WriteProfile
from .transforms.files.writing import WriteSchema as WriteSchema
from .transforms.files.writing import WriteStatisticsToBinaryFile as WriteStatisticsToBinaryFile
from .transforms.files.writing import WriteStatisticsToTFRecord as WriteStatisticsToTFRecord
from .transforms.files.writing import WriteValidationResult as WriteValidationResult
from .transforms.profiling import ComputeProfile as ComputeProfile
from .transforms.profiling import GenerateStatistics as GenerateStatistics
from .transforms.profiling import ProfileCombineFn as ProfileCombineFn
from .transforms.records import ValidateRecords as ValidateRecords
from .transforms.skew import DetectFeatureSkew as DetectFeatureSkew
from .transforms.statistics import InferSchema as InferSchema
from .transforms.statistics import (
    MergeDatasetFeatureStatisticsList as MergeDatasetFeatureStatisticsList,
)
from .transforms.statistics import ValidateStatistics as ValidateStatistics
from .transforms.tensors import ToTensors as ToTensors

__version__: str
