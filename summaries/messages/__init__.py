"""tensorflow-metadata's statistics message, as a format to import from and export to."""

from ..feature import Form

# The field of a feature's message that holds each form of values.
FIELDS: dict[Form, str] = {
    "numbers": "num_stats",
    "strings": "string_stats",
    "bytes": "bytes_stats",
    "struct": "struct_stats",
}
