import errno
import itertools
import os

import pytest

from beamgauge import BeamgaugeError, DataError, StatsOptions
from beamgauge.core import files
from beamgauge.core.options import Privacy
from beamgauge.results.conclusion import Conclusion
from beamgauge.results.folder import ResultsFolder
from beamgauge.results.publishing import Shard, staging_path
from support.records import example
from support.schemas import state_from


def publish(folder, records, name="a", shards=()):
    state = state_from([example({name: 5})] * records)
    Conclusion("profile", [], str(folder), StatsOptions(), Privacy()).publish(state, shards)


def records_in(folder):
    """None where our readers refuse the folder."""
    try:
        results = ResultsFolder(folder)
        for name in results.manifest.files:
            results.read(name)
    except DataError:
        return None
    assert results.state().records == results.statistics().datasets[0].num_examples
    return results.state().records


class Killed(BaseException):
    pass


def failing_at(call, original, error):
    calls = itertools.count()

    def fail(*arguments):
        if next(calls) == call:
            raise error
        return original(*arguments)

    return fail


def test_a_run_killed_at_any_step_leaves_old_results_or_none_and_reruns(tmp_path):
    states = []
    for step in itertools.count():
        publish(folder := tmp_path / str(step), 1)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(os, "replace", failing_at(step, os.replace, Killed()))
            try:
                publish(folder, 2, "b")
                break
            except Killed:
                states.append(records_in(folder))
        publish(folder, 3, "c")
        assert records_in(folder) == 3
        written = ResultsFolder(folder).manifest
        assert "schema.pbtxt" in written.schemas
        assert sorted(os.listdir(folder)) == sorted(
            [".schemas", "manifest.json", *written.files, *written.schemas]
        )
    assert set(states) == {1, None} and records_in(folder) == 2


@pytest.mark.parametrize("call", range(8))
def test_a_full_disk_leaves_the_old_results_whole(call, tmp_path, monkeypatch):
    publish(tmp_path, 1)
    full = OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    monkeypatch.setattr(files, "_create", failing_at(call, files._create, full))
    with pytest.raises(BeamgaugeError, match="No space left"):
        publish(tmp_path, 2)
    assert records_in(tmp_path) == 1


def drafted(folder, content):
    files.write(staged := staging_path(str(folder)), content)
    return Shard("passed", "", staged, ".tfrecord", 1, len(content))


def test_publishing_can_be_retried_after_it_moved_a_shard(tmp_path):
    shards = [drafted(tmp_path, b"new")]
    for _ in range(2):
        publish(tmp_path, 1, shards=shards)
        assert [path.read_bytes() for path in tmp_path.glob("passed/*")] == [b"new"]


def test_an_old_shard_does_not_stand_in_for_a_lost_draft(tmp_path):
    publish(tmp_path, 1, shards=[drafted(tmp_path, b"older")])
    os.remove((lost := drafted(tmp_path, b"new")).staged)
    with pytest.raises(BeamgaugeError, match=r"part-00000.*its draft was removed"):
        publish(tmp_path, 2, shards=[lost])
    assert records_in(tmp_path) == 1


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


def test_only_our_own_old_shards_are_removed(tmp_path):
    publish(tmp_path, 1, shards=[drafted(tmp_path, b"old")])
    theirs = {"part-00000-of-00001.gz", "part-notes.txt"}
    for name in theirs:
        (tmp_path / "passed" / name).touch()
    publish(tmp_path, 2)
    assert set(os.listdir(tmp_path / "passed")) == theirs
