"""Yggdrasil's messages, under its field names so that text protos pass between us."""

from enum import IntEnum

from ..core.messages import declare


class ColumnType(IntEnum):
    UNKNOWN = 0
    NUMERICAL = 1
    NUMERICAL_SET = 2
    NUMERICAL_LIST = 3
    CATEGORICAL = 4
    CATEGORICAL_SET = 5
    CATEGORICAL_LIST = 6
    BOOLEAN = 7
    STRING = 8
    DISCRETIZED_NUMERICAL = 9
    HASH = 10
    NUMERICAL_VECTOR_SEQUENCE = 11


class Splitter(IntEnum):
    INVALID = 0
    SEPARATOR = 1
    REGEX_MATCH = 2
    CHARACTER = 3
    NO_SPLITTING = 4


_ENUMS = {
    "ColumnType": " ".join(ColumnType.__members__),
    "Splitter": " ".join(Splitter.__members__),
    "DType": """DTYPE_INVALID DTYPE_INT8 DTYPE_INT16 DTYPE_INT32 DTYPE_INT64 DTYPE_UINT8
        DTYPE_UINT16 DTYPE_UINT32 DTYPE_UINT64 DTYPE_FLOAT16 DTYPE_FLOAT32 DTYPE_FLOAT64 DTYPE_BOOL
        DTYPE_BYTES""",
}

_MESSAGES = {
    "DataSpecification": [
        "repeated ColumnSpec columns 1",
        "int64 created_num_rows 2",
        "repeated Unstacked unstackeds 3",
    ],
    "ColumnSpec": [
        "ColumnType type 1",
        "string name 2",
        "bool is_manual_type 3",
        "Tokenizer tokenizer 4",
        "NumericalSpec numerical 5",
        "CategoricalSpec categorical 6",
        "int64 count_nas 7",
        "DiscretizedNumericalSpec discretized_numerical 8",
        "BooleanSpec boolean 9",
        "bool is_unstacked 11",
        "DType dtype 12",
    ],
    "NumericalSpec": [
        "double mean 1",
        "float min_value 2",
        "float max_value 3",
        "double standard_deviation 4",
    ],
    "CategoricalSpec": [
        "int64 most_frequent_value 1",
        "int64 number_of_unique_values 2",
        "int32 min_value_count 3 = 5",
        "int32 max_number_of_unique_values 4 = 2000",
        "bool is_already_integerized 5",
        "repeated Item items 7",  # A map on the wire, but Python's maps refuse keys of any bytes.
        "bool offset_value_by_one_during_training 8",
    ],
    "Item": ["bytes key 1", "VocabValue value 2"],
    "VocabValue": ["int64 index 1", "int64 count 2"],
    "DiscretizedNumericalSpec": [
        "packed float boundaries 1",
        "int64 original_num_unique_values 2",
        "int64 maximum_num_bins 3 = 255",
        "int32 min_obs_in_bins 4 = 3",
    ],
    "BooleanSpec": ["int64 count_true 1", "int64 count_false 2"],
    "Unstacked": [
        "string original_name 1",
        "int32 begin_column_idx 2",
        "int32 size 3",
        "ColumnType type 4",
    ],
    "Tokenizer": [
        "Splitter splitter 1 = SEPARATOR",
        "string separator 2 =  ;,",
        r"string regex 3 = ([\S]+)",
        "bool to_lower_case 4 = true",
        "Grouping grouping 5",
    ],
    "Grouping": ["bool unigrams 1 = true", "bool bigrams 2", "bool trigrams 3"],
    "DataSpecificationGuide": [
        "repeated ColumnGuide column_guides 1",
        "ColumnGuide default_column_guide 2",
        "bool ignore_columns_without_guides 3",
        "int64 max_num_scanned_rows_to_guess_type 4 = 1000",
        "bool detect_boolean_as_numerical 5",
        "bool detect_numerical_as_discretized_numerical 6",
        "int64 max_num_scanned_rows_to_accumulate_statistics 7 = -1",
        "bool unstack_numerical_set_as_numericals 8 = true",
        "bool ignore_unknown_type_columns 9",
        "bool allow_tokenization_for_inference_as_categorical_set 10 = true",
    ],
    "ColumnGuide": [
        "string column_name_pattern 1",
        "ColumnType type 2",
        "CategoricalGuide categorial 3",
        "NumericalGuide numerical 4",
        "TokenizerGuide tokenizer 5",
        "bool allow_multi_match 6",
        "DiscretizedNumericalGuide discretized_numerical 7",
        "bool ignore_column 8",
    ],
    "CategoricalGuide": [
        "int32 min_vocab_frequency 1 = 5",
        "int32 max_vocab_count 2 = 2000",
        "bool is_already_integerized 3",
        "int64 number_of_already_integerized_values 4",
        "Override override_most_frequent_item 5",
        "repeated string vocabulary 6",
        "bool vocabulary_must_be_complete 7",
    ],
    "Override": ["string str_value 5"],
    "NumericalGuide": [],
    "TokenizerGuide": ["Tokenizer tokenizer 1"],
    "DiscretizedNumericalGuide": ["int64 maximum_num_bins 1 = 255", "int32 min_obs_in_bins 2 = 3"],
}

_class_of = declare(__name__, "proto2", _MESSAGES, _ENUMS)

DataSpecification = _class_of("DataSpecification")
DataSpecificationGuide = _class_of("DataSpecificationGuide")
ColumnSpec = _class_of("ColumnSpec")
ColumnGuide = _class_of("ColumnGuide")
