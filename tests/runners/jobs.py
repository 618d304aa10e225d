"""The jobs that every runner has to get right, and what it means to equal the local results."""

from collections import Counter

import pytest
from runners.processes import BIN

from beamgauge import ValidationResult
from beamgauge.coders.formats.tfrecord import read_records
from beamgauge.core import files
from beamgauge.pipelines import monitor
from beamgauge.results.folder import ResultsFolder
from support.schemas import kinds


def profile(demo):
    return ["profile", demo / "data/train"]


def sliced(demo):
    return [*profile(demo), "--slice", "country"]


def quarantine(demo, data=None):
    schema = demo / "train/schema.pbtxt"
    return ["validate", data or demo / "data/today", "--schema", schema, "--quarantine"]


def repeated(demo, times, folder):
    """One large file."""
    path = folder / "rentals.tfrecord"
    path.write_bytes(b"".join(shard.read_bytes() for shard in demo.glob("data/today/*")) * times)
    return path


def exact_facts(folder):
    """All that is not read off a sketch, and so does not depend on how the work was split."""
    results = ResultsFolder(folder)
    facts = {"verdict": results.manifest.verdict, "records": results.manifest.records}
    for dataset in results.statistics().datasets:
        for feature in dataset.features:
            stats = getattr(feature, feature.WhichOneof("stats"))
            counts = stats.common_stats
            facts[dataset.name, *feature.path.step] = (
                (dataset.num_examples, counts.num_non_missing, counts.tot_num_values),
                (stats.min, stats.max, stats.num_zeros, f"{stats.mean:.9g} {stats.std_dev:.9g}")
                if feature.HasField("num_stats")
                else stats.avg_length,
            )
    for name in {"anomalies.pbtxt"} & results.manifest.files.keys():
        facts[name] = results.read(name)
    for name in results.manifest.schemas:
        facts[name] = files.read(files.join(folder, name))
    for part in {"passed", "failed"} & {name.split("/")[0] for name in results.manifest.shards}:
        shards = files.find([files.join(folder, part)])
        facts[part] = Counter(record for shard in shards for record in read_records(shard.path))
    return facts


class SameAsLocal:
    """A subclass says where to run, in a fixture named `flags`, with a parallelism of 2."""

    @pytest.mark.parametrize("job", [profile, sliced, quarantine])
    def test_results(self, job, flags, beamgauge, cli, demo, tmp_path):
        local = cli(*job(demo), "-o", tmp_path / "local")
        beamgauge(*job(demo), "-o", tmp_path / "remote", *flags).exits(local.status)
        assert exact_facts(tmp_path / "remote") == exact_facts(tmp_path / "local")

    def test_one_file_that_is_cut_for_two_readers(self, flags, beamgauge, cli, demo, tmp_path):
        job = quarantine(demo, repeated(demo, 10, tmp_path))
        beamgauge(*job, "-o", tmp_path / "remote", *flags).exits(1)
        cli(*job, "-o", tmp_path / "local", "--workers=1")
        assert exact_facts(tmp_path / "remote") == exact_facts(tmp_path / "local")

    def test_the_streaming_monitor(self, flags, start, demo, tmp_path):
        def watch(output):
            inputs = f"{demo}/data/today/*", f"--schema={demo}/train/schema.pbtxt"
            # One window for everything, however late the files are seen.
            timing = f"--window={10**10}", "--interval=1", "--duration=2"
            return [*inputs, f"--baseline={demo}/train", *timing, f"--output={output}"]

        monitor.main(watch(tmp_path / "local"))
        start(BIN / "python", "-m", monitor.__name__, *watch(tmp_path / "remote"), *flags).exits(0)
        [local], [remote] = (
            tmp_path.glob(f"{side}/*/anomalies.json") for side in ("local", "remote")
        )
        local, remote = (ValidationResult.from_json(path.read_text()) for path in (local, remote))
        assert (remote.records, kinds(remote)) == (local.records, kinds(local))
        assert local.failures

    def test_a_workers_error_is_one_line(self, flags, beamgauge, cli, demo, tmp_path):
        cut = tmp_path / "cut.tfrecord"
        cut.write_bytes(next((demo / "data/today").iterdir()).read_bytes()[:-3])
        local = cli("profile", cut, "-o", tmp_path / "out")
        assert str(cut) in local.err
        assert (
            beamgauge("profile", cut, "-o", tmp_path / "out", *flags).exits(2).endswith(local.err)
        )
