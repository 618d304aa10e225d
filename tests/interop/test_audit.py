"""Lift and DetectFeatureSkew give what TFDV's give."""

import os
import pickle
import random
import subprocess
from pathlib import Path

import pytest

import beamgauge as bg
from beamgauge.audits.tfdv.messages import SkewPair
from support.pipelines import batch, seen
from support.records import Empty, SequenceExample, example, frames
from support.schemas import schema_of

pytestmark = pytest.mark.skipif(
    "BEAMGAUGE_PEERS" not in os.environ, reason="BEAMGAUGE_PEERS does not name the peers' folder"
)
SCHEMA = schema_of("""
    feature { name: "country" type: BYTES }
    feature { name: "tags" type: BYTES }
    feature { name: "hour" type: INT int_domain { is_categorical: true } }
    feature { name: "flag" type: INT bool_domain {} }
    feature { name: "fare" type: FLOAT }
""")
LIFTS = {
    "text": {"label_feature": "country"},
    "several": {"label_feature": "tags"},
    "weighted": {"label_feature": "flag", "weight_feature": "weight"},
}
SKEWS = {
    "plain": {"identifier_features": ["id"], "sample_size": 10_000},
    "repeats": {"identifier_features": ["id"], "allow_duplicate_identifiers": True},
    "rounded": {
        "identifier_features": ["id", "flag"],
        "features_to_ignore": ["tags"],
        "float_round_ndigits": 1,
    },
}


def records(seed):
    """A record mostly follows from its id, and now and then a feature is drawn anew or lost."""
    chance = random.Random(seed)
    for _ in range(1500):
        number = chance.randrange(2000)
        features, noisy = features_of(random.Random(number)), features_of(chance)
        features["id"] = f"id{number}"
        name = chance.choice(["id", "country", "tags", "hour", "flag", "fare", *[None] * 12])
        if name and chance.random() < 0.5:
            features[name] = noisy.get(name, Empty(bytes))
        elif name:
            del features[name]
        yield example(features)


def features_of(rng):
    return {
        "country": rng.choice(["DE", "FR", "日本"]),
        "tags": rng.choices("abcd", k=rng.randint(0, 3)) or Empty(bytes),
        "hour": rng.randrange(24),
        "flag": rng.randrange(2),
        "fare": rng.random(),
        "weight": rng.choice([0.5, 1.0, 3.0]),
    }


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("audit")
    for seed, side in enumerate(["base", "test"]):
        (folder / side).write_bytes(frames(records(seed)))
    bg.write_schema_text(SCHEMA, folder / "schema")
    (folder / "cases").write_bytes(pickle.dumps((LIFTS, SKEWS)))
    python = Path(os.environ["BEAMGAUGE_PEERS"], "tfdv/bin/python")
    command = [python, Path(__file__).with_name("audit_peer.py"), folder]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]
    return folder


def lifts_in(statistics, mean_weight=1):
    """TFDV takes a label's weight over the number of records, not over their weight."""
    [data], found = statistics.datasets, {}
    for cross in data.cross_features:
        for series in cross.categorical_cross_stats.lift.lift_series:
            label = series.y_string, series.y_int, series.WhichOneof("y_count_value")
            for x in series.lift_values:
                key = *cross.path_x.step, *cross.path_y.step, *label, x.x_string, x.x_int
                found[*key, "lift"] = x.lift * (mean_weight if series.weighted_y_count else 1)
                found[*key, "y"] = series.y_count or series.weighted_y_count
                found[*key, "x"] = x.x_count or x.weighted_x_count
                found[*key, "both"] = x.x_and_y_count or x.weighted_x_and_y_count
    for feature in () if data.weighted_num_examples else data.features:
        for custom in (custom for custom in feature.custom_stats if "Lift" in custom.name):
            for bucket in custom.rank_histogram.buckets:
                key = *feature.path.step, custom.name, bucket.label
                found[key] = found.get(key, 0) + bucket.sample_count
    return found


@pytest.mark.parametrize("name", LIFTS)
def test_lift_is_tfdvs(folder, name):
    ours = bg.generate_statistics(folder / "base", bg.StatsOptions(schema=SCHEMA, **LIFTS[name]))
    data = ours.datasets[0]
    mean_weight = data.weighted_num_examples / data.num_examples or 1
    theirs = lifts_in(bg.load_stats_binary(folder / name), mean_weight)
    assert len(theirs) > 100
    assert lifts_in(ours) == pytest.approx(theirs)


def in_order(pairs):
    def plain(pair):
        ids = [
            SequenceExample.FromString(record).SerializeToString(deterministic=True)
            for record in (pair.base, pair.test)
        ]
        return ids, [(field.name, sorted(names)) for field, names in pair.ListFields()[2:]]

    return sorted(map(plain, pairs))


@pytest.mark.parametrize("name", SKEWS)
def test_paired_skew_is_tfdvs(folder, name):
    detect = bg.DetectFeatureSkew(**SKEWS[name], all_outputs=True, confusion_features=["country"])
    with batch() as p:
        sides = [p | side >> bg.ReadRecords(folder / side) for side in ("base", "test")]
        ours = {output: seen(messages) for output, messages in (tuple(sides) | detect).items()}
    our_frames = [
        bg.get_skew_result_dataframe(ours["skew_results"]),
        bg.get_match_stats_dataframe(*ours["match_stats"]),
        bg.get_confusion_count_dataframes(ours["confusion_pairs"])["country"],
    ]
    for number, frame in enumerate(our_frames):
        assert frame.to_csv() == (folder / f"{name}.{number}").read_text()
    pairs = pickle.loads((folder / f"{name}.skew_pairs").read_bytes())
    assert bool(pairs) == (name == "plain")
    # TFDV also keeps a pair with an empty list against an absent feature, and names no difference.
    differing = [
        pair
        for pair in map(SkewPair.FromString, pairs)
        if pair.base_only_features or pair.test_only_features or pair.mismatched_features
    ]
    assert in_order(ours["skew_pairs"]) == in_order(differing)
