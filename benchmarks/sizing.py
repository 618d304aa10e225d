"""How a job grows on a cluster: Dask's worker processes, one thread each, on this machine.

python benchmarks/sizing.py FOLDER [NAME ...]
"""

import contextlib
import io
import logging
import os
import pickle
import resource
import time
from collections import Counter
from itertools import islice
from pathlib import Path

import distributed
from measuring import repeated, tabulate

from beamgauge import read_records, write_records
from beamgauge.coders.formats import planning
from beamgauge.jobs.planning import Assignment
from beamgauge.pipelines import cli
from beamgauge.transforms.base import stages

REPEATS = int(os.environ.get("REPEATS", 2))
TASKS = int(os.environ.get("TASKS", 10_000))


def start_counting(dask_worker) -> None:
    logging.basicConfig(handlers=[logging.NullHandler()], force=True)
    keyed, read, dask_worker.counts = stages.keyed, Assignment.read, Counter()

    def counted_keyed(addressed):
        """Whatever one stage hands to the next passes through here."""
        pair = keyed(addressed)
        dask_worker.counts["shuffled"] += len(pickle.dumps(pair))
        return pair

    def counted_read(*arguments):
        dask_worker.counts["tasks"] += 1
        return read(*arguments)

    stages.keyed, Assignment.read = counted_keyed, counted_read


def counts_so_far(dask_worker) -> Counter:
    return dask_worker.counts + Counter(cpu=time.process_time())


def set_task_size(size: float) -> None:
    planning._LARGEST_TASK = size


class Cluster(distributed.LocalCluster):
    def __init__(self, workers: int, scratch: Path) -> None:
        addresses = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
        super().__init__(
            n_workers=workers, threads_per_worker=1, silence_logs=logging.CRITICAL, **addresses
        )
        self.output, self.control = scratch / "out", distributed.Client(self, set_as_default=False)
        self.control.run(start_counting)

    def close(self, *arguments, **named):
        self.control.close()
        return super().close(*arguments, **named)

    def counts(self) -> Counter:
        return sum(self.control.run(counts_so_far).values(), Counter())

    def profile(self, data: Path, repeats: int = REPEATS) -> Counter:
        """The fastest of some runs: its seconds, and what the workers counted."""
        flags = "--runner=DaskRunner", f"--dask_client_address={self.scheduler_address}"
        runs = []
        for _ in range(repeats):
            before, start = self.counts(), time.perf_counter()
            with contextlib.redirect_stdout(io.StringIO()):
                assert cli.run(["profile", str(data), "-o", str(self.output), *flags]) == 0
            runs.append(Counter(seconds=time.perf_counter() - start) + self.counts() - before)
        assert all(run["shuffled"] and run["tasks"] for run in runs), "nothing was counted"
        return min(runs, key=lambda run: run["seconds"])

    def peak_megabytes(self) -> float:
        usages = self.control.run(resource.getrusage, resource.RUSAGE_SELF).values()
        return max(usage.ru_maxrss for usage in usages) * 1024 / 1e6


def size_of(folder: Path) -> int:
    return sum(shard.stat().st_size for shard in folder.iterdir())


def many_tasks(cluster: Cluster, data: Path, folder: Path) -> dict[str, str]:
    """Small files, as they are planned and then with a task for each."""
    records = list(islice(read_records(data), 10))
    for number in range(TASKS):
        write_records(folder / f"part-{number}", records)
    runs = [cluster.profile(folder, 1)]
    cluster.control.run(set_task_size, size_of(folder) / TASKS)
    runs.append(cluster.profile(folder, 1))
    rows = {}
    for run in runs:
        title = f"{TASKS:,} small files in {run['tasks']:,} tasks"
        rows[f"{title}: seconds"] = f"{run['seconds']:.1f}"
        rows[f"{title}: workers' CPU seconds"] = f"{run['cpu']:.1f}"
        rows[f"{title}: MB shuffled"] = f"{run['shuffled'] / 1e6:.2f}"
    return rows


def measure(data: Path, scratch: Path) -> dict[str, str]:
    large = repeated(data, scratch / "large", 10)
    with Cluster(1, scratch) as cluster:
        cluster.profile(data, 1)  # So that the worker has imported everything.
        alone = cluster.profile(large)
    with Cluster(2, scratch) as cluster:
        cluster.profile(data, 1)
        small, small_peak = cluster.profile(data), cluster.peak_megabytes()
        both, large_peak = cluster.profile(large), cluster.peak_megabytes()
        # What a task itself costs shows best where the records cost least.
        tasks = many_tasks(cluster, data, scratch / "many") if data.name == "taxi" else {}
    gigabytes_more = (size_of(large) - size_of(data)) / 1e9
    return {
        "MB read": f"{size_of(data) / 1e6:,.0f}",
        "Seconds on two workers": f"{small['seconds']:.1f}",
        "Seconds at ten times the data": f"{both['seconds']:.1f}",
        "One worker over two, at ten times": f"{alone['seconds'] / both['seconds']:.2f}",
        "CPU seconds for each further GB": f"{(both['cpu'] - small['cpu']) / gigabytes_more:.1f}",
        "A worker's peak MB": f"{small_peak:.0f}",
        "A worker's peak MB at ten times": f"{large_peak:.0f}",
        "MB shuffled": f"{small['shuffled'] / 1e6:.1f}",
        "MB shuffled at ten times": f"{both['shuffled'] / 1e6:.1f}",
        **tasks,
    }


if __name__ == "__main__":
    tabulate(__doc__, measure, ("taxi", "clicks", "wide"))
