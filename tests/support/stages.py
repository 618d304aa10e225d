"""Stages that another process can import."""

import os
import time

from beamgauge.core.errors import DataError


def total_and_pid(numbers):
    yield sum(numbers), os.getpid()


def refuse(numbers):
    """The others would outlast the test, if the first's error did not end them."""
    if 0 in numbers:
        raise DataError("refused")
    time.sleep(600)


def die(_):
    os._exit(9)
