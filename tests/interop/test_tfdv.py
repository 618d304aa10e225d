"""TFDV reads what we write, and we read what it writes. It runs in its own environment."""

import os
import random
import re
import subprocess
from copy import deepcopy
from pathlib import Path

import pytest
from tensorflow_metadata.proto.v0 import schema_pb2

import beamgauge as bg
from beamgauge.core.schema_index import SchemaIndex
from beamgauge.pipelines import cli as command_line
from support.records import example, frames

pytestmark = pytest.mark.skipif(
    "BEAMGAUGE_PEERS" not in os.environ, reason="BEAMGAUGE_PEERS does not name the peers' folder"
)
CASES = "plain", "sliced", "weighted", "sequence", "with_schema"


def records(case, seed=0, scale=1):
    rng = random.Random(seed)
    for _ in range(4000):
        features = {
            "country": rng.choices(["DE", "FR", "日本"], [6, 3, 1]),
            "fare": scale * rng.lognormvariate(2, 1),
            "hour": rng.randrange(24),
            "flag": rng.randrange(2),
            "tags": rng.choices("abc", k=rng.randint(1, 3)),
            "weight": rng.uniform(0.5, 2),
        }
        features |= {"tip": rng.random()} if rng.random() < 0.7 else {}
        steps = {"clicks": [[rng.randrange(9)] for _ in range(rng.randint(1, 4))]}
        yield example(features, steps if case == "sequence" else None)


def options_of(case, schema):
    return {
        "sliced": bg.StatsOptions(slices=["country"]),
        "weighted": bg.StatsOptions(weight_feature="weight"),
        "with_schema": bg.StatsOptions(schema=schema),
    }.get(case, bg.StatsOptions())


def write_ours(folder):
    (folder / "data").write_bytes(frames(records(folder.name)))
    schema = bg.infer_schema(bg.generate_statistics(folder / "data"))
    if folder.name == "with_schema":
        bg.set_domain(schema, "hour", schema_pb2.IntDomain(is_categorical=True))
    strict = deepcopy(schema)
    bg.get_feature(strict, "tip").presence.min_fraction = 0.9
    bg.set_domain(strict, "fare", schema_pb2.FloatDomain(max=10))
    bg.get_domain(strict, "country").value.remove("FR")
    statistics = bg.generate_statistics_from_tfrecord(
        folder / "data", folder / "our.tfrecord", options_of(folder.name, schema)
    )
    (folder / "our.statistics").write_bytes(statistics.SerializeToString())
    bg.write_stats_text(statistics, folder / "our.text")
    bg.write_schema_text(schema, folder / "our.schema")
    bg.write_schema_text(strict, folder / "strict.schema")
    bg.write_anomalies_text(bg.validate_statistics(statistics, strict), folder / "our.anomalies")


def run_tfdv(*arguments):
    python = Path(os.environ["BEAMGAUGE_PEERS"], "tfdv/bin/python")
    run = subprocess.run([python, *arguments], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr[-1500:]


@pytest.fixture(scope="module")
def exchanged(tmp_path_factory):
    root = tmp_path_factory.mktemp("tfdv")
    for case in CASES:
        (root / case).mkdir()
        write_ours(root / case)
    run_tfdv(Path(__file__).with_name("tfdv_peer.py"), *(root / case for case in CASES))
    return root


@pytest.fixture(params=CASES)
def folder(exchanged, request):
    return exchanged / request.param


def reasons(anomalies):
    anomalies = bg.load_anomalies_text(anomalies) if isinstance(anomalies, Path) else anomalies
    return {key: {r.type for r in info.reason} for key, info in anomalies.anomaly_info.items()}


def in_order(schema):
    schema.feature.sort(key=lambda feature: feature.name)
    schema.string_domain.sort(key=lambda domain: domain.name)
    return schema


def test_tfdv_reads_our_anomalies(folder):
    ours = bg.load_anomalies_text(folder / "our.anomalies")
    assert bg.load_anomalies_text(folder / "echo") == ours
    assert set(ours.anomaly_info) == {"country", "fare", "tip"}


def test_either_tool_infers_one_schema_from_either_statistics(folder):
    schemas = [
        bg.load_schema(folder / "their.schema"),
        bg.load_schema(folder / "inferred_from_ours"),
        bg.infer_schema(bg.load_statistics(folder / "their.tfrecord")),
        bg.infer_schema(bg.load_statistics(folder / "our.statistics")),
    ]
    if folder.name == "with_schema":
        # TFDV gives categorical ints a string domain, which they fail, and has no logical types.
        for schema in schemas:
            bg.get_feature(schema, "flag").ClearField("annotation")
            for name in "hour", "flag":
                bg.set_domain(schema, name, schema_pb2.IntDomain())
            for domain in [d for d in schema.string_domain if d.name in ("hour", "flag")]:
                schema.string_domain.remove(domain)
    assert list(map(in_order, schemas)) == [schemas[0]] * 4


def test_tfdv_finds_that_our_statistics_pass_our_schema(folder):
    assert reasons(folder / "validated_ours") == {}
    assert bg.load_schema(folder / "updated_from_ours") == bg.load_schema(folder / "our.schema")


@pytest.mark.parametrize("form", ["their.tfrecord", "their.text"])
def test_either_tool_finds_the_same_anomalies_in_either_statistics(folder, form):
    theirs, strict = bg.load_statistics(folder / form), bg.load_schema(folder / "strict.schema")
    expected = reasons(folder / "their.anomalies")
    assert reasons(bg.validate_statistics(theirs, strict)) == expected
    assert reasons(folder / "strict_on_ours") == reasons(folder / "our.anomalies") == expected
    assert reasons(bg.validate_statistics(theirs, bg.update_schema(strict, theirs))) == {}


def test_slices_are_flagged_alike(exchanged):
    folder = exchanged / "sliced"
    statistics = bg.load_statistics(folder / "our.statistics")
    ours = bg.validate_corresponding_slices(statistics, bg.load_schema(folder / "strict.schema"))
    assert reasons(ours) == reasons(folder / "their.sliced_anomalies")


@pytest.mark.parametrize(("scale", "drifted"), [(1, set()), (3, {"fare"})])
def test_their_statistics_as_a_baseline_show_only_real_drift(folder, tmp_path, scale, drifted):
    schema = bg.load_schema(folder / "our.schema")
    leaves = [f for f in SchemaIndex(schema).features.values() if f.type != schema_pb2.STRUCT]
    for feature in leaves:
        feature.drift_comparator.jensen_shannon_divergence.threshold = 0.03
    (tmp_path / "today").write_bytes(frames(records(folder.name, seed=1, scale=scale)))
    today = bg.generate_statistics(tmp_path / "today", options_of(folder.name, schema))
    baseline = bg.load_statistics(folder / "their.tfrecord")
    anomalies = bg.validate_statistics(today, schema, previous_statistics=baseline)
    assert set(anomalies.anomaly_info) == drifted
    assert len(anomalies.drift_skew_info) == len(leaves)


@pytest.mark.parametrize("case", ["plain", "weighted", "with_schema"])
def test_we_read_their_options(exchanged, case):
    expected = options_of(case, bg.load_schema(exchanged / case / "our.schema"))
    assert bg.StatsOptions.from_json((exchanged / case / "their.options").read_text()) == expected


def test_the_manuals_pipeline_gives_one_schema_before_and_after(tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs/from-tfdv.md").read_text()
    [pipeline] = re.findall(r"```python\n(import apache_beam.*?)```", page, re.DOTALL)
    after = "import beamgauge.tfdv as tfdv\n" + pipeline
    before = after.replace("beamgauge.tfdv import tfxio", "tfx_bsl.public import tfxio")
    before = before.replace("beamgauge.tfdv", "tensorflow_data_validation")
    monkeypatch.chdir(tmp_path)
    assert command_line.run(["demo", "-o", "demo"]) == 0
    run_tfdv("-c", before)
    theirs = bg.infer_schema(bg.load_statistics("train.tfrecord"))
    os.remove("train.tfrecord")
    exec(after, {})
    assert in_order(bg.infer_schema(bg.load_statistics("train.tfrecord"))) == in_order(theirs)
