"""Beam transforms: thin wrappers of the layers below."""

from ..core.exports import lazily

__getattr__, __all__ = lazily(
    __name__,
    {
        ".auditing": "AuditData",
        ".dataspec": "InferDataSpec",
        ".examples": "DecodeExamples DecodeSequenceExamples EncodeExamples EncodeSequenceExamples",
        ".profiling": "ComputeProfile GenerateStatistics ProfileCombineFn",
        ".files.publishing": "WriteResults",
        ".files.reading": "ReadRecordBatches ReadRecords",
        ".records": "ValidateRecords",
        ".files.sinks": "WriteRecords",
        ".skew": "DetectFeatureSkew",
        ".statistics": "InferSchema MergeDatasetFeatureStatisticsList ValidateStatistics",
        ".tensors": "ToTensors",
        ".files.writing": """WriteAnomalies WriteProfile WriteSchema WriteStatisticsToBinaryFile
            WriteStatisticsToTFRecord WriteValidationResult""",
    },
)
