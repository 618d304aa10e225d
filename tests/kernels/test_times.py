import random
from datetime import UTC, datetime, timedelta, timezone

import pytest

from beamgauge.coders.columns import Strings
from beamgauge.kernels.times import DAY, LOCAL, ZONED, read_iso

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def read(*texts):
    return read_iso(Strings.of([text.encode() for text in texts]))


def test_times_are_those_that_python_reads():
    draw, texts = random.Random(0), ["2000-02-29", "2000-02-29", "2024-12-31T23:59:59.5Z"]
    for _ in range(3000):
        zone = draw.choice([None, timezone(timedelta(minutes=draw.randint(-1439, 1439)))])
        time = datetime(1, 1, 2, tzinfo=zone) + timedelta(days=draw.uniform(0, 3_652_000))
        digits = draw.choice(["minutes", "seconds", "milliseconds", "microseconds"])
        texts += [time.isoformat(draw.choice("T "), digits), time.date().isoformat()]
    times = [datetime.fromisoformat(text) for text in texts]
    since = [time.replace(tzinfo=time.tzinfo or UTC) - EPOCH for time in times]
    microseconds, forms = read(*texts)
    assert microseconds.tolist() == [span // timedelta(microseconds=1) for span in since]
    assert forms == DAY | LOCAL | ZONED


@pytest.mark.parametrize(
    "text",
    [
        *("", "2023-02-29", "1900-02-29", "2024-04-31", "2024-13-01", "2024-00-01", "2024-01-00"),
        *("2x24-01-01", "20x4-01-01", "2024-01-01T", "2024-01-01T24:00", "2024-01-01T23:60"),
        *("2024-01-01T23:59:60", "2024-01-01T10:00:00.", "2024-01-01T10:00+1:00", "2024-01-01 "),
    ],
)
def test_what_is_no_time_or_is_unusual_is_left_to_others(text):
    assert read("2024-01-01", text) is None
