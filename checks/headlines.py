"""A few words for each kind of finding, which stand alone as its title."""

_DRIFT, _SKEW = "Drift from the previous data", "Skew against the serving data"
_HEADLINES = {
    "Unexpected values": "ENUM_TYPE_UNEXPECTED_STRING_VALUES",
    "Values that are not text": "ENUM_TYPE_INVALID_UTF8",
    "Values that are not true or false": """
        BOOL_TYPE_BIG_INT BOOL_TYPE_SMALL_INT BOOL_TYPE_UNEXPECTED_FLOAT BOOL_TYPE_UNEXPECTED_STRING
    """,
    "Values below the minimum": "INT_TYPE_SMALL_INT FLOAT_TYPE_SMALL_FLOAT",
    "Values above the maximum": "INT_TYPE_BIG_INT FLOAT_TYPE_BIG_FLOAT",
    "Values that are not numbers": """
        INT_TYPE_NOT_INT_STRING FLOAT_TYPE_STRING_NOT_FLOAT FLOAT_TYPE_HAS_NAN
    """,
    "Infinite values": "FLOAT_TYPE_HAS_INF",
    "Values of the wrong type": "UNEXPECTED_DATA_TYPE DOMAIN_INVALID_FOR_TYPE CHANGED_TYPE",
    "A new feature": "SCHEMA_NEW_COLUMN NEW_FEATURE",
    "A missing feature": "SCHEMA_MISSING_COLUMN FEATURE_TYPE_NOT_PRESENT LOST_FEATURE",
    "Missing from too many records": """
        FEATURE_TYPE_LOW_FRACTION_PRESENT FEATURE_TYPE_LOW_NUMBER_PRESENT
    """,
    "Too few values in a record": "FEATURE_TYPE_LOW_NUMBER_VALUES",
    "Too many values in a record": "FEATURE_TYPE_HIGH_NUMBER_VALUES",
    "Values of the wrong shape": """
        INVALID_FEATURE_SHAPE VALUE_NESTEDNESS_MISMATCH EMBEDDING_SHAPE_INVALID
    """,
    "Too few distinct values": "FEATURE_TYPE_LOW_UNIQUE",
    "Too many distinct values": "FEATURE_TYPE_HIGH_UNIQUE",
    "Distinct values that cannot be counted": "FEATURE_TYPE_NO_UNIQUE",
    _DRIFT: """
        COMPARATOR_L_INFTY_HIGH COMPARATOR_JENSEN_SHANNON_DIVERGENCE_HIGH
        COMPARATOR_NORMALIZED_ABSOLUTE_DIFFERENCE_HIGH
    """,
    "Missing from the baseline": "COMPARATOR_CONTROL_DATA_MISSING",
    "Too few records": "DATASET_LOW_NUM_EXAMPLES COMPARATOR_LOW_NUM_EXAMPLES",
    "Too many records": "DATASET_HIGH_NUM_EXAMPLES COMPARATOR_HIGH_NUM_EXAMPLES",
    "No records": "NO_DATA_IN_SPAN",
    "Parts of unequal length": "SPARSE_FEATURE_LENGTH_MISMATCH WEIGHTED_FEATURE_LENGTH_MISMATCH",
    "A missing part": """
        SPARSE_FEATURE_MISSING_VALUE SPARSE_FEATURE_MISSING_INDEX
        WEIGHTED_FEATURE_MISSING_VALUE WEIGHTED_FEATURE_MISSING_WEIGHT
    """,
    "Broken images": "LOW_SUPPORTED_IMAGE_FRACTION",
    "Images that are too large": "MAX_IMAGE_BYTE_SIZE_EXCEEDED",
    "Too many unknown tokens": "FEATURE_COVERAGE_TOO_LOW",
    "Tokens that are too short": "FEATURE_COVERAGE_TOO_SHORT_AVG_TOKEN_LENGTH",
    "A token that is too rare": """
        SEQUENCE_VALUE_TOO_FEW_OCCURRENCES SEQUENCE_VALUE_TOO_SMALL_FRACTION
    """,
    "A token that is too common": """
        SEQUENCE_VALUE_TOO_MANY_OCCURRENCES SEQUENCE_VALUE_TOO_LARGE_FRACTION
    """,
    "Values that call for a domain": "SEMANTIC_DOMAIN_UPDATE",
    "A flaw in the schema": """
        INVALID_SCHEMA_SPECIFICATION INVALID_DOMAIN_SPECIFICATION BOOL_TYPE_INVALID_CONFIG
        FEATURE_MISSING_NAME FEATURE_MISSING_TYPE SPARSE_FEATURE_NAME_COLLISION
        WEIGHTED_FEATURE_NAME_COLLISION DERIVED_FEATURE_BAD_LIFECYCLE DERIVED_FEATURE_INVALID_SOURCE
    """,
    "A broken constraint": "UNKNOWN_TYPE",
    "A missing shard": "MISSING_SHARD",
    "A baseline that failed": "FAILED_BASELINE",
    "Outside its usual range": "OUTSIDE_LIMITS",
    "A suspected leak": "LABEL_LEAK",
    "Records without a label": "LABEL_MISSING",
    "Records without an id": "ID_MISSING",
    "The same value in every record": "LABEL_CONSTANT FEATURE_CONSTANT",
    "A rare class": "LABEL_IMBALANCED",
    "Equal features with different labels": "LABEL_CONFLICT",
    "Training ids in the test data": "TEST_SHARES_IDS",
    "Training records in the test data": "TEST_SHARES_RECORDS",
    "Another distribution in the test data": "TEST_DRIFT",
    "Categories that training never saw": "TEST_NEW_CATEGORIES",
    "Other values at serving": "SERVING_SKEW",
    "A nearly empty feature": "FEATURE_NEARLY_EMPTY",
    "A copy of another feature": "FEATURE_COPY",
    "Values with several spellings": "FEATURE_SPELLINGS",
}
_BY_KIND = {kind: words for words, kinds in _HEADLINES.items() for kind in kinds.split()}


def headline_of(kind: str, baseline: str | None) -> str:
    """A kind that is not in the table is its own headline, in small letters."""
    headline = _BY_KIND.get(kind) or kind.replace("_", " ").capitalize()
    return _SKEW if headline == _DRIFT and baseline == "serving" else headline
