import pytest

from beamgauge import DataError
from beamgauge.core import files


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "_data [1]"
    for name in "a", "day=1/b", "_SUCCESS", ".a.crc", "_temporary/c", "day=1/.hidden":
        files.write(folder / name, b"x")
    return folder


def names(*patterns):
    return [file.path.partition("[1]/")[2] for file in files.find(patterns)]


def test_a_folder_gives_its_data_files(folder):
    assert names(folder) == names(f"{folder}/") == ["a", "day=1/b"]


def test_a_glob_passes_over_the_same_names(folder):
    folder = folder.rename(folder.parent / "plain")
    assert files.find([folder / "*"]) == files.find([folder])


def test_a_file_that_is_named_is_read_whatever_its_name_and_only_once(folder):
    assert names(folder / "_SUCCESS", folder / "a", folder / "day=1/../a")[0] == "_SUCCESS"
    assert len(names(folder, folder / "day=1/../a")) == 2


def test_each_pattern_must_match(folder):
    with pytest.raises(DataError, match=r"typo\*: no data file"):
        files.find([folder, folder.parent / "typo*"])


def test_a_name_that_is_not_text_is_refused(tmp_path):
    (tmp_path / "caf\udce9").touch()
    with pytest.raises(DataError, match="name is not valid text"):
        files.find([tmp_path])


def test_writing_keeps_a_link_and_a_mode(tmp_path):
    (tmp_path / "real").touch(0o600)
    (tmp_path / "link").symlink_to("real")
    files.write(tmp_path / "link", b"new")
    assert (tmp_path / "real").read_bytes() == b"new"
    assert (tmp_path / "link").is_symlink() and (tmp_path / "real").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("content", [b"", b"more"])
def test_a_file_that_changes_after_it_is_listed_is_refused(content, tmp_path):
    files.write(tmp_path / "a", b"x")
    [file] = files.find([tmp_path])
    with pytest.raises(DataError, match="changed during the run"), files.reading(file):
        (tmp_path / "a").write_bytes(content)
    with pytest.raises(DataError, match="changed during the run"), files.reading(file):
        pytest.fail("it was opened")


def test_a_link_that_leads_nowhere_is_not_passed_over(folder):
    (folder / "link").symlink_to("gone")
    with pytest.raises(DataError, match="link leads nowhere"):
        files.find([folder])
