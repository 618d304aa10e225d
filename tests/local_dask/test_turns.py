import dask.bag
import pytest
from dask.bag.core import groupby_tasks

from beamgauge.transforms.base.turns import in_turn


@pytest.mark.parametrize("partitions", [1, 2, 3, 8, 32, 40])
def test_each_reader_gets_a_partition_of_its_own(partitions):
    pairs = [in_turn((number, None), partitions) for number in range(partitions)]
    groups = groupby_tasks(dask.bag.from_sequence(pairs, partition_size=1), lambda pair: pair[0])
    sizes = groups.map_partitions(lambda keys: [len(keys)]).compute(scheduler="sync")
    assert (max(sizes), sum(sizes)) == (1, partitions)
