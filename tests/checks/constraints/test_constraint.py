"""No field of a schema is ignored, and docs/constraints.md shows every constraint as it is."""

import re
from pathlib import Path

import pytest
import yaml
from google.protobuf import text_format
from tensorflow_metadata.proto.v0 import schema_pb2

from beamgauge import infer_schema
from beamgauge.checks.checklist import Checklist
from beamgauge.checks.constraints import DESCRIPTIVE, FAMILIES
from beamgauge.checks.constraints.constraint import Constraint
from support.records import example
from support.schemas import result_of, schema_of, statistics_of

PAGE = Path(__file__).resolve().parents[3] / "docs" / "constraints.md"
ROWS = re.findall(r"^\| `(.*?)` \| `(.*?)` \| `(\w+)`: (.*) \|$", PAGE.read_text(), re.MULTILINE)


def fields_of(descriptor, found):
    for field in descriptor.fields:
        name = field.full_name.removeprefix("tensorflow.metadata.v0.")
        inner = field.message_type
        if inner and inner.GetOptions().map_entry:
            inner = inner.fields_by_name["value"].message_type
        if name not in found:
            found.add(name)
            if inner and inner.full_name != "google.protobuf.Any":
                fields_of(inner, found)
    return found


def test_every_field_of_a_schema_is_checked_or_descriptive():
    declared = " ".join([DESCRIPTIVE, *(family.FIELDS for family in FAMILIES)]).split()
    assert sorted(declared) == sorted(fields_of(schema_pb2.Schema.DESCRIPTOR, set()))


def records_in(cell):
    listed, _, times = cell.partition(" × ")
    return [example(features) for features in yaml.safe_load(f"[{listed}]")] * int(times or 1)


def schema_in(cell, records):
    """The cell is part of the feature x, or of the schema. Types are taken from the records."""
    schema = schema_of('feature { name: "x" }')
    try:
        text_format.Merge(cell, schema.feature[0])
    except text_format.ParseError:
        schema = schema_of(cell)
    declared = {feature.name: feature for feature in schema.feature}
    for seen in infer_schema(statistics_of(records[:1])).feature:
        feature = declared.get(seen.name) or schema.feature.add(name=seen.name)
        if not feature.HasField("type"):
            feature.type = seen.type
    return schema


def findings_in(declaration, cell):
    records, baseline = records_in(cell), statistics_of([example(x="a")] * 100)
    schema = schema_in(declaration, records)
    environment = "SERVING" if "SERVING" in declaration else None
    baselines = dict.fromkeys(("previous", "serving", "previous_version"), baseline)
    return result_of(records, schema, environment=environment, **baselines).findings


@pytest.mark.parametrize(("declaration", "records", "kind", "message"), ROWS)
def test_an_example_gives_its_finding(declaration, records, kind, message):
    finding = findings_in(declaration, records)[0]
    assert (finding.kind, f"**{finding.headline}.** {finding.message}.") == (kind, message)


def descendants(type_):
    return {found for child in type_.__subclasses__() for found in (child, *descendants(child))}


def test_the_table_has_every_constraint():
    shown = {
        type(constraint)
        for declaration, records, *_ in ROWS
        for constraint in Checklist(schema_in(declaration, records_in(records))).constraints
    }
    unshown = {type_ for type_ in descendants(Constraint) if not descendants(type_)} - shown
    # The first two come with the data, and the page's prose has the rest.
    expected = {"Unlisted", "Excluded", "Untyped", "ShareAsBefore"}
    ours = {t for t in unshown if t.__module__.startswith("beamgauge.checks.constraints")}
    assert {t.__name__ for t in ours} == expected
