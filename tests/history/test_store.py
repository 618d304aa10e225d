import itertools
import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from beamgauge import DataError, History, OptionError
from beamgauge.core.files.disk import Disk
from beamgauge.history.gate import Gate
from beamgauge.history.store import Store
from beamgauge.results.folder import ResultsFolder
from support.histories import day, filled, orders


def records(folder):
    store = Store(folder)
    return {store.timeline.name_of(p.start): p.records for p in store.read(store.starts())}


def records_in_folder(folder, name):
    return ResultsFolder(folder / "partitions" / name).manifest.records


class Killed(BaseException):
    pass


@pytest.mark.parametrize("is_rerun", [False, True])
def test_a_run_that_is_killed_at_any_step_leaves_the_old_or_the_new(
    is_rerun, tmp_path, monkeypatch
):
    before = records(filled(History(tmp_path / "before"), 2).folder)
    at, table, seen = day(1 if is_rerun else 2), orders(0).slice(0, 7), set()
    for steps in itertools.count():
        folder = shutil.copytree(tmp_path / "before", tmp_path / str(steps))
        with monkeypatch.context() as patch:
            left = iter(range(steps))
            for name in "write", "copy", "remove", "remove_folder":

                def step(*arguments, real=getattr(Disk, name), left=left):  # noqa: B008
                    if next(left, None) is None:
                        raise Killed
                    real(*arguments)

                patch.setattr(Disk, name, step)
            try:
                History(folder).add(table, at=at)
                break
            except Killed:
                pass
        after = records(folder)
        assert after in (before, before | {at: 7})
        assert after == {name: records_in_folder(folder, name) for name in after}
        seen.add(after == before)
    assert seen == {False, True}


def test_runs_that_overlap_leave_a_table_that_agrees_with_the_folders(tmp_path):
    def add(number):
        History(tmp_path).add(orders(number), at=day(number % 3))

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(add, range(6)))
    assert records(tmp_path) == {day(n): records_in_folder(tmp_path, day(n)) for n in range(3)}


def test_the_table_is_rebuilt_from_the_folders(tmp_path):
    history = filled(History(tmp_path), 3)
    history.reject(day(1))
    metrics = history.metrics()
    (tmp_path / f"metrics/{day(0)}.bin").write_bytes(b"damaged")
    assert history.metrics() == metrics
    shutil.rmtree(tmp_path / "metrics")
    assert history.metrics() == metrics
    history.add(orders(3), at=day(3))
    assert len(list((tmp_path / "metrics").iterdir())) == 4

    shutil.rmtree(tmp_path / "partitions" / day(0))
    Store(tmp_path).rebuild_table()
    assert list(records(tmp_path)) == [day(1), day(2), day(3)]


@pytest.mark.parametrize("status", ["good", "failed"])
def test_a_verdict_opens_no_more_files_as_a_history_grows(status, tmp_path, monkeypatch):
    store = Store(filled(History(tmp_path, period="day"), 1).folder)
    [first] = store.read(store.starts())
    opened, real = [], Disk.open
    monkeypatch.setattr(Disk, "open", lambda disk, path: opened.append(path) or real(disk, path))
    start, counts = first.start, []
    for _ in range(2):
        for _ in range(300):
            start += timedelta(days=1)
            first.time, first.status = start.isoformat(), status
            (tmp_path / f"metrics/{start.date()}.bin").write_bytes(first.to_bytes())
        opened.clear()
        Gate.at(Store(tmp_path), start)
        counts.append(len(opened))
    assert counts[0] == counts[1] < 300


def test_a_history_keeps_its_period_and_zone(tmp_path):
    History(tmp_path, period="week", timezone="Asia/Tokyo").add(orders(0), at="2024-01-07T20:00Z")
    History(tmp_path).add(orders(1).slice(0, 5), at="2024-01-10")
    assert records(tmp_path) == {"2024-01-08": 5}
    with pytest.raises(OptionError, match="for each week, not day"):
        History(tmp_path, period="day")


def test_a_period_is_refused_that_the_partitions_do_not_fit(tmp_path):
    filled(History(tmp_path), 2)
    with pytest.raises(OptionError, match="not whole weeks"):
        History(tmp_path, period="week")


def test_a_later_format_is_refused(tmp_path):
    (tmp_path / "history.json").write_text(json.dumps({"version": 2, "period": 7}))
    with pytest.raises(DataError, match="version 2 needs a newer beamgauge"):
        History(tmp_path)
