"""The entries of sparse and weighted features, in the form that TFDV validates."""

from tensorflow_metadata.proto.v0.statistics_pb2 import FeatureNameStatistics

from ...accumulators.alignment import Alignment


def write_alignment(entry: FeatureNameStatistics, alignment: Alignment) -> None:
    entry.custom_stats.add(name="missing_value", num=alignment.without_values)
    least = {name: ends[0] for name, ends in alignment.differences.items()}
    greatest = {name: ends[1] for name, ends in alignment.differences.items()}
    if alignment.is_sparse:
        names = "missing_index", "min_length_diff", "max_length_diff"
    else:
        names = "missing_weight", "min_weight_length_diff", "max_weight_length_diff"
    for name, by_part in zip(names, (alignment.without, least, greatest), strict=True):
        stat = entry.custom_stats.add(name=name)
        for part, number in by_part.items():
            if alignment.is_sparse:
                stat.rank_histogram.buckets.add(label=part, sample_count=number)
            else:
                stat.num = number
