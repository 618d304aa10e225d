"""Schemas in files: as text, as binary or as JSON, whichever the content is."""

from .stored import StoredSchema, load_schema, schema_from
from .text import schema_text

__all__ = ["StoredSchema", "load_schema", "schema_from", "schema_text"]
