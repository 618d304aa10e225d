"""The statistics of a pandas DataFrame."""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from typing import Any

from tensorflow_metadata.proto.v0.statistics_pb2 import DatasetFeatureStatisticsList

from ...accumulators.state import State
from ...coders.reading import blocks_of
from ...core.errors import OptionError
from ...core.options import ReadOptions, StatsOptions
from ...profiling.profile import Profile
from ...profiling.profiler import Profiler


def generate_statistics_from_dataframe(
    dataframe: Any, stats_options: StatsOptions | None = None, n_jobs: int = 1
) -> DatasetFeatureStatisticsList:
    """The statistics of a frame.

    Args:
        dataframe: A frame of pandas, polars or Arrow.
        stats_options: What to compute.
        n_jobs: How many threads share the rows; -1 means one for each core.

    Examples:
        >>> beamgauge.generate_statistics_from_dataframe(frame).datasets[0].num_examples
        3
    """
    if n_jobs < 1 and n_jobs != -1:
        raise OptionError(f"n_jobs must be positive, or -1 for all cores, not {n_jobs}")
    threads = n_jobs if n_jobs > 0 else os.cpu_count() or 1
    options = stats_options or StatsOptions()
    profiler = Profiler(options)
    blocks = list(blocks_of(dataframe, ReadOptions(), profiler.selection))

    def profile_share(first: int) -> State:
        own, state = Profiler(options), profiler.new_state()
        for block in blocks[first::threads]:
            own.add(state, block)
        return state

    with ThreadPoolExecutor(threads) as pool:
        state = reduce(State.absorb, pool.map(profile_share, range(threads)))
    return Profile(profiler.verify(state)).statistics(options)
