"""The time that partition folders give a file: `date=2024-05-17`, or `year=2024/month=5/day=17`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from typing import NamedTuple

from ..coders.formats.partitions import partition_values
from ..core.errors import DataError, OptionError
from ..core.periods import parse_time
from ..core.wording import listing
from .timeline import Timeline

# Eight digits are a date only in these centuries, since an id may have eight digits too.
_LIKE_A_TIME = re.compile(r"((19|20)\d\d[01]\d[0-3]\d|\d{4}-(W\d\d|[01]\d(-\d\d)?))([T ].*)?")
_CALENDAR = "year", "month", "day"
_HOUR = "hour", "hr"


class FolderTime(NamedTuple):
    moment: datetime
    keys: tuple[str, ...]  # Of the folders that say it.


def folder_times(path: str) -> list[FolderTime]:
    """Each time that the file's folders give, with no regard to a folder for the hour."""
    values = {key: value for key, value in partition_values(path).items() if value}
    numbers = {key.lower(): key for key, value in values.items() if value.isdecimal()}
    calendar = tuple(numbers[part] for part in _CALENDAR if part in numbers)
    written = {key: value for key, value in values.items() if _LIKE_A_TIME.fullmatch(value)}
    times = []
    for key, value in written.items():
        # As in year=2024/month=2024-05/date=2024-05-17, coarser folders only repeat a time.
        coarser = [other for other, text in written.items() if _is_part(text, value)]
        if not any(_is_part(value, text) for text in written.values()):
            with _naming(path):
                times.append(FolderTime(parse_time(value), (*calendar, *coarser, key)))
    if not times and "year" in numbers and "month" in numbers:
        year, month, day, *_ = *(int(values[key]) for key in calendar), 1
        with _naming(path):
            times.append(FolderTime(datetime(year, month, day), calendar))
    return times


def time_of_file(path: str, key: str | None = None) -> datetime | None:
    """The one time that its folders give, or that which the folder with this key is part of."""
    hour_key, hour = _hour_folder(path)
    is_to_the_hour = key in (None, hour_key)
    times = [each for each in folder_times(path) if is_to_the_hour or key in each.keys]
    if len({each.moment for each in times}) > 1:
        keys = listing(each.keys[-1] for each in times)
        raise OptionError(
            f"{path}: its folders give several times ({keys}); say which is meant, with --at for "
            "validate or --by for learn"
        )
    if not times:
        return None
    with _naming(path):
        return times[0].moment.replace(hour=hour) if hour and is_to_the_hour else times[0].moment


def start_of_files(paths: Sequence[str], timeline: Timeline) -> datetime:
    """The start of the one partition that the folders of these files name."""
    starts = set()
    for path in _one_of_each_folder(paths):
        if (moment := time_of_file(path)) is None:
            raise OptionError(
                f"{path}: no folder such as date=2024-05-17 gives its time; give that with --at"
            )
        starts.add(timeline.start_of(moment))
    if not starts:
        raise OptionError(
            "the data came from no file that could give its time; give that with --at"
        )
    if len(starts) > 1:
        names = listing(map(timeline.name_of, sorted(starts)), 3)
        raise OptionError(
            f"the input has {len(starts):,} partitions ({names}), and validate judges one; store "
            "them all with `beamgauge learn`, or take them as one with --at"
        )
    return starts.pop()


def time_keys(paths: Iterable[str]) -> set[str]:
    """The keys of all the folders that give these files a time."""
    keys: set[str] = set()
    for path in _one_of_each_folder(paths):
        with suppress(DataError):  # The time was given in another way.
            for each in folder_times(path):
                keys.update(each.keys, filter(None, _hour_folder(path)[:1]))
    return keys


def _is_part(coarse: str, fine: str) -> bool:
    return fine != coarse and fine.startswith(coarse)


def _hour_folder(path: str) -> tuple[str | None, int]:
    for key, value in partition_values(path).items():
        if key.lower() in _HOUR and value and value.isdecimal():
            return key, int(value)
    return None, 0


def _one_of_each_folder(paths: Iterable[str]) -> Iterable[str]:
    return {path.rpartition("/")[0]: path for path in paths}.values()


@contextmanager
def _naming(path: str) -> Iterator[None]:
    try:
        yield
    except (OverflowError, ValueError) as error:
        raise DataError(f"{path}: its folders name no real time: {error}") from None
