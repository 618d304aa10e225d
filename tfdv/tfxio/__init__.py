"""tfx_bsl's sources of RecordBatches: write `beamgauge.tfdv.tfxio` for `tfx_bsl.public.tfxio`."""

from ...core.exports import lazily

__getattr__, __all__ = lazily(
    __name__,
    {
        ".base": "RecordBatchesOptions TFXIO",
        ".csv": "BeamRecordCsvTFXIO CsvTFXIO",
        ".examples": """RecordBatchToExamplesEncoder TFExampleBeamRecord TFExampleRecord
            TFSequenceExampleBeamRecord TFSequenceExampleRecord""",
        ".tensors": "TensorAdapter TensorAdapterConfig TensorRepresentations",
    },
    {"iter_batches and to_tensorflow": "TensorFlowDatasetOptions TFGraphRecordDecoder"},
)
