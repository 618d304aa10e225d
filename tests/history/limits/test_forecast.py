import numpy as np
import pytest

from support.limits import Gate


def sales(number, count=600, price=20):
    rng = np.random.default_rng(number)
    return {"price": rng.normal(price, 2, rng.poisson(count))}


def weekly(number):
    return sales(number, 150 if number % 7 >= 5 else 600)


def test_quiet_weekends_pass_from_the_second_week_on():
    assert Gate(weekly, 8).replay(21) == []


def test_a_weekday_fails_with_the_volume_of_a_weekend():
    [message] = Gate(weekly, 30).messages(sales(30, 190))
    assert "going by the last 28 days it should be" in message


@pytest.mark.parametrize("period", ["day", "week", "month"])
def test_growth_passes_and_a_return_to_the_start_fails(period):
    gate = Gate(lambda number: sales(number, 200 * 1.1**number, 20 + number), 8, period)
    assert gate.replay(12) == []
    assert len(gate.messages(sales(20, 200))) == 2


def test_growth_may_end():
    gate = Gate(lambda number: sales(number, 200 * 1.1 ** min(number, 14)), 14)
    assert gate.replay(10) == []


def test_an_hour_is_compared_with_that_hour_of_other_days():
    gate = Gate(lambda number: sales(number, 40 if number % 24 < 6 else 400), 96, "hour")
    assert gate.replay(9) == []
    assert gate.messages(sales(105, 40))


def test_a_yearly_peak_passes_the_second_time():
    gate = Gate(lambda number: sales(number, 900 if number % 12 == 11 else 300), 20, "month")
    assert gate.replay(6) == []
