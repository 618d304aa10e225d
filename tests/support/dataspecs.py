"""Guides and dataspecs, in forms that are short to write and to compare."""

import numpy as np
import pytest
from google.protobuf import json_format, text_format

from beamgauge import DataSpecification, DataSpecificationGuide
from support.records import example


def guide(text):
    return text_format.Parse(text, DataSpecificationGuide())


def guide_for_x(text):
    return guide(f'column_guides {{ column_name_pattern: "x" {text} }}')


def dataspec(text):
    return text_format.Parse(text, DataSpecification())


def items(column):
    """The vocabulary with its counts, in the order of the indices."""
    ordered = sorted(column.categorical.items, key=lambda item: item.value.index)
    return [(item.key, item.value.count) for item in ordered]


def fields(spec):
    """Each field that is set, by its path. Columns go by name, and vocabularies by item."""

    def flattened(value, path):
        if not isinstance(value, dict) or not value:
            return {path: value}
        pairs = (flattened(inner, f"{path}.{key}") for key, inner in value.items())
        return {key: inner for found in pairs for key, inner in found.items()}

    plain = json_format.MessageToDict(spec, preserving_proto_field_name=True)
    found = {"order": [column.name for column in spec.columns]}
    for column in plain.pop("columns", []):
        if "items" in column.get("categorical", ()):
            column["categorical"]["items"] = {
                item["key"]: item["value"] for item in column["categorical"]["items"]
            }
        found |= flattened(column, column.pop("name"))
    return found | plain


def differences(ours, theirs, deviation=1e-12):
    """The paths of the fields that differ. Sums may be rounded in another order."""
    ours, theirs = fields(ours), fields(theirs)

    def expected(path):
        value = theirs.get(path)
        if path.endswith((".mean", ".standard_deviation")) and isinstance(value, float):
            return pytest.approx(value, rel=1e-12 if path.endswith(".mean") else deviation)
        return value

    return {path for path in ours | theirs if ours.get(path) != expected(path)}


# For `random_records`.
GUIDES = [
    "",
    """detect_numerical_as_discretized_numerical: true detect_boolean_as_numerical: true
    default_column_guide {
      categorial { min_vocab_frequency: 2 max_vocab_count: 7 }
      discretized_numerical { maximum_num_bins: 12 }
    }""",
    """column_guides { column_name_pattern: "skew.*" type: CATEGORICAL }
    column_guides { column_name_pattern: "real" type: CATEGORICAL }
    column_guides { column_name_pattern: "word" categorial { vocabulary: ["w2", "no", "w1"] } }
    column_guides { column_name_pattern: "flag" type: HASH }
    column_guides {
      column_name_pattern: "text" type: CATEGORICAL_SET
      tokenizer { tokenizer { grouping { bigrams: true trigrams: true } } }
    }""",
    """ignore_columns_without_guides: true
    column_guides { column_name_pattern: "real" type: DISCRETIZED_NUMERICAL }
    column_guides {
      column_name_pattern: "skewed" type: CATEGORICAL categorial { is_already_integerized: true }
    }""",
]


def random_records(random, count):
    """Records with a feature of each sort, now and then absent."""

    def words(most):
        return [f"w{n}" for n in random.zipf(1.6, random.integers(1, most + 1))]

    def record():
        features = {
            "flag": int(random.integers(2)),
            "skewed": int(min(random.zipf(1.4), 500)),
            "real": random.choice(
                [np.nan, 0, round(random.normal() * 64) / 8], p=[0.1, 0.2, 0.7]
            ).item(),
            "word": words(1),
            "tags": words(4),
            "text": " ".join(words(5)).title(),
            "vector": (random.integers(-9, 9, 3) / 2).tolist(),
            "indices": random.integers(20, size=random.integers(1, 4)).tolist(),
        }
        return example({name: v for name, v in features.items() if random.random() < 0.9})

    return [record() for _ in range(count)]
