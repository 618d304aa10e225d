"""Running stages in other processes of this machine, for work that holds Python's lock."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterable, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from multiprocessing.connection import Connection
from typing import Any

from ..core.errors import BeamgaugeError
from .stages import Addressed, Stage, run_stages

_CHUNKS_FOR_A_PROCESS = 8


def run_in_processes(
    stages: Sequence[Stage], start: Iterable[Addressed], processes: int
) -> list[Addressed]:
    """As `run_in_threads`, for stages and values that can be pickled."""
    context = multiprocessing.get_context("spawn")  # Arrow has threads, so a fork is not safe.
    their_end, our_end = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(processes, context, _start_worker, (their_end, gc.get_threshold()))

    def map_in_chunks(function: Any, groups: Sequence[Any]) -> Iterable[Any]:
        size = 1 + len(groups) // (processes * _CHUNKS_FOR_A_PROCESS)
        # `pool.map` cancels calls after an error, and Python 3.11 then prints a second traceback.
        chunks = (groups[first : first + size] for first in range(0, len(groups), size))
        calls = [pool.submit(_map_chunk, function, chunk) for chunk in chunks]
        return (output for call in calls for output in call.result())

    try:
        return run_stages(stages, start, map_in_chunks)
    except BrokenExecutor:
        raise BeamgaugeError(
            "a worker was killed; if memory ran out, give fewer --workers"
        ) from None
    finally:
        our_end.close()
        pool.shutdown()


def _map_chunk(function: Any, chunk: Sequence[Any]) -> list[Any]:
    return list(map(function, chunk))


def _start_worker(pipe: Connection, gc_threshold: tuple[int, ...]) -> None:
    """A worker ends when the pipe closes, as it does even if the parent is killed."""

    def end_with_parent() -> None:
        pipe.poll(None)
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent tells of Ctrl-C.
    gc.set_threshold(*gc_threshold)
    threading.Thread(target=end_with_parent, daemon=True).start()
