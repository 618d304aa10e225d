import subprocess
import sys
import threading

import pytest

from beamgauge import StatsOptions, generate_statistics, load_statistics, write_records
from beamgauge.coders.formats import planning, tfrecord
from beamgauge.jobs import aggregating
from beamgauge.profiling.profiler import Profiler
from support.records import example
from support.statistics import assert_alike, features


@pytest.fixture
def one_file(tmp_path, monkeypatch):
    monkeypatch.setattr(planning, "_SMALLEST_PIECE", 1)
    monkeypatch.setattr(tfrecord, "BLOCK_BYTES", 2000)
    records = [
        example({"n": n % 97, "s": f"v{n % 7}"}, {"x": [n / 4] * (n % 3)}) for n in range(900)
    ]
    write_records(tmp_path / "data", records)
    return tmp_path / "data"


@pytest.mark.parametrize("workers", [1, 3, 8])
def test_any_number_of_workers_gives_the_figures_of_one_pass(
    workers, one_file, cli, tmp_path, monkeypatch
):
    monkeypatch.setattr(Profiler, "budget_bytes", 0)
    monkeypatch.setattr(aggregating, "_BLOCKS_BETWEEN_WEIGHINGS", 3)
    flags = "--slice", "s", "--weight-feature", "n", "--workers", workers
    assert cli("profile", one_file, "-o", tmp_path / "out", *flags).status == 0
    expected = generate_statistics(one_file, StatsOptions(slices=["s"], weight_feature="n"))
    assert_alike(load_statistics(tmp_path / "out"), expected)


@pytest.mark.parametrize("runner", [[], ["--runner=DirectRunner"]])
def test_the_pieces_of_one_file_are_read_at_the_same_time(
    runner, one_file, cli, tmp_path, monkeypatch
):
    """Beam does not promise that its in-memory workers are threads."""
    both, met, add = threading.Barrier(2, timeout=30), set(), Profiler.add

    def meet_and_add(*arguments):
        if threading.get_ident() not in met:
            met.add(threading.get_ident())
            both.wait()
        return add(*arguments)

    monkeypatch.setattr(Profiler, "add", meet_and_add)
    assert cli("profile", one_file, "-o", tmp_path / "out", "--workers", 2, *runner).status == 0
    assert len(met) == 2


def test_exact_counts_come_through_the_shuffle(cli, tmp_path):
    for part in range(2):
        words = [str(number) for number in range(part * 20_000, part * 20_000 + 30_000)]
        write_records(tmp_path / f"data/{part}", [example(word=words)])
    assert cli("profile", tmp_path / "data", "-o", tmp_path / "out", "--exact-uniques").status == 0
    stats = features(load_statistics(tmp_path / "out"))["word"].string_stats
    assert stats.unique == 50_000
    assert [(b.label, b.sample_count) for b in stats.rank_histogram.buckets] == [
        (str(number), 2) for number in range(29_999, 28_999, -1)
    ]


def test_results_cannot_go_inside_the_input(cli, tmp_path):
    status, _, err = cli("profile", tmp_path, "-o", tmp_path / "out")
    assert (status, "overlap" in err) == (2, True)


def test_work_without_a_pipeline_does_not_import_beam(one_file):
    program = f"""if True:
        import sys, beamgauge
        statistics = beamgauge.generate_statistics({str(one_file)!r})
        schema = beamgauge.infer_schema(statistics)
        assert beamgauge.validate(statistics, schema).passed()
        assert beamgauge.RecordValidator(schema).validate(b"")
        assert not {{"apache_beam", "tensorflow"}} & set(sys.modules)
    """
    subprocess.run([sys.executable, "-c", program], check=True)


def test_no_records_are_a_warning_and_no_schema_to_go_on_with(cli, tmp_path):
    (tmp_path / "data").touch()
    status, out, _ = cli("profile", tmp_path / "data", "-o", tmp_path / "out")
    assert (status, "NO_DATA_IN_SPAN" in out, "suggested schema" in out) == (0, True, False)
