from datetime import timedelta

import numpy as np
import pytest

from support.limits import Gate, start_of

COUNT = 50


def dated(at, seed):
    """No name says what its column is."""
    return {
        "x": np.random.default_rng(seed).normal(size=COUNT),
        "a": at.year,
        "b": at.month,
        "c": at.day,
        "d": at.strftime("%B"),
        "e": at.strftime("%Y-%m"),
        "f": at.strftime("%Y-%m-%d"),
        "g": at.date(),
        "h": at.date().replace(day=1),
        "i": at.strftime("%A"),
        "j": at.isoweekday(),
        "k": int(at.weekday() >= 5),
        "l": int(at.strftime("%Y%m%d")),
        "m": at.isocalendar().week,
    }


def day(number):
    return dated(start_of(number), number)


@pytest.fixture(scope="module")
def january():
    return Gate(day, 24)


def test_a_calendar_passes_into_a_new_month_from_the_ninth_day_on():
    assert Gate(day, 8).replay(26) == []


@pytest.mark.parametrize(("period", "count"), [("hour", 20), ("month", 11)])
def test_a_calendar_passes_its_first_midnight_and_its_first_new_year(period, count):
    def partition(number):
        columns = dated(start_of(number, period), number)
        return {name: columns[name] for name in "xabcdefghl"}

    assert Gate(partition, count, period).replay(6) == []


@pytest.mark.parametrize(("name", "days"), [("a", 400), ("b", 90), ("f", 3), ("g", 1), ("l", 9)])
def test_a_calendar_fails_once_it_is_behind(name, days, january):
    old = dated(start_of(24) - timedelta(days), 24)
    [finding] = january.assess(day(24) | {name: old[name]}).findings
    assert finding.path == (name,)


def counted(number):
    rng = np.random.default_rng(number)
    serials = 9000 + COUNT * number + np.arange(COUNT)
    return {
        "a": serials,
        "b": [f"INV-{serial}" for serial in serials],
        "c": [rng.bytes(16).hex() for _ in serials],
        "d": rng.integers(2**62, size=COUNT),
        "e": number,
        "f": f"run-{rng.bytes(4).hex()}",
    }


def test_counters_and_ids_pass_as_they_grow_and_fail_if_they_start_again():
    gate = Gate(counted, 8)
    assert gate.replay(16) == []
    [finding] = gate.assess(counted(24) | {"a": np.arange(COUNT)}).findings
    assert finding.path == ("a",)
    [finding] = gate.assess(counted(24) | {"c": counted(24)["c"][0]}).findings
    assert finding.path == ("c",)
