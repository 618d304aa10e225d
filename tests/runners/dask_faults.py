"""Loaded by Dask's workers. One dies or waits at the step for which a test leaves a file."""

import os
import signal
import time
from contextlib import suppress
from pathlib import Path

import beamgauge
from beamgauge.jobs import job
from beamgauge.jobs.aggregating import PartialStates
from beamgauge.jobs.joining import Join
from beamgauge.profiling.profiler import Profiler
from beamgauge.results import publishing
from beamgauge.results.quarantine import Quarantine
from beamgauge.results.results import Results

ORDERS = Path(os.environ["ORDERS"])


def interrupt_after(owner, method, step):
    original = getattr(owner, method)

    def interrupted(*arguments, **named):
        result = original(*arguments, **named)
        (ORDERS / f"{step}-by-{os.getpid()}").touch()
        with suppress(FileNotFoundError):
            (ORDERS / f"die-in-{step}").unlink()  # Only one worker can take the order.
            os.kill(os.getpid(), signal.SIGKILL)
        while (ORDERS / f"wait-in-{step}").exists():
            time.sleep(0.1)
        return result

    setattr(owner, method, interrupted)


interrupt_after(PartialStates, "add", "read")
interrupt_after(Quarantine, "write", "quarantine")
interrupt_after(job, "merged", "merge")
interrupt_after(Join, "merge", "join")
interrupt_after(Profiler, "verify", "verify")
interrupt_after(publishing.staging, "new_draft", "publish")
interrupt_after(Results, "publish", "the-end")
beamgauge.__version__ = os.environ.get("VERSION", beamgauge.__version__)
