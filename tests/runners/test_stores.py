"""The same files and the same results on a disk, S3, GCS, Azure and HDFS."""

import gzip
import io
import itertools
import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext, suppress

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from apache_beam.io.filesystems import FileSystems
from apache_beam.options.pipeline_options import PipelineOptions
from runners import stores
from runners.jobs import exact_facts, quarantine

from beamgauge import BeamgaugeError, DataError, History, ReadOptions, StatsOptions, compute_profile
from beamgauge.coders.formats import formats_among
from beamgauge.core import files
from beamgauge.core.files.access import store_of
from beamgauge.core.files.remote import streams
from beamgauge.results import publishing
from beamgauge.results.folder import ResultsFolder
from support.histories import day, orders, write_day
from support.records import example, frames
from support.reports import publish

ROWS = 500_000


@pytest.fixture(scope="module", params=["disk", "s3", "gcs", "azure", "hdfs"])
def store(request, start, tmp_path_factory):
    with (
        pytest.MonkeyPatch.context() as patch,
        getattr(stores, request.param)(start, patch, tmp_path_factory.mktemp("store")) as store,
    ):
        yield store


@pytest.fixture
def root(store, demo):
    """After the demo, whose jobs would put their own options in place of the store's."""
    FileSystems.set_options(PipelineOptions(list(store.flags)))
    return store.new_root()


@pytest.fixture
def proxy(store):
    if store.proxy is None:
        pytest.skip("its bytes do not pass through a proxy")
    yield store.proxy
    store.proxy.watch()


def put(root, *names):
    for name in names:
        files.write(f"{root}/{name}", b"x")


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        *((folder, "a.x c[1].x day/b.x day/hour/d.y") for folder in ("data", "data/", "d?ta")),
        ("data/*", "a.x c[1].x day/b.x day/hour/d.y"),
        ("data/*.x", "a.x c[1].x"),
        ("data/**/*.x", "a.x c[1].x day/b.x"),
        ("data/**/hour", "day/hour/d.y"),
        ("data/[a-b].x", "a.x"),
        ("data/[a].x", "a.x"),
        ("data/[!a]*.x", "c[1].x"),
        ("data/day?b.x", ""),
        ("data/c[1].x", "c[1].x"),
        ("data/_SUCCESS", "_SUCCESS"),
        ("dat", ""),
    ],
)
def test_folders_and_globs(pattern, expected, root):
    inside = "a.x", "c[1].x", "day/b.x", "day/hour/d.y", "_SUCCESS", ".tmp/e.x"
    put(root, "data2/f.x", *(f"data/{name}" for name in inside))
    found = [file.path.removeprefix(f"{root}/data/") for file in files.listed(f"{root}/{pattern}")]
    assert found == expected.split()


def test_a_folder_is_neither_a_file_nor_a_prefix(root):
    put(root, "out[1]/a", "out[1]/.b/c", "out[1]2/a")
    assert [files.exists(f"{root}/{n}") for n in ("out[1]", "no", "out[1]/a")] == [0, 0, 1]
    assert files.find([f"{root}/out[1]"]) == [(f"{root}/out[1]/a", 1)]
    files.remove_folder(f"{root}/out[1]")
    files.remove(f"{root}/absent")
    assert files.sizes_below(root) == {"out[1]2/a": 1} and len(files.find([f"{root}/"])) == 1


@pytest.mark.parametrize("content", [b"", b"not gzip", os.urandom(20 << 20)], ids=len)
def test_bytes_are_stored_as_they_are(content, root):
    put(root, "written.gz", "copied.gz")
    files.write(f"{root}/written.gz", content)
    with files.create(f"{root}/created.gz") as stream:
        stream.write(content)
    files.copy({f"{root}/copied.gz": f"{root}/created.gz"})
    assert all(files.read(f"{root}/{name}.gz") == content for name in ("written", "copied"))


def test_errors_name_the_url(root):
    with pytest.raises(files.MissingFileError, match=f"^{root}/absent: cannot be read: No such"):
        files.read(f"{root}/absent")
    with pytest.raises(DataError, match=f"^{root}/absent: no data file"):
        files.find([f"{root}/absent"])
    with pytest.raises(DataError, match=r"^nfs://a/b: cannot be listed: Unable to get filesystem"):
        files.find(["nfs://a/b"])


@pytest.fixture
def remote_demo(root, demo):
    for path in [*demo.glob("data/today/*"), *demo.glob("train/*")]:
        files.write(f"{root}/{path.relative_to(demo)}", path.read_bytes())
    return root


def test_a_job_with_nothing_on_the_local_disk(remote_demo, store, cli, demo, tmp_path):
    def job(root, output):
        data, schema = f"{root}/data/today", f"{root}/train/schema.pbtxt"
        options = "--quarantine", "--previous", f"{root}/train", "-o", output
        return "validate", data, "--schema", schema, *options

    out = f"{remote_demo}/out"
    assert cli(*quarantine(demo, demo / "data/train"), "-o", out, *store.flags).status == 0
    assert cli(*job(remote_demo, out), *store.flags).status == 1
    assert cli(*job(demo, tmp_path), *store.flags).status == 1
    assert exact_facts(out) == exact_facts(tmp_path)
    manifest = ResultsFolder(out).manifest
    assert files.sizes_below(out).keys() == {"manifest.json", *manifest.files, *manifest.shards}


@pytest.mark.parametrize(("words", "status"), [(b"a\nb\n", 0), (b"a\n", 1)])
def test_a_vocabulary(words, status, root, store, cli, tmp_path):
    domain = 'natural_language_domain { vocabulary: "v" coverage { min_coverage: 1 } }'
    files.write(f"{root}/schema", f'feature {{ name: "text" type: BYTES {domain} }}'.encode())
    files.write(f"{root}/data", frames([example(text=["a", "b"])]))
    files.write(f"{root}/words", words)
    options = f"--schema={root}/schema", f"--vocab-paths=v={root}/words", *store.flags
    assert cli("validate", f"{root}/data", *options, "-o", tmp_path).status == status


def test_one_large_object_is_read_in_ranges(root, store, cli, demo, tmp_path):
    content = b"".join(path.read_bytes() for path in demo.glob("data/train/*")) * 3
    files.write(f"{root}/large", content)
    assert cli("profile", f"{root}/large", "-o", tmp_path, "--workers=4", *store.flags).status == 0
    assert ResultsFolder(tmp_path).manifest.records == 60_000


def test_results_are_old_or_new_wherever_publishing_dies(root, monkeypatch):
    steps_left = iter(())

    def failing(change):
        def step(*arguments):
            if next(steps_left, 1) <= 0:
                raise ConnectionError("the store is gone")
            return change(*arguments)

        return step

    monkeypatch.setattr(publishing, "_TRIES", 1)
    for change in "write", "copy", "remove":
        kind = type(store_of(root))
        monkeypatch.setattr(kind, change, failing(getattr(kind, change)))
    seen = []
    for steps in range(0, 24, 3):
        steps_left = iter(())
        publish(folder := f"{root}/{steps}", [example(n=1)])
        steps_left = itertools.count(steps, -1)
        with suppress(BeamgaugeError):
            publish(folder, [example(n=1)] * 2)
        seen.append(ResultsFolder(folder).state().records)
    assert [records for records, _ in itertools.groupby(seen)] == [1, 2]


def test_runs_that_overlap_leave_one_whole_result(root):
    with pytest.MonkeyPatch.context() as patch, ThreadPoolExecutor() as pool:
        patch.setattr(publishing, "_lock", lambda _: nullcontext())  # As on several hosts.
        list(pool.map(lambda n: publish(f"{root}/out", [example(n=n)] * n), [1, 2, 3]))
    results = ResultsFolder(f"{root}/out")
    assert all(map(results.read, results.manifest.files)) and files.exists(
        f"{root}/out/manifest.json"
    )
    assert not files.sizes_below(f"{root}/out/.staging")


def test_many_shards_are_moved_by_one_client_and_never_downloaded(root, proxy):
    drafts = {f"{root}/out/{number}": f"{root}/drafts/{number}" for number in range(100)}
    client, content = store_of(root), os.urandom(100_000)
    files.for_each(lambda draft: files.write(draft, content), drafts.values())
    proxy.watch()
    files.copy(drafts)
    files.remove_folder(f"{root}/drafts")
    assert store_of(root) is client
    assert proxy.requests < 2.1 * len(drafts) and proxy.downloaded < 5000 * len(drafts)
    assert files.sizes_below(root) == {f"out/{number}": len(content) for number in range(100)}


def parquet(rows, columns, **settings):
    """Its content, and the bytes that each column takes."""
    values = np.random.default_rng(0).random((columns, rows))
    table = pa.table({f"c{number}": column for number, column in enumerate(values)})
    pq.write_table(table, stream := io.BytesIO(), **settings)
    return stream.getvalue(), stream.tell() / columns


@pytest.mark.parametrize("wanted", [20, 3])
def test_parquet_costs_little_more_than_the_columns_that_are_wanted(wanted, root, proxy):
    content, column_bytes = parquet(ROWS, 20, row_group_size=ROWS // 2)
    files.write(f"{root}/table", content)
    names = [f"c{number * 20 // wanted}" for number in range(wanted)]
    proxy.watch()
    assert (
        compute_profile(f"{root}/table", StatsOptions(feature_allowlist=names)).num_records == ROWS
    )
    print(f"{proxy.downloaded / wanted / column_bytes:.3f} times, in {proxy.requests} requests")
    assert proxy.downloaded < 1.2 * wanted * column_bytes and proxy.requests < 20 + 10 * wanted


def test_a_wide_parquet_file_takes_few_requests(root, proxy):
    files.write(f"{root}/table", parquet(1000, 1000)[0])
    proxy.watch()
    assert compute_profile(f"{root}/table").num_records == 1000
    assert proxy.requests < 100


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_telling_a_format_costs_a_few_kilobytes(pack, root, proxy):
    files.write(f"{root}/data", pack(frames([example(x=os.urandom(1000)) for _ in range(2000)])))
    found = files.find([root])
    proxy.watch()
    assert formats_among(found, ReadOptions())[0][1].name == "tfrecord"
    assert proxy.downloaded < 20_000


@pytest.mark.parametrize("format_", ["parquet", "tfrecord", "csv"])
def test_a_broken_connection_is_tried_again_and_is_never_damage(format_, root, proxy, monkeypatch):
    content = {
        "parquet": lambda: parquet(ROWS, 4)[0],
        "tfrecord": lambda: frames([example(x=b"0123456789")]) * ROWS,
        "csv": lambda: b"x,y\n" + b"0123456789,0123456789\n" * ROWS,
    }[format_]()
    files.write(f"{root}/data", content)
    monkeypatch.setattr(streams, "_FIRST_PAUSE", 0)
    skipping = ReadOptions(on_bad_record="skip")
    proxy.watch(reset_every=10 << 20)
    assert compute_profile(f"{root}/data", read_options=skipping).num_records == ROWS
    assert proxy.resets
    proxy.watch(reset_every=300_000)
    with pytest.raises(DataError, match=f"^{root}/data: cannot be read"):
        compute_profile(f"{root}/data", read_options=skipping)


def test_a_history_works_as_on_a_disk(root, store, cli, tmp_path):
    days = [write_day(tmp_path, number) for number in range(9)]
    halved = write_day(tmp_path, 9, orders(9, count=150))

    def metrics(history, *flags):
        assert cli("learn", *days, "--history", history, *flags).status == 0
        assert cli("validate", halved, "--history", history, *flags).status == 1
        History(history).accept(day(9))
        assert "9 good, 1 accepted" in cli("history", history).out
        return History(history).metrics()

    assert metrics(f"{root}/history", *store.flags).equals(metrics(tmp_path / "history"))
