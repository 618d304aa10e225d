import numpy as np
import pandas as pd
import pytest

from support.limits import Gate, spoilt


def orders(number, count=500):
    rng = np.random.default_rng(number)
    count = rng.poisson(count)
    countries = rng.choice(["DE", "FR", "NL"], count)
    return pd.DataFrame(
        {"id": rng.random(count), "price": rng.lognormal(3, 0.4, count), "country": countries}
    )


FAULTS = {
    "unit": lambda number: orders(number).eval("price = price * 60"),
    "nulls": lambda number: spoilt(orders(number), "price", 0.3),
    "default": lambda number: spoilt(orders(number), "country", 0.3, "unknown"),
    "volume": lambda number: orders(number, 100),
}


@pytest.fixture(params=FAULTS)
def faulty(request):
    return FAULTS[request.param]


@pytest.mark.parametrize("bad_days", [(3, 11, 19), (20, 21, 22), (7, 21)])
def test_a_few_bad_days_in_a_backfill_do_not_let_the_next_one_pass(faulty, bad_days):
    gate = Gate(lambda number: faulty(number) if number in bad_days else orders(number), 28)
    assert gate.messages() == []
    assert gate.messages(faulty(28))


def test_bad_days_that_share_a_weekday_do_not_hide_the_weekly_season():
    def day(number):
        usual = 3000 if number % 7 == 5 else 4000
        return orders(number, usual // 2 if number in (10, 17, 22) else usual)

    gate = Gate(day, 28)
    assert gate.messages() == []
    assert gate.messages(orders(28, 2800))


def test_a_change_fails_until_it_is_accepted_and_is_then_the_norm(faulty):
    gate = Gate(lambda number: orders(number) if number < 12 else faulty(number), 12)
    gate.add(status="failed")
    assert gate.messages()
    gate.add(status="accepted")
    assert gate.replay(10) == []


def test_an_accepted_outlier_does_not_blind_the_gate_a_month_later(faulty):
    gate = Gate(orders, 10)
    gate.add(faulty(10), "accepted")
    assert gate.replay(22) == []
    assert gate.messages(faulty(33))


def test_bursts_of_every_size_are_normal_for_a_series_that_has_them():
    showers = {2: 0.01, 5: 0.03, 9: 0.2, 13: 0.08, 20: 0.3}
    gate = Gate(lambda number: spoilt(orders(number), "price", showers.get(number, 0)), 28)
    assert gate.messages(spoilt(orders(28), "price", 0.25)) == []
    assert gate.messages(spoilt(orders(28), "price", 0.9))
