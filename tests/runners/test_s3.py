"""Remote files, on an S3-compatible server that is started here."""

import uuid
from contextlib import suppress
from copy import copy
from itertools import groupby

import boto3
import pytest
from apache_beam.io.filesystems import FileSystems
from runners.jobs import exact_facts, quarantine
from runners.processes import BIN

from beamgauge.core import files
from beamgauge.core.errors import BeamgaugeError, DataError
from beamgauge.results.folder import ResultsFolder
from beamgauge.results.publishing import publish
from support.records import example, frames

PORT = 9000


@pytest.fixture(scope="module")
def s3(start):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{PORT}")
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        patch.setenv("AWS_DEFAULT_REGION", "us-east-1")
        patch.setenv("AWS_ACCESS_KEY_ID", "dummy")
        patch.setenv("AWS_SECRET_ACCESS_KEY", "dummy")
        start(BIN / "moto_server", "--host=127.0.0.1", f"--port={PORT}", port=PORT)
        yield boto3.client("s3")


@pytest.fixture
def bucket(s3):
    s3.create_bucket(Bucket=(name := uuid.uuid4().hex))
    return f"s3://{name}"


@pytest.fixture
def put(s3, bucket):
    return lambda key, content=b"x": s3.put_object(Bucket=bucket[5:], Key=key, Body=content)


@pytest.fixture
def keys(s3, bucket):
    return lambda: [o["Key"] for o in s3.list_objects(Bucket=bucket[5:]).get("Contents", [])]


@pytest.fixture
def remote_demo(put, bucket, demo):
    for path in [*demo.glob("data/today/*"), *demo.glob("train/*")]:
        put(path.relative_to(demo).as_posix(), path.read_bytes())
    return bucket


def test_a_job_with_nothing_on_the_local_disk(remote_demo, keys, beamgauge, cli, demo, tmp_path):
    def job(root, output):
        data, schema = f"{root}/data/today", f"{root}/train/schema.pbtxt"
        options = "--quarantine", "--previous", f"{root}/train", "-o", output
        return "validate", data, "--schema", schema, *options

    beamgauge(*job(remote_demo, f"{remote_demo}/out")).exits(1)
    assert cli(*job(demo, tmp_path)).status == 1
    assert exact_facts(f"{remote_demo}/out") == exact_facts(tmp_path)
    manifest = ResultsFolder(f"{remote_demo}/out").manifest
    published = {f"out/{name}" for name in ["manifest.json", *manifest.files, *manifest.shards]}
    assert {key for key in keys() if key.startswith("out/")} == published


def test_a_quarantine_in_which_nothing_fails(bucket, cli, demo):
    assert cli(*quarantine(demo, demo / "data/train"), "-o", f"{bucket}/out").status == 0
    manifest = ResultsFolder(f"{bucket}/out").manifest
    assert (manifest.quarantined("passed"), manifest.quarantined("failed")) == (20_000, 0)
    assert all(files.exists(f"{bucket}/out/{name}") for name in manifest.shards)


@pytest.mark.parametrize(("words", "status"), [(b"a\nb\n", 0), (b"a\n", 1)])
def test_a_vocabulary(words, status, put, bucket, cli, tmp_path):
    domain = 'natural_language_domain { vocabulary: "v" coverage { min_coverage: 1 } }'
    put("schema", f'feature {{ name: "text" type: BYTES {domain} }}'.encode())
    put("data", frames([example(text=["a", "b"])]))
    put("words", words)
    options = f"--schema={bucket}/schema", f"--vocab-paths=v={bucket}/words"
    assert cli("validate", f"{bucket}/data", *options, "-o", tmp_path).status == status


def test_one_large_object_is_read_in_ranges(put, bucket, cli, demo, tmp_path):
    content = b"".join(path.read_bytes() for path in demo.glob("data/train/*")) * 3
    put("large", content)
    assert cli("profile", f"{bucket}/large", "-o", tmp_path, "--workers", 4).status == 0
    assert ResultsFolder(tmp_path).manifest.records == 60_000


def test_results_are_old_new_or_refused_wherever_publishing_dies(put, bucket, demo, monkeypatch):
    old, names = ResultsFolder(demo / "train"), ["profile.bin", "statistics.pb"]
    new, steps_left = ResultsFolder(demo / "today"), 0

    def failing(change):
        def step(*arguments, **options):
            nonlocal steps_left
            if (steps_left := steps_left - 1) < 0:
                raise ConnectionError("the store is gone")
            return change(*arguments, **options)

        return step

    def found(output):
        if not files.exists(f"{output}/manifest.json"):
            return "none"
        results = ResultsFolder(output)
        [match] = [r for r in (old, new) if all(r.read(n) == results.read(n) for n in names)]
        return "old" if match is old else "new"

    for change in "create", "rename", "delete":
        monkeypatch.setattr(FileSystems, change, failing(getattr(FileSystems, change)))
    seen = []
    while "new" not in seen:
        steps_left = attempt = len(seen)
        for name in "manifest.json", *names:
            put(f"{attempt}/{name}", (demo / "train" / name).read_bytes())
        with suppress(BeamgaugeError):
            publish(f"{bucket}/{attempt}", copy(new.manifest), {n: new.read(n) for n in names}, {})
        seen.append(found(f"{bucket}/{attempt}"))
        assert attempt < 20
    assert [state for state, _ in groupby(seen)] == ["old", "none", "new"]


@pytest.mark.parametrize("pattern", ["", "/", "/data", "/data/", "/data/*", "/d?ta"])
def test_folders_and_globs(pattern, put, bucket):
    for key in "data/", "data/a", "data/day/b", "data/_SUCCESS", "data/.tmp/c":
        put(key)
    found = [file.path for file in files.find([bucket + pattern])]
    assert found == [f"{bucket}/data/a", f"{bucket}/data/day/b"]


def test_a_folder_is_not_a_prefix(put, keys, bucket):
    for key in "out/a", "out2/a":
        put(key)
    files.remove(f"{bucket}/out")
    assert keys() == ["out2/a"]


@pytest.mark.parametrize("content", [b"", b"not gzip", bytes(6 << 20)], ids=len)
def test_bytes_are_stored_as_they_are(content, bucket):
    files.write(f"{bucket}/a.gz", content)
    assert files.read(f"{bucket}/a.gz") == content


def test_errors_name_the_url(bucket):
    with pytest.raises(DataError, match=f"^{bucket}/absent: cannot be read: .*Not found"):
        files.read(f"{bucket}/absent")
    with pytest.raises(DataError, match=f"^{bucket}/absent: no data file"):
        files.find([f"{bucket}/absent"])
    with pytest.raises(BeamgaugeError, match=r"^s3://absent/a: cannot be written: .*NoSuchBucket"):
        files.write("s3://absent/a", b"x")
    with pytest.raises(DataError, match=r"^nfs://a/b: cannot be read: Unable to get filesystem"):
        files.find(["nfs://a/b"])
