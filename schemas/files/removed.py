"""Fields that tensorflow-metadata has removed, and that older schemas still have.

Text and JSON are read as a Schema that has them again. In the real one they are unknown fields,
just as if the file had been binary.
"""

from functools import cache
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from google.protobuf import struct_pb2 as struct_pb2  # Lets text and JSON name a Struct in an Any.
from tensorflow_metadata.proto.v0 import schema_pb2

# The name of each, by its message and number. All are strings.
REMOVED = {("NaturalLanguageDomain", 4): "location_constraint_regex"}


@cache
def _schema_class() -> Any:
    pool = descriptor_pool.DescriptorPool()

    def add_imports(file: Any) -> None:
        for imported in file.dependencies:
            add_imports(imported)
            pool.AddSerializedFile(imported.serialized_pb)

    add_imports(schema_pb2.DESCRIPTOR)
    file = descriptor_pb2.FileDescriptorProto.FromString(schema_pb2.DESCRIPTOR.serialized_pb)
    messages = {message.name: message for message in file.message_type}
    for (message, number), name in REMOVED.items():
        messages[message].ClearField("reserved_range")
        messages[message].field.add(
            name=name, number=number, type="TYPE_STRING", label="LABEL_OPTIONAL"
        )
    pool.Add(file)
    return message_factory.GetMessageClass(
        pool.FindMessageTypeByName(schema_pb2.Schema.DESCRIPTOR.full_name)
    )


def with_removed_fields(schema: schema_pb2.Schema | None = None) -> Any:
    """A copy of the schema, or an empty one, in which the removed fields have their names."""
    return _schema_class().FromString(b"" if schema is None else schema.SerializeToString())


def as_schema(message: Any) -> schema_pb2.Schema:
    return schema_pb2.Schema.FromString(message.SerializeToString())
