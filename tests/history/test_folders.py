from datetime import datetime

import pytest

from beamgauge import DataError, OptionError
from beamgauge.history.folders import time_keys, time_of_file


@pytest.mark.parametrize(
    ("folders", "time", "keys"),
    [
        ("date=2024-05-17", "2024-05-17", "date"),
        ("dt=20240517/country=DE", "2024-05-17", "dt"),
        ("ds=2024-05-17/hr=09", "2024-05-17T09:00", "ds hr"),
        ("at=2024-05-17 09%3A00%3A00", "2024-05-17T09:00", "at"),
        ("year=2024/month=5/day=17/hour=9", "2024-05-17T09:00", "year month day hour"),
        ("Year=2024/Month=05", "2024-05-01", "Year Month"),
        ("year=2024/date=2024-05-17", "2024-05-17", "year date"),
        ("month=2024-05/date=2024-05-17", "2024-05-17", "month date"),
        ("month=2024-05", "2024-05-01", "month"),
        ("shop=12345678/hour=9", None, ""),
        ("2024-05-17", None, ""),
        ("date=__HIVE_DEFAULT_PARTITION__", None, ""),
    ],
)
def test_folders_give_a_time(folders, time, keys):
    path = f"/data/{folders}/part-0.parquet"
    assert time_of_file(path) == (time and datetime.fromisoformat(time))
    assert time_keys([path]) == set(keys.split())


def test_of_two_times_one_must_be_named():
    path = "/data/loaded=2024-05-18/date=2024-05-17/part-0.parquet"
    with pytest.raises(OptionError, match=r"several times \(loaded, date\)"):
        time_of_file(path)
    assert time_of_file(path, "loaded") == datetime(2024, 5, 18)


@pytest.mark.parametrize("folders", ["date=2023-02-29", "year=2024/month=13", "d=20240517/hour=24"])
def test_a_time_that_cannot_be_is_refused(folders):
    with pytest.raises(DataError, match="its folders name no real time"):
        time_of_file(f"/data/{folders}/part-0.parquet")
