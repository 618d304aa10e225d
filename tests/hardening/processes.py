"""The command in a process that is capped in memory and time, and can be stopped at any step."""

import itertools
import logging
import multiprocessing
import os
import resource
import signal
import sys
import tempfile
import threading
from typing import NamedTuple

from beamgauge.pipelines import cli

# Each process is forked from one that has done the imports, which take longer than a job.
_PROCESSES = multiprocessing.get_context("forkserver")
_PROCESSES.set_forkserver_preload(
    ["pytest", "beamgauge.pipelines.jobs", "beamgauge.pipelines.running"]
)
_CAPS = {resource.RLIMIT_DATA: 2 << 30, resource.RLIMIT_CPU: 60}
_CHANGES = "os.mkdir", "os.rename", "os.remove", "os.rmdir"


class Stop(NamedTuple):
    signal: int
    step: int  # Before this change to the disk, counted from 0.
    delay: float = 0  # Or so many seconds after it.


class Ended(NamedTuple):
    status: int  # Negative for a signal that was not caught.
    err: str
    steps: int


def run(arguments, stop=None):
    steps = _PROCESSES.RawValue("i")
    with tempfile.NamedTemporaryFile("r") as err:
        process = _PROCESSES.Process(target=_main, args=(arguments, stop, steps, err.name))
        process.start()
        process.join(600)
        if process.exitcode is None:
            process.kill()
            raise TimeoutError(f"{arguments} hangs, given {stop}")
        return Ended(process.exitcode, err.read(), steps.value)


def _main(arguments, stop, steps, err):
    for limit, most in _CAPS.items():
        resource.setrlimit(limit, (most, most))
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    os.dup2(os.open(err, os.O_WRONLY), 2)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell's `&` turns it off.
    logging.root.handlers.clear()  # Beam added one, since the command did not import it.
    numbers = itertools.count()

    def watch(event, details):
        if event in _CHANGES or (event == "open" and details[2] & os.O_WRONLY):
            step = next(numbers)
            steps.value = step + 1
            if stop and step == stop.step and stop.delay:
                threading.Timer(stop.delay, os.kill, [os.getpid(), stop.signal]).start()
            elif stop and step == stop.step:
                os.kill(os.getpid(), stop.signal)

    sys.dont_write_bytecode = True
    sys.addaudithook(watch)
    sys.argv[1:] = map(str, arguments)
    cli.main()
