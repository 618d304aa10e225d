"""Verdicts beside TFDV's on the reference cases. docs/verdicts.md explains each difference."""

import gzip
import json
import re
from base64 import b64decode
from collections import Counter
from pathlib import Path

import pytest
from tensorflow_metadata.proto.v0.statistics_pb2 import DatasetFeatureStatisticsList

from beamgauge import infer_schema, validate
from beamgauge.core.kinds import NUMERIC
from beamgauge.core.paths import FeaturePath
from beamgauge.core.schema_index import SchemaIndex, kind_of
from support.schemas import kinds, result_of, schema_of, statistics_of

PAGE = Path(__file__).resolve().parents[2] / "docs" / "verdicts.md"
DISTANCE = re.compile("COMPARATOR_(L_INFTY|JENSEN_SHANNON_DIVERGENCE|NORMALIZED_ABS.*)_HIGH")


@pytest.fixture(scope="module")
def cases(shared):
    with gzip.open(shared / "reference" / "validation_cases.jsonl.gz") as lines:
        return list(map(json.loads, lines))


def records(case, key):
    return list(map(b64decode, case[key]))


def tfdv_statistics(case, key):
    return DatasetFeatureStatisticsList.FromString(b64decode(case[key]))


def in_order(schema):
    for holder in schema, *(f.struct_domain for f in schema.feature if f.struct_domain.feature):
        holder.feature.sort(key=lambda feature: feature.name)
    schema.string_domain.sort(key=lambda domain: domain.name)
    return schema


def test_the_inferred_schemas_are_tfdvs(cases):
    for case in cases:
        inferred = infer_schema(statistics_of(records(case, "baseline_records")))
        assert in_order(inferred) == in_order(schema_of(case["inferred_schema"])), case["name"]


class Comparison:
    def __init__(self, case, schema, result):
        self.index, self.result, self.environment = SchemaIndex(schema), result, case["environment"]
        both = b64decode(case["statistics"]) + b64decode(case["control_statistics"])
        self.hides_values = b"__BYTES_VALUE__" in both
        self.ours = set(kinds(result))
        self.theirs = {(name, kind) for name, found in case["anomalies"].items() for kind in found}
        self.theirs |= {("", kind) for kind in case["dataset_anomalies"]}
        self.parts = {
            "sparse": [
                [p.name] for f in schema.sparse_feature for p in (f.value_feature, *f.index_feature)
            ],
            "weighted": [
                p.step for f in schema.weighted_feature for p in (f.feature, f.weight_feature)
            ],
        }

    def differences(self):
        for name, kind in self.ours - self.theirs:
            yield self.only_ours(name, kind) or f"unexplained: we find {kind} in {name}"
        for name, kind in self.theirs - self.ours:
            yield self.only_theirs(name, kind) or f"unexplained: TFDV finds {kind} in {name}"

    def only_ours(self, name, kind):
        path = FeaturePath.from_string(name)
        if kind in ("BOOL_TYPE_BIG_INT", "BOOL_TYPE_SMALL_INT"):
            return "Integers in a bool domain"
        if kind == "INVALID_SCHEMA_SPECIFICATION" and name in self.parts:
            return "Types of indices and weights"
        if kind == "INT_TYPE_SMALL_INT" and list(path) in self.parts["sparse"][1:]:
            return "Negative indices"
        if kind == "INVALID_FEATURE_SHAPE" and (name, "SCHEMA_MISSING_COLUMN") in self.ours:
            return "A shape on a feature that is gone"
        if kind.startswith("ENUM") and (name, "ENUM_TYPE_INVALID_UTF8") in self.ours & self.theirs:
            return "Bytes and too many new values"
        if DISTANCE.match(kind) and self.is_numeric(path):
            return "Bins for numbers"
        return None

    def only_theirs(self, name, kind):
        path = FeaturePath.from_string(name)
        if (name, "SCHEMA_NEW_COLUMN") in self.ours and path in self.index.features:
            return "An excluded feature"
        if (name, "UNEXPECTED_DATA_TYPE") in self.ours:
            return "The wrong type"
        if (
            kind == "INVALID_FEATURE_SHAPE"
            and (name, "FEATURE_TYPE_LOW_FRACTION_PRESENT") in self.ours
        ):
            return "A required feature with a shape"
        if any(self.is_left_out(FeaturePath(part)) for part in self.parts.get(name, ())):
            return "A part that is left out"
        if DISTANCE.match(kind):
            if any(d.path == path and d.is_over_threshold for d in self.result.drift):
                return "Drift that chance explains"
            if self.is_left_out(path, "SERVING"):
                return "Skew of a feature that is not served"
            if self.is_numeric(path):
                return "Bins for numbers"
            if self.hides_values:
                return "Values that TFDV's statistics hide"
        if any(check.path == path for check in self.result.not_run):
            return "Not run"
        return None

    def is_numeric(self, path):
        feature = self.index.features[path]
        return kind_of(feature) in NUMERIC and any(d.path == path for d in self.result.drift)

    def is_left_out(self, path, environment=None):
        return self.index.is_off(path) or self.index.is_excluded(
            path, environment or self.environment
        )


def from_records(case, schema):
    control = None
    if "comparator" in case["schema"]:
        control = statistics_of(records(case, "baseline_records"), schema=schema)
    baselines = {"previous": control, "serving": control}
    return result_of(records(case, "records"), schema, environment=case["environment"], **baselines)


def from_tfdvs_statistics(case, schema):
    data, control = (tfdv_statistics(case, key) for key in ("statistics", "control_statistics"))
    baselines = {"previous": control, "serving": control}
    return validate(data, schema, environment=case["environment"], **baselines)


@pytest.mark.parametrize("judge", [from_records, from_tfdvs_statistics])
def test_each_difference_is_of_a_kind_that_the_docs_explain(cases, judge):
    differences, shared = Counter(), 0
    for case in cases:
        schema = schema_of(case["schema"])
        comparison = Comparison(case, schema, judge(case, schema))
        differences.update(
            f"{kind} of {case['name']}" if kind.startswith("unexplained") else kind
            for kind in comparison.differences()
        )
        shared += len(comparison.ours & comparison.theirs)
    explained = set(re.findall(r"^\| \*\*(.+?)\*\*", PAGE.read_text(), re.MULTILINE))
    assert set(differences) - explained == set()
    assert shared > 3 * differences.total()
    if judge is from_records:
        assert not {"Not run", "Values that TFDV's statistics hide"} & set(differences)
