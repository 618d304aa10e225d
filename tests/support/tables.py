"""Reading tables as the product does, and saying plainly what came of it."""

from collections import defaultdict

from tensorflow_metadata.proto.v0 import schema_pb2

from beamgauge.coders.reading import blocks_of
from beamgauge.core.kinds import Kind
from beamgauge.core.options import ReadOptions, Selection


def typed(**types):
    schema = schema_pb2.Schema()
    for name, type_ in types.items():
        schema.feature.add(name=name, type=type_)
    return schema


def read(data, schema=None, only=None, **options):
    return list(blocks_of(data, ReadOptions(**options), Selection(schema=schema, only=only)))


def contents(blocks):
    """By "name KIND", the (row, value) of every value."""
    found = defaultdict(list)
    for block in blocks:
        for column in block.columns:
            if column.kind not in (Kind.NONE, Kind.STRUCT) and len(column.values):
                rows = column.value_rows()
                rows = block.origins.positions[rows] if block.origins else rows
                pairs = zip(rows.tolist(), column.values.tolist(), strict=True)
                found[f"{'.'.join(column.path)} {column.kind}"] += pairs
    return dict(found)


def values(blocks):
    return {name: [value for _, value in pairs] for name, pairs in contents(blocks).items()}


def damage(blocks):
    return [(d.location.position, d.rest_of_file) for block in blocks for d in block.damage]
