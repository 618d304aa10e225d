"""Kernels refuse arrays that do not fit together, and never read outside them."""

import numpy as np
import pytest

from beamgauge.coders.columns import Column, Level, Strings
from beamgauge.coders.records import Records
from beamgauge.core.kinds import Kind
from beamgauge.kernels.checks import StringSet
from beamgauge.kernels.decoding import decode
from beamgauge.kernels.encoding import encode
from beamgauge.kernels.feeding import feed
from beamgauge.kernels.framing import make_frames
from beamgauge.kernels.frequencies import Frequencies, hashes
from beamgauge.kernels.moments import Moments
from beamgauge.kernels.spreading import spread

DATA = np.zeros(4, np.uint8)
BAD_OFFSETS = [[0, 5], [-1, 2], [3, 2], [0, 2**63 - 1], [0, -(2**63)]]


def column(slots, offsets, values=None):
    level = Level(np.array(slots), np.array(offsets))
    return Column(("x",), Kind.INT, (level,), np.arange(4) if values is None else values)


@pytest.mark.parametrize("offsets", BAD_OFFSETS)
def test_offsets_outside_the_data(offsets):
    bounds = np.array(offsets)
    records, strings = Records(DATA, bounds[:1], bounds[1:]), Strings(bounds, DATA)
    for call in (
        lambda: decode(records, True, None, 10),
        lambda: make_frames(records),
        lambda: hashes(strings),
        lambda: StringSet([]).non_members(strings),
        lambda: feed([(column([0], offsets), None, [])]),
        lambda: encode(1, [(b"x", column([0], offsets))], None),
    ):
        with pytest.raises(ValueError, match="offsets do not fit"):
            call()


@pytest.mark.parametrize("slot", [-1, 2])
def test_slots_outside_the_rows(slot):
    with pytest.raises(ValueError, match="no weight"):
        feed([(column([slot], [0, 1]), np.ones(2), [])])
    with pytest.raises(ValueError, match="slots must ascend"):
        spread(np.array([slot]), np.array([0, 1]), 2)


@pytest.mark.parametrize(
    ("sink", "values"),
    [(Frequencies(), None), (Moments(False), None), (Moments(True), np.ones(4, np.int32))],
)
def test_values_of_another_type(sink, values):
    with pytest.raises(TypeError):
        feed([(column([0], [0, 4], values), None, [([sink], 0, 1)])])
