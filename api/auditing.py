"""The audit, in memory."""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from tensorflow_metadata.proto.v0 import schema_pb2

from ..audits.content import Content, Preview
from ..audits.job import Auditor
from ..audits.result import AuditResult
from ..audits.roles import SERVING, TEST, TRAIN
from ..coders.blocks import Block
from ..coders.reading import Data, blocks_of, options_for
from ..core.errors import OptionError
from ..core.files import PathName
from ..core.options import AuditOptions, ReadOptions, Rule, StatsOptions
from ..jobs.job import Job
from ..jobs.keys import Key
from ..jobs.stages import Addressed, run_in_threads
from ..profiling.profile import Profile
from ..results.data import results_folder
from ..schemas.files import schema_from


def audit(
    train: Data,
    *,
    label: str | None = None,
    id: str | Sequence[str] | None = None,
    test: Data | None = None,
    serving: Data | None = None,
    ignore: str | Sequence[str] | None = None,
    float_tolerance: float = AuditOptions.float_tolerance,
    sample_seed: int = 0,
    schema: schema_pb2.Schema | PathName | None = None,
    rules: Sequence[Rule] = (),
    read_options: ReadOptions | None = None,
) -> AuditResult:
    """Look for leaks, duplicates, overlap, skew and features of no use, before training.

    Args:
        train: The training data: a table, RecordBatches, or the files that paths or globs name.
        label: The feature that a model is to predict. The others are ranked by how well they do.
        id: The feature, or features, that identify a record.
        test: Data to search for training records, for drift and for new categories.
        serving: Logged records, to compare with the training records of the same ids.
        ignore: Features that no model will be given.
        float_tolerance: How far a float may differ at serving: by this share, or below 1 by this.
        sample_seed: Which sample the features are ranked on, if the data is large.
        schema: A schema, or its path. It types the features, and the training data is checked too.
        rules: Severities and tolerances for the findings.
        read_options: For those of the data sets that are files.

    Examples:
        >>> found = beamgauge.audit(frame, test=frame[:2])
        >>> found.duplicates, found.shared_records
        (0, 2)
    """
    options = AuditOptions.of(label, id, ignore, float_tolerance, sample_seed)
    given = {TRAIN: train, TEST: test, SERVING: serving}
    sides = {side: data for side, data in given.items() if data is not None}
    if any(isinstance(data, Profile) or results_folder(data) for data in sides.values()):
        raise OptionError("an audit compares records, which a profile does not hold: give the data")
    auditor = Auditor(options, list(sides), StatsOptions(schema=schema_from(schema)), rules)
    blocks, previews = {}, {}
    for side, data in sides.items():
        reading = options_for(data, sides.values(), read_options)
        unread = blocks_of(data, reading, auditor.selection)
        blocks[side], previews[side] = _previewed(unread)
    content = Content(previews[TRAIN], previews[TEST]) if TEST in sides else None
    with tempfile.TemporaryDirectory() as staging:
        job = auditor.job(content, staging)
        read = [*auditor.no_records(), *_read(job, blocks)]
        [(_, result)] = run_in_threads(job.after_reading(), read, threads=1)
    return result


def _previewed(blocks: Iterator[Block]) -> tuple[Iterable[Block], Preview]:
    first = []
    for block in blocks:
        first.append(block)
        if block.rows:
            break
    return chain(first, blocks), Preview.merged(map(Preview.of, first))


def _read(job: Job, blocks: dict[str, Iterable[Block]]) -> Iterator[Addressed]:
    reader = job.new_reader(1)
    for side, of_side in blocks.items():
        for block in of_side:
            yield from reader.add(Key(side), block)
    yield from reader.close()
