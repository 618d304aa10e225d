"""Faults to plant in a partition of real data. Each list gives one of every kind that fits it."""

from collections.abc import Collection, Iterator
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pandas as pd
from pandas.api.types import is_datetime64_any_dtype, is_integer_dtype, is_numeric_dtype

T = TypeVar("T")


class Fault(NamedTuple):
    kind: str
    records: pd.DataFrame
    touched: Collection[str] = ()  # The features, unless it is a fault of whole records.


class Planter:
    def __init__(
        self,
        today: pd.DataFrame,
        before: pd.DataFrame,
        spared: Collection[str],
        rng: np.random.Generator,
    ) -> None:
        self.today, self.before, self.rng = today, before, rng
        self.names = [c for c in today if c not in spared and today[c].notna().mean() >= 0.5]
        self.numbers = [c for c in self.names if is_numeric_dtype(today[c])]
        self.strings = [c for c in self.names if c not in self.numbers]
        self.shares = {c: today[c].value_counts(normalize=True) for c in self.names}

    def gross(self) -> Iterator[Fault]:
        today, shares, names, strings = self.today, self.shares, self.names, self.strings
        for c in self._one_of([c for c in self.numbers if shares[c].get(0, 0) < 0.5]):
            yield self._changed("unit", c, today[c] * int(self.rng.choice([10, 60, 100, 1000])))
        for c in self._one_of(names):
            yield self._masked("nulls", c, 0.4)
        for c in self._one_of(names):
            default = "unknown" if c in strings else -1 if shares[c].get(0, 0) > 0.1 else 0
            yield self._masked("default", c, 0.25, default)
        for c in self._one_of([c for c in names if shares[c].iloc[0] < 0.5]):
            yield self._changed("stuck", c, today[c].mask(today[c].notna(), shares[c].index[0]))
        cased = [c for c in strings if (today[c].str.swapcase() != today[c]).mean() > 0.5]
        for c in self._one_of(cased):
            yield self._changed("case", c, today[c].str.swapcase())
        for c in self._one_of(strings):
            yield self._masked("spaces", c, 0.2, today[c] + " ")
        pairs = [(a, b) for a in names for b in names if a < b and today[a].dtype == today[b].dtype]
        for a, b in self._one_of([(a, b) for a, b in pairs if _differ(today[a], today[b])]):
            yield Fault("swap", today.assign(**{a: today[b], b: today[a]}), [a, b])
        for c, value in self._one_of(self._categories(0.25, 0.6)):
            yield Fault("category lost", today[~today[c].isin([value])])
        yield Fault("most lost", today[self._some(0.25)])
        yield Fault("twice", pd.concat([today, today]))
        yield Fault("stale", self.before)

    def slight(self) -> Iterator[Fault]:
        """Of a size that a noisy feature or a small partition can hide."""
        today, numbers = self.today, self.numbers
        for c in self._one_of([c for c in numbers if (today[c] == 0).mean() < 0.5]):
            yield self._changed("unit", c, today[c] * (2 if is_integer_dtype(today[c]) else 1.609))
        for c in self._one_of(self.names):
            yield self._masked("nulls", c, 0.08)
        for c in self._one_of(self.names):
            yield self._masked("sentinel", c, 0.03, "N/A" if c in self.strings else -999)
        for c in self._one_of([c for c in numbers if (today[c].dropna() % 1 != 0).mean() > 0.5]):
            yield self._changed("rounded", c, today[c].round())
        for c in self._one_of([c for c in self.strings if today[c].str.len().median() > 4]):
            yield self._masked("cut", c, 0.1, today[c].str[:3])
        for c, value in self._one_of(self._categories(0.05, 0.2)):
            yield self._changed("renamed", c, today[c].replace(value, f"{value}2"))
        yield Fault("half lost", today[self._some(0.5)])
        yield Fault("retried", pd.concat([today, today[self._some(0.1)]]))

    def other(self) -> Iterator[Fault]:
        today, strings = self.today, self.strings
        varied = [c for c in self.numbers if len(self.shares[c]) > 15]
        for c in self._one_of(varied):
            cap = today[c].quantile(0.7, interpolation="lower")
            yield self._changed("capped", c, today[c].clip(upper=cap))
            yield self._changed("negated", c, -today[c])
            yield self._changed("shrunk", c, today[c] / 1000)
        for c in self._one_of(varied):
            floats = today[c].astype(float)
            yield self._changed("imputed", c, floats.mask(self._some(0.15), floats.mean()))
            yield self._masked("two units", c, 0.15, today[c] * 100)
            yield self._masked("overflow", c, 0.005, 2**31 - 1)
            yield Fault("filtered", today[(today[c] > today[c].quantile(0.3)).fillna(True)])
        for c in self._one_of([c for c in today if 0.15 < today[c].isna().mean() < 0.95]):
            filler = 0 if is_numeric_dtype(today[c]) else "null"
            yield self._changed("nulls filled", c, today[c].fillna(filler))
        for c in self._one_of(strings):
            yield self._masked("emptied", c, 0.1, "")
            yield self._masked("quoted", c, 0.1, '"' + today[c] + '"')
            yield self._changed("recoded", c, today[c].str[::-1] + "x")
        for c in self._one_of([c for c in strings if 2 < len(self.shares[c]) < 12]):
            first, second = self.shares[c].index[:2]
            yield self._changed("merged", c, today[c].replace(second, first))
        for c in self._one_of([c for c in today if is_datetime64_any_dtype(today[c])]):
            yield self._changed("time zone", c, today[c] + pd.Timedelta(hours=8))
            yield self._masked("epoch", c, 0.05, pd.Timestamp(0, tz="UTC"))
            yield Fault("ends early", today[today[c] <= today[c].quantile(0.6)])
        old = self.before.sample(frac=0.2, random_state=self.rng)
        yield Fault("partly stale", pd.concat([today[self._some(0.8)], old]))

    def _categories(self, least: float, most: float) -> list[tuple[str, str]]:
        shares = ((c, value, s) for c in self.strings for value, s in self.shares[c].items())
        return [(c, value) for c, value, share in shares if least <= share <= most]

    def _one_of(self, choices: list[T]) -> list[T]:
        return [choices[self.rng.integers(len(choices))]] if choices else []

    def _some(self, share: float) -> np.ndarray:
        return self.rng.permutation(len(self.today)) < share * len(self.today)

    def _changed(self, kind: str, name: str, values: pd.Series) -> Fault:
        return Fault(kind, self.today.assign(**{name: values}), [name])

    def _masked(self, kind: str, name: str, share: float, *other: Any) -> Fault:
        return self._changed(kind, name, self.today[name].mask(self._some(share), *other))


def _differ(a: pd.Series, b: pd.Series) -> bool:
    if not is_numeric_dtype(a):
        return a.dropna().isin(b.dropna()).mean() < 0.5
    return a.quantile(0.8) < b.quantile(0.2) or b.quantile(0.8) < a.quantile(0.2)
