"""Checking records one by one: which fail, and why."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from tensorflow_metadata.proto.v0 import schema_pb2

from ..checks.checklist import Checklist
from ..checks.user.check import EachRecord
from ..coders.arrow.frames import is_row
from ..coders.decoding import decode_block
from ..coders.lazy import take_rows
from ..coders.records import Records
from ..core.errors import OptionError
from ..core.options import Rule, StatsOptions
from ..profiling.failing import is_frame, reasons_by_row
from ..profiling.profiler import Profiler
from ..profiling.sorting import Reason, SortedBlock


class RecordValidator:
    """Checks records one by one, as a server needs to. Threads may share it.

    Args:
        schema: What each record must pass.
        checks: Checks of your own, with `row` or `in`. The others need all the records.
        environment: The schema's environment that the records are from.
        rules: A finding that a rule lowers to a warning or a note fails no record.
        vocab_paths: The file of each vocabulary that the schema names.

    Examples:
        >>> validator = beamgauge.RecordValidator(checks=[{"row": "price > 0"}])
        >>> validator.validate({"price": 9.5})
        []
        >>> list(validator.validate_batch(frame))
        [2]
    """

    def __init__(
        self,
        schema: schema_pb2.Schema | None = None,
        *,
        checks: Sequence[Any] | None = None,
        environment: str | None = None,
        rules: Sequence[Rule] = (),
        vocab_paths: Mapping[str, Any] | None = None,
    ) -> None:
        options = StatsOptions(
            schema=schema, environment=environment, vocab_paths=vocab_paths, checks=checks
        )
        self._profiler = Profiler(options)
        checklist = Checklist.of(options, self._profiler.settings, rules)
        if schema is None and not checks:
            raise TypeError("a RecordValidator needs a schema or checks")
        for check in checklist.user_checks:
            if not isinstance(check, EachRecord):
                raise OptionError(
                    f"{check.place}: a RecordValidator sees one record at a time, so it takes only "
                    f"checks with `row` or `in`, and not {check.check_name!r}"
                )
        if schema is not None:
            checklist.require_sound().require_known_features()
        self._rules = checklist.rules

    def validate(self, record: bytes | Mapping[str, Any]) -> list[Reason]:
        """Why a dict, or a serialized Example or SequenceExample, fails; nothing if it passes."""
        if is_frame(record):
            raise TypeError(
                f"expected a dict or a serialized record, not {type(record).__name__}; "
                "give a frame to validate_batch, or one of its rows as a dict"
            )
        return self.validate_batch([record]).get(0, [])

    def validate_batch(self, records: Any) -> dict[int, list[Reason]]:
        """For a frame, dicts or serialized records: each failing row's reasons, by its index."""
        if not (is_frame(records) or isinstance(records, pa.Array)):
            records = list(records)
        if is_frame(records) or (isinstance(records, list) and any(map(is_row, records[:1]))):
            return reasons_by_row(records, self._profiler, self._rules)
        checked = self._profiler.check(decode_block(Records.of(records)))
        return SortedBlock.of(checked, self._rules).reasons()


def split_batch(batch: pa.RecordBatch, rows: list[int]) -> tuple[pa.RecordBatch, pa.RecordBatch]:
    """The batch without these rows, and these rows."""
    chosen = np.array(rows, np.int64)
    others = np.delete(np.arange(len(batch)), chosen)
    return take_rows(batch, others) if rows else batch, take_rows(batch, chosen)
