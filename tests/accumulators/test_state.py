from beamgauge.accumulators.state import State
from support.records import example
from support.schemas import state_from


def test_joining_leaves_the_parts_as_they_are_even_where_they_overlap():
    parts, whole = [state_from([example(x=n)] * n) for n in (2, 3)], State()
    before = [part.to_bytes() for part in parts]
    for part in parts:
        whole.join(part)
    assert whole.records == 5
    assert [part.to_bytes() for part in parts] == before
