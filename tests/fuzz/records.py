"""The targets that read records, tensors and stored profiles."""

import io
import math
from contextlib import nullcontext, suppress
from functools import cache
from zlib import crc32

import numpy as np
from editing import edited

import beamgauge as bg
from beamgauge.accumulators import storage
from beamgauge.accumulators.accumulator import Subject
from beamgauge.accumulators.features.numbers import Ranks
from beamgauge.accumulators.state import State
from beamgauge.coders.formats.compression import CODECS, compress
from beamgauge.coders.formats.format import Piece
from beamgauge.coders.formats.tfrecord import TFRecord
from beamgauge.coders.tensors import RaggedTensor, SparseTensor, from_variant, to_variant
from beamgauge.core import files
from beamgauge.core.kinds import Kind
from beamgauge.core.options import Selection
from beamgauge.profiling.profiler import Profiler
from support.records import Empty, example, frames
from support.schemas import schema_of, state_from

RECORDS = [
    example({"i": [1, -1, 300], "f": [0.5, math.nan], "s": ["é", ""], "x" * 40: None}),
    example({"i": Empty(int)}, {"steps": [[1, 2], None, Empty(int)], "words": ["a" * 300]}),
]
SCHEMA = schema_of(
    """feature { name: "i" type: INT int_domain { max: 1 is_categorical: true } }
    feature { name: "wide" type: FLOAT }"""
)
SEPARATOR = b"\xfe\xfe"


def framing(data):
    """Checksums would stop every mutation, so the input is also tried framed."""
    for content in data, frames(data.split(SEPARATOR)):
        files.reading = lambda _, content=content: nullcontext(io.BytesIO(content))
        reader = TFRecord(bg.ReadOptions(on_bad_record="skip"), Selection())
        Profiler(bg.StatsOptions()).run(reader.read([Piece(files.File("file", len(content)))]))


def round_trip(decoder, encoder):
    def target(data):
        with suppress(bg.DataError):
            batch = decoder.decode(data.split(SEPARATOR))
            batch.validate(full=True)
            records = encoder.encode(batch)
            assert encoder.encode(decoder.decode(records)) == records

    return target


@cache
def full_profile():
    """Its sketches are about to shed values, which no input is long enough to make them do."""
    return state_from([example(many=list(map(str, range(20_000))), wide=list(range(1024)))])


def profile(data):
    """Short inputs are edits to a sound profile. The checksum is made right for all."""
    body = data if len(data) > 200 else edited(sound_profiles(), data)
    with suppress(bg.BeamgaugeError):
        loaded = State.from_bytes(storage.seal(body), "file")
        is_due = ("many",) in loaded.paths and crc32(data) % 16 == 0  # It is slow.
        for each in loaded, State.merged([loaded, full_profile() if is_due else loaded]):
            bg.Profile(each).statistics(
                bg.StatsOptions(schema=SCHEMA, num_rank_histogram_buckets=2)
            )
            each.to_bytes()


@cache
def sound_profiles():
    records = [record + example(w=1) for record in RECORDS]
    checked = {"schema": SCHEMA, "feature_allowlist": ["i"]}
    inexact = state_from([example(many="x", wide=[-1, 2000])])
    inexact.groups[Subject(path=("wide",), kind=Kind.INT, depth=1)]["ranks"].merge(
        Ranks.restore({"integral": True, "exact": False, "values": b"", "weights": b""})
    )
    made = (
        state_from(records[1:]),
        state_from(records[:1], enable_semantic_domain_stats=True),
        state_from(records, slices=["i=1"], **checked),
        state_from(records, weight_feature="w", **checked),
        inexact,
    )
    return [each.to_bytes()[len(storage.seal(b"")) :] for each in made]


def variants(data):
    with suppress(bg.DataError):
        found = from_variant(data)
        for tensor in found.flat if isinstance(found, np.ndarray) else [found]:
            once = to_variant(tensor)
            assert to_variant(from_variant(once)) == once


def variant_seeds():
    yield to_variant(
        RaggedTensor(np.array([b"a", b"bc"], object), [np.array([0, 2]), np.array([0, 0, 2])])
    )
    yield to_variant(
        SparseTensor(np.array([[0, 1], [2, 0]]), np.array([1.5, 2], np.float32), np.array([3, 2]))
    )


TARGETS = {
    "framing": (
        framing,
        lambda: [*RECORDS, *(compress(frames(RECORDS), c) for c in ["none", *CODECS])],
    ),
    "examples": (
        round_trip(bg.ExampleDecoder(), bg.ExampleEncoder()),
        lambda: [SEPARATOR.join(RECORDS)],
    ),
    "sequence_examples": (
        round_trip(bg.SequenceExampleDecoder(), bg.SequenceExampleEncoder()),
        lambda: [SEPARATOR.join(RECORDS)],
    ),
    "profile": (profile, lambda: [*sound_profiles(), *(bytes([n]) * n for n in range(1, 20))]),
    "variants": (variants, variant_seeds),
}
