"""Seeded samples of records."""

import os
from zlib import crc32

import numpy as np

from ..core.files import identity
from ..core.options import Selection
from .columns import Indices
from .records import Origins


def sample_by_location(origins: Origins, selection: Selection) -> Indices:
    """The rows to keep. A record's fate depends on its file's path and its position alone."""
    salts = np.array([crc32(os.fsencode(identity(file))) for file in origins.files])
    return sample(salts[origins.file_indices], origins.positions, selection)


def sample(salts: Indices, positions: Indices, selection: Selection) -> Indices:
    draws = _mix(draws_for(salts, selection.sample_seed) + positions.astype(np.uint64))
    return np.flatnonzero((draws >> np.uint64(11)) < (selection.sample_rate or 1) * 2.0**53)


def draws_for(numbers: np.ndarray, seed: int) -> np.ndarray:
    """For each number, 64 bits that are as good as random, and that the seed decides."""
    return _mix(_mix(np.array([seed % 2**64], np.uint64)) + numbers.astype(np.uint64))


def _mix(bits: np.ndarray) -> np.ndarray:
    """Steele, Lea and Flood's SplitMix64."""
    bits = bits * np.uint64(0x9E3779B97F4A7C15) + np.uint64(1)
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
        bits = (bits ^ bits >> np.uint64(shift)) * np.uint64(factor)
    return bits ^ bits >> np.uint64(31)
