"""TFDV's results of skew detection, under its field names and numbers."""

from ...core.messages import declare


def _counts(**numbers: int) -> list[str]:
    return [f"uint64 {name} {number}" for name, number in numbers.items()]


_MESSAGES = {
    "FeatureSkew": [
        "string feature_name 1",
        *_counts(base_count=2, test_count=3, match_count=4, base_only=5, test_only=6),
        *_counts(mismatch_count=7, diff_count=8),
    ],
    "SkewPair": [
        "bytes base 1",
        "bytes test 2",
        "repeated string base_only_features 3",
        "repeated string test_only_features 4",
        "repeated string matched_features 5",
        "repeated string mismatched_features 6",
    ],
    "MatchStats": [
        *_counts(base_with_id_count=1, test_with_id_count=2, identifiers_count=3),
        *_counts(ids_missing_in_base_count=4, ids_missing_in_test_count=5, matching_pairs_count=6),
        *_counts(base_missing_id_count=7, test_missing_id_count=8, duplicate_id_count=9),
    ],
    "ConfusionCount": ["string feature_name 1", "Value base 2", "Value test 3", "uint64 count 4"],
    "Value": ["bytes bytes_value 1"],
}

_class_of = declare(__name__, "proto3", _MESSAGES)

FeatureSkew = _class_of("FeatureSkew")
SkewPair = _class_of("SkewPair")
MatchStats = _class_of("MatchStats")
ConfusionCount = _class_of("ConfusionCount")
