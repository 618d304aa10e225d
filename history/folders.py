"""The time that partition folders give a file: `date=2024-05-17`, or `year=2024/month=5/day=17`."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from ..coders.formats.partitions import partition_values
from ..core.errors import DataError, OptionError
from ..core.periods import parse_time
from ..core.wording import listing

# Eight digits are a date only in these centuries, since an id may have eight digits too.
_LIKE_A_TIME = re.compile(r"(19|20)\d{6}(T.*)?|\d{4}-(\d\d|W).*")
_CALENDAR = "year", "month", "day"
_HOUR = "hour", "hr"


class FolderTime(NamedTuple):
    moment: datetime
    keys: tuple[str, ...]  # Of the folders that say it.


def folder_times(path: str) -> list[FolderTime]:
    """Each time that the file's folders give."""
    values = {key: value for key, value in partition_values(path).items() if value}
    times = []
    for key, value in values.items():
        if _LIKE_A_TIME.fullmatch(value):
            with suppress(OptionError):
                times.append(FolderTime(parse_time(value), (key,)))
    numbers = {key.lower(): key for key, value in values.items() if value.isdecimal()}
    calendar = tuple(numbers[part] for part in _CALENDAR if part in numbers)
    hour = next((numbers[name] for name in _HOUR if name in numbers), None)
    try:
        if times:  # As in year=2024/date=2024-05-17, the others only repeat it.
            times = [FolderTime(moment, (*calendar, *keys)) for moment, keys in times]
        elif "year" in numbers and "month" in numbers:
            year, month, day, *_ = *(int(values[key]) for key in calendar), 1
            times = [FolderTime(datetime(year, month, day), calendar)]
        if hour:
            times = [
                FolderTime(moment.replace(hour=int(values[hour])), (*keys, hour))
                for moment, keys in times
            ]
    except (OverflowError, ValueError) as error:
        raise DataError(f"{path}: its folders name no real time: {error}") from None
    return times


def folder_time(path: str, key: str | None = None) -> FolderTime | None:
    """The one time of the file, or the one that the folder with this key is part of."""
    times = [each for each in folder_times(path) if key is None or key in each.keys]
    if len({each.moment for each in times}) > 1:
        keys = listing(dict.fromkeys(name for each in times for name in each.keys))
        raise OptionError(
            f"{path}: its folders give several times ({keys}); say which is meant, with --at for "
            "validate or --by for learn"
        )
    return next(iter(times), None)


def time_keys(paths: Iterable[str]) -> set[str]:
    """The keys of all the folders that give these files a time."""
    one_of_each_folder = {path.rpartition("/")[0]: path for path in paths}.values()
    return {key for path in one_of_each_folder for each in folder_times(path) for key in each.keys}
