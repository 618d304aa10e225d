"""The names and sizes that programs written for TFDV refer to."""

from ..accumulators.accumulator import EVERYTHING

DEFAULT_SLICE_KEY = EVERYTHING
INVALID_SLICE_KEY = "Invalid Slice"
METRICS_NAMESPACE = "beamgauge"
DEFAULT_DESIRED_INPUT_BATCH_SIZE = 1000
# Only statistics that TFDV made hold these in place of values.
NON_UTF8_PLACEHOLDER = "__BYTES_VALUE__"
LARGE_BYTES_PLACEHOLDER = "__LARGE_BYTES__"
