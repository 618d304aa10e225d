import errno
import itertools
import os
import threading
from dataclasses import replace

import pytest

from beamgauge import BeamgaugeError, DataError, OptionError, StatsOptions
from beamgauge.core import files
from beamgauge.core.files.disk import Disk
from beamgauge.results import publishing
from beamgauge.results.folder import ResultsFolder
from beamgauge.results.publishing import amend, drafting
from beamgauge.results.results import Results
from beamgauge.results.run import Run
from beamgauge.results.staging import Shard, staging_path
from support.records import example
from support.schemas import state_from


def new_run(folder):
    return Run("profile", [], str(folder), StatsOptions())


def publish(folder, records, name="a", shards=(), run=None):
    """Each of the shards is given by its content."""
    run = run or new_run(folder)
    staged = [shard if isinstance(shard, Shard) else drafted(run, shard) for shard in shards]
    Results.of(run, state_from([example({name: 5})] * records)).publish(staged)


def drafted(run, content):
    files.write(staged := staging_path(run.staging), content)
    return Shard("passed", content.decode(), staged, ".tfrecord", 1, len(content))


def records_in(folder):
    results = ResultsFolder(folder)
    for name in results.manifest.files:
        results.read(name)
    assert results.state().records == results.statistics().datasets[0].num_examples
    return results.state().records


def assert_tidy(folder):
    manifest = ResultsFolder(folder).manifest
    assert "schema.pbtxt" in manifest.schemas
    listed = {".schemas", "manifest.json", *manifest.files, *manifest.schemas, *manifest.shards}
    assert files.sizes_below(str(folder)).keys() == listed
    assert not (folder / ".staging").exists()


def shards_in(folder):
    return sorted(path.read_bytes() for path in folder.glob("passed/*"))


def before_change(step, patch, act):
    """Act once, just before the files are changed for the step'th time. Gives whether it did."""
    calls, acted = itertools.count(), []

    def watched(original):
        def change(*arguments):
            if next(calls) == step:
                acted.append(True)
                act()
            return original(*arguments)

        return change

    for name in "replace", "remove":
        patch.setattr(os, name, watched(getattr(os, name)))
    return acted


class Killed(BaseException):
    pass


def kill():
    raise Killed


def steps(tmp_path):
    for step in itertools.count():
        publish(folder := tmp_path / str(step), 1, shards=[b"old"])
        yield step, folder


def test_a_run_killed_at_any_step_leaves_old_results_or_new_and_the_next_tidies_up(tmp_path):
    found = []
    for step, folder in steps(tmp_path):
        run = new_run(folder)
        files.write(f"{run.staging}.lock", b"")  # Nobody holds it, as when its run is dead.
        with pytest.MonkeyPatch.context() as patch:
            before_change(step, patch, kill)
            try:
                publish(folder, 2, "b", [b"new 1", b"new 2"], run)
                break
            except Killed:
                found.append(records_in(folder))
        publish(folder, 3, "c")
        assert records_in(folder) == 3
        assert_tidy(folder)
    assert [records for records, _ in itertools.groupby(found)] == [1, 2]


def test_a_run_stopped_at_any_step_leaves_old_results_or_new_in_place(tmp_path):
    found = set()
    for step, folder in steps(tmp_path):
        run = new_run(folder)
        try:
            with drafting(run), pytest.MonkeyPatch.context() as patch:
                before_change(step, patch, kill)
                publish(folder, 2, "b", [b"new"], run)
            break
        except Killed:
            found.add((records_in(folder), *shards_in(folder)))
        assert_tidy(folder)
    assert found == {(1, b"old"), (2, b"new")}


@pytest.mark.parametrize("rival", ["another attempt", "another run"])
def test_publishing_that_is_overtaken_at_any_step_leaves_one_whole_result(rival, tmp_path):
    for step, folder in steps(tmp_path):
        run = new_run(folder)
        shards = [drafted(run, b"two")]

        def overtake(folder=folder, run=run, shards=shards):
            if rival == "another attempt":
                publish(folder, 2, shards=shards, run=run)
            else:
                publish(folder, 3, shards=[b"three 1", b"three 2"])

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(publishing, "_lock", lambda _: threading.Lock())  # As on two hosts.
            overtaken = before_change(step, patch, overtake)
            publish(folder, 2, shards=shards, run=run)
        whole = (records_in(folder), *shards_in(folder))
        assert whole in [(2, b"two"), (3, b"three 1", b"three 2")], step
        assert_tidy(folder)
        if not overtaken:
            break
    assert step > 15


def test_only_the_drafts_of_dead_runs_are_cleared_away(tmp_path):
    live, remote = new_run(tmp_path), new_run(tmp_path)
    ancient = replace(remote, id="20010101T000000000000-00000000")
    files.write(notes := tmp_path / ".staging/notes", b"somebody else's")
    with drafting(live):
        drafts = [drafted(run, b"x").staged for run in (live, remote, ancient)]
        publish(tmp_path, 1)
        assert list(map(os.path.exists, [*drafts, notes])) == [True, True, False, True]


@pytest.mark.parametrize("call", range(10))
def test_a_full_disk_leaves_the_old_results_whole(call, tmp_path, monkeypatch):
    publish(tmp_path, 1)
    calls, create = itertools.count(), Disk.create

    def create_until_full(disk, path):
        if next(calls) >= call:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return create(disk, path)

    monkeypatch.setattr(Disk, "create", create_until_full)
    with pytest.raises(BeamgaugeError, match="No space left"):
        publish(tmp_path, 2)
    assert records_in(tmp_path) == 1


def test_an_old_shard_does_not_stand_in_for_a_lost_draft(tmp_path):
    publish(tmp_path, 1, shards=[b"older"])
    os.remove((lost := drafted(new_run(tmp_path), b"new")).staged)
    with pytest.raises(BeamgaugeError, match=r"part-00000.*its draft was removed"):
        publish(tmp_path, 2, shards=[lost])
    assert records_in(tmp_path) == 1


@pytest.mark.parametrize(
    "name", ["manifest.json", "report.html", "passed/part-00000-of-00001.parquet"]
)
def test_a_foreign_file_is_never_replaced(name, tmp_path):
    files.write(tmp_path / name, b"{}")
    with pytest.raises(OptionError, match=f"{name} is not one of beamgauge's results"):
        publish(tmp_path, 1)
    assert files.sizes_below(str(tmp_path)) == {name: 2}


def test_amending_keeps_all_else(tmp_path):
    publish(tmp_path, 1, shards=[b"kept"])
    amend(ResultsFolder(tmp_path), {"status.json": b"accepted"})
    assert ResultsFolder(tmp_path).read("status.json") == b"accepted"
    assert (records_in(tmp_path), shards_in(tmp_path)) == (1, [b"kept"])
    assert_tidy(tmp_path)


def test_an_edited_schema_spoils_nothing_and_is_never_overwritten(tmp_path):
    publish(tmp_path, 1)
    (tmp_path / "schema.pbtxt").write_text("# mine\n")
    assert records_in(tmp_path) == 1
    for name in "bc":
        publish(tmp_path, 2, name)
        assert (tmp_path / "schema.pbtxt").read_text() == "# mine\n"
        assert f'"{name}"' in (tmp_path / "schema.new.pbtxt").read_text()
        assert f'"{name}"' in (tmp_path / "schema.suggested.pbtxt").read_text()


def test_a_file_from_another_run_is_refused(tmp_path):
    publish(tmp_path / "a", 1), publish(tmp_path / "b", 2)
    (tmp_path / "b/statistics.pb").replace(tmp_path / "a/statistics.pb")
    with pytest.raises(DataError, match=r"statistics.pb: the file does not match manifest"):
        ResultsFolder(tmp_path / "a").statistics()


def test_only_our_own_old_files_are_removed(tmp_path):
    publish(tmp_path, 1, shards=[b"old"])
    theirs = ["passed/part-00000-of-00001.gz", "passed/part-notes.txt", "anomalies.pbtxt"]
    for name in theirs:
        (tmp_path / name).write_text("theirs")
    publish(tmp_path, 2)
    assert shards_in(tmp_path) == [b"theirs"] * 2 and (tmp_path / theirs[-1]).exists()
