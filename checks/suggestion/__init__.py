"""The schema to adopt: one that the next healthy data set passes, and a faulty one does not."""

from .schema import suggest_schema

__all__ = ["suggest_schema"]
