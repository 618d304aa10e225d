import multiprocessing
import os

import pytest

from beamgauge import BeamgaugeError, DataError
from beamgauge.jobs.processes import run_in_processes
from beamgauge.jobs.stages import Stage
from support.stages import die, refuse, total_and_pid


def test_other_processes_give_the_outputs_in_order():
    start = [(number % 50, number) for number in range(100)]
    outputs = run_in_processes([Stage("Add", total_and_pid)], start, 2)
    assert [total for total, _ in outputs] == [2 * number + 50 for number in range(50)]
    assert os.getpid() not in {pid for _, pid in outputs}


@pytest.mark.parametrize(
    ("run", "error", "message"),
    [(refuse, DataError, "refused"), (die, BeamgaugeError, "a worker was killed")],
)
def test_a_failure_is_told_and_leaves_no_worker(run, error, message):
    before = set(multiprocessing.active_children())
    with pytest.raises(error, match=message):
        run_in_processes([Stage("Fail", run)], [(number, number) for number in range(40)], 2)
    assert set(multiprocessing.active_children()) <= before
