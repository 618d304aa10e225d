# Beam YAML's way to beamgauge's transforms. In a pipeline: providers: [{include: THIS_FILE}]
- type: python
  transforms:
    ReadRecordBatches: beamgauge.transforms.providers.ReadRecordBatches
    ReadRecords: beamgauge.transforms.providers.ReadRecords
    DecodeExamples: beamgauge.transforms.providers.DecodeExamples
    DecodeSequenceExamples: beamgauge.transforms.providers.DecodeSequenceExamples
    EncodeExamples: beamgauge.transforms.providers.EncodeExamples
    EncodeSequenceExamples: beamgauge.transforms.providers.EncodeSequenceExamples
    ComputeProfile: beamgauge.transforms.providers.ComputeProfile
    GenerateStatistics: beamgauge.transforms.providers.GenerateStatistics
    MergeDatasetFeatureStatisticsList: beamgauge.transforms.providers.MergeDatasetFeatureStatisticsList
    InferSchema: beamgauge.transforms.providers.InferSchema
    ValidateStatistics: beamgauge.transforms.providers.ValidateStatistics
    ValidateRecords: beamgauge.transforms.providers.ValidateRecords
    WriteRecords: beamgauge.transforms.providers.WriteRecords
    WriteResults: beamgauge.transforms.providers.WriteResults
    WriteProfile: beamgauge.transforms.providers.WriteProfile
    WriteStatisticsToBinaryFile: beamgauge.transforms.providers.WriteStatisticsToBinaryFile
    WriteStatisticsToTFRecord: beamgauge.transforms.providers.WriteStatisticsToTFRecord
    WriteSchema: beamgauge.transforms.providers.WriteSchema
    WriteAnomalies: beamgauge.transforms.providers.WriteAnomalies
    ToTensors: beamgauge.transforms.providers.ToTensors
    InferDataSpec: beamgauge.transforms.providers.InferDataSpec
