import pickle
import random
from collections import defaultdict

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from beamgauge.coders.arrow.sparse import block_from_batch
from beamgauge.coders.hashing import full_hashes
from beamgauge.coders.records import Origins
from beamgauge.joins import routing
from beamgauge.joins.index import Index
from beamgauge.joins.records import HashedRecords
from beamgauge.joins.routing import Router, portions


@pytest.fixture
def little_memory(monkeypatch):
    monkeypatch.setattr(routing, "BUFFER_BYTES", 20_000)
    monkeypatch.setattr(routing, "PORTION_BYTES", 30_000)


def blocks_of(keys, file, size=300):
    for first in range(0, len(keys), size):
        rows = np.arange(first, min(first + size, len(keys)))
        batch = pa.record_batch({"key": keys[first : first + size], "row": rows})
        block = block_from_batch(batch, Origins.within(file, rows, "row"))
        yield HashedRecords.by_key(block, block.columns[:1], block.columns[1:])


def shuffled(sides, partitions, staging):
    """The portions of a join of which each side has two readers, whose chunks come in any order."""
    chunks = []
    for side, keys in sides.items():
        routers = Router(partitions, staging), Router(partitions, staging)
        for number, records in enumerate(blocks_of(keys, side)):
            routers[number % 2].add(side, records)
        chunks += [chunk for router in routers for chunk in router.chunks()]
    random.Random(0).shuffle(chunks)
    by_number = defaultdict(list)
    for number, chunk in pickle.loads(pickle.dumps(chunks)):
        by_number[number].append(chunk)
    return [portion for part in by_number.values() for portion in portions(part, staging)]


def rows_of(records):
    if not len(records):
        return []
    assert records.columns[0].values.tolist() == records.origins.positions.tolist()
    return records.origins.positions.tolist()


@pytest.mark.parametrize(("partitions", "spills"), [(1, True), (3, True), (300, False)])
def test_repeats_and_pairs_are_those_of_pandas(little_memory, tmp_path, partitions, spills):
    rng = random.Random(partitions)
    left = [rng.choice([7, None, rng.randrange(3000), rng.randrange(3000)]) for _ in range(6000)]
    right = [rng.choice([None, float(rng.randrange(6000))]) for _ in range(2000)]
    repeats, pairs = [], {}
    staging = str(tmp_path) if spills else None
    for portion in shuffled({"left": left, "right": right}, partitions, staging):
        index = Index()
        for batch in portion.batches("left"):
            found = rows_of(index.add(batch))
            assert found == sorted(found)
            repeats += found
        for batch in portion.batches("right"):
            rows, indexed_rows = index.look_up(batch)
            theirs = rows_of(index.records.take(indexed_rows))
            pairs.update(zip(rows_of(batch.take(rows)), theirs, strict=True))

    keys = pd.Series(left).dropna()
    assert sorted(repeats) == keys.index[keys.duplicated()].tolist()
    first_rows = {key: row for row, key in keys.drop_duplicates().items()}
    assert pairs == {row: first_rows[key] for row, key in enumerate(right) if key in first_rows}
    assert any(tmp_path.iterdir()) == spills


def test_what_is_held_at_once_is_bounded_even_if_most_records_have_one_key(little_memory, tmp_path):
    keys = [*range(5000), *[0] * 20_000]
    router = Router(2, str(tmp_path))
    for records in blocks_of(keys, "file"):
        router.add("all", records)
    chunks = router.chunks()
    assert len(pickle.dumps(chunks)) < 2 * routing.BUFFER_BYTES
    for portion in portions([chunk for _, chunk in chunks], str(tmp_path)):
        index = Index()
        for batch in portion.batches("all"):
            index.add(batch)
            assert batch.nbytes + index.records.nbytes < 3 * routing.PORTION_BYTES


def test_the_earliest_record_is_in_the_first_file_by_name():
    index = Index()
    [late], [early] = blocks_of([1], "b"), blocks_of([2, 1], "a")
    assert not len(index.add(late))
    assert str(index.add(early).origins[0]) == "b, row 0"


def test_hashes_that_agree_in_one_half_are_different():
    hashes = np.array([[1, 2], [1, 3], [2, 1], [4, 3], [1, 3]], np.uint64)
    assert Index().add(HashedRecords(hashes, None, [])).hashes.tolist() == [[1, 3]]


def test_columns_of_any_shape_travel_with_their_records():
    def records(**columns):
        block = block_from_batch(pa.record_batch(columns))
        return HashedRecords(full_hashes(block.columns, block.rows), None, block.columns)

    nested = [[["a"], None, ["b", "c"]], None, [[], ["d"]]]
    structs = [[{"n": 1}, {"n": 2}], [], [{"n": 3}]]
    first = records(x=[1, None, 3], nested=nested, structs=structs)
    second = records(x=["a", "b", None], nested=nested[::-1])
    both = HashedRecords.concat([first, second, first.slice(1, 3)])
    for part in both, both.slice(2, 7), both.slice(1, 2), both.take(np.array([5, 0, 0])):
        assert (full_hashes(part.columns, len(part)) == part.hashes).all()
