"""A history that is held in memory, and made-up visits with a feature of every sort."""

from datetime import UTC, datetime, timedelta
from functools import cache

import numpy as np
import pandas as pd
from tensorflow_metadata.proto.v0.schema_pb2 import Schema

import beamgauge
from beamgauge.history.limits import Past, assess, measure
from beamgauge.profiling.profile import state_of
from beamgauge.summaries.summarizing import summarize

MONDAY = datetime(2024, 1, 1, tzinfo=UTC)


def start_of(number, period="day"):
    if period == "month":
        return MONDAY.replace(year=2024 + number // 12, month=1 + number % 12)
    return MONDAY + timedelta(**{f"{period}s": number})


def metrics_of(data, start):
    state = state_of(beamgauge.compute_profile(pd.DataFrame(data)))
    return measure(summarize(state, beamgauge.StatsOptions(schema=Schema())), start)


class Gate:
    """Partitions are known by their numbers, and `make` gives the data of each."""

    def __init__(self, make, count, period="day"):
        self.make, self.period, self.past = make, period, []
        for _ in range(count):
            self.add()

    def add(self, data=None, status="good"):
        self.past.append(Past(*self._next(data), status))

    def assess(self, data=None, **options):
        start, metrics = self._next(data)
        return assess(metrics, start, self.past, self.period, **options)

    def messages(self, data=None, **options):
        return [finding.message for finding in self.assess(data, **options).findings]

    def replay(self, count):
        """The messages of so many more partitions, each of which is then learnt."""
        messages = []
        for _ in range(count):
            messages += self.messages()
            self.add()
        return messages

    def _next(self, data):
        number = len(self.past)
        start = start_of(number, self.period)
        return start, metrics_of(self.make(number) if data is None else data, start)


@cache
def visits(number, count=500):
    rng = np.random.default_rng(number)
    count = rng.poisson(count)
    vectors = rng.normal(size=(count, 8))
    return pd.DataFrame(
        {
            "time": start_of(number) + pd.to_timedelta(rng.integers(86_400, size=count), unit="s"),
            "price": rng.lognormal(3, 0.4, count).round(2),
            "age": rng.integers(18, 80, count),
            "country": rng.choice(["DE", "FR", "NL", "BE"], count, p=[0.4, 0.3, 0.2, 0.1]),
            "email": [f"user{n}@example.com" for n in rng.integers(10**6, size=count)],
            "clicks": [rng.integers(1000, size=n) for n in rng.integers(1, 10, count)],
            "embedding": list(vectors / np.linalg.norm(vectors, axis=1, keepdims=True)),
        }
    )


def spoilt(frame, name, share, *value):
    """With that value, or none, in the first records."""
    is_spoilt = np.arange(len(frame)) < share * len(frame)
    return frame.assign(**{name: frame[name].mask(is_spoilt, *value)})
