import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import beamgauge as bg
from beamgauge.audits import sample


def scores_of(data, **options):
    return bg.audit(data, label="y", **options).scores


def test_a_healthy_table_is_ranked_and_has_no_findings(train):
    found = bg.audit(train, label="y", id="id")
    assert found.ranking[0] == "signal" and set(found.ranking[1:]) == {"noise", "city", "token"}
    assert 0.25 < found.scores["signal"] < 0.4  # It explains a third of the label.
    assert max(found.scores[name] for name in found.ranking[1:]) < 0.01
    assert (found.findings, found.not_run, found.leaks) == ([], [], [])
    assert sorted(found.audit.label.classes) == [
        (str(k), n) for k, n in sorted(train.y.value_counts().items())
    ]


LEAKS = {
    "a copy": lambda y, rng: y,
    "a recoding": lambda y, rng: np.where(y, "yes", "no"),
    "a noisy number": lambda y, rng: y + rng.normal(0, 0.1, len(y)),
    "missing for one class": lambda y, rng: np.where(y, np.nan, rng.normal(size=len(y))),
    "an id for one class": lambda y, rng: [f"r{i}" if v else None for i, v in enumerate(y)],
    "several categories": lambda y, rng: [f"c{2 * rng.integers(3) + v}" for v in y],
    "the length of a list": lambda y, rng: [rng.normal(size=2 + v).tolist() for v in y],
    "one tag of several": lambda y, rng: [
        [*map(str, rng.integers(99, size=3)), f"is{v}"] for v in y
    ],
}


@pytest.mark.parametrize("share", [0.5, 0.01])
@pytest.mark.parametrize("leak", LEAKS)
def test_a_leak_is_found_however_rare_the_class(train, leak, share):
    rng = np.random.default_rng(1)
    train["y"] = (rng.random(len(train)) < share).astype(int)
    train["planted"] = LEAKS[leak](train.y.to_numpy(), rng)
    found = bg.audit(train, label="y")
    assert found.leaks == ["planted"] == found.ranking[:1]
    assert found.scores[found.ranking[1]] < 0.15
    assert [f.path for f in found.findings if f.kind == "LABEL_LEAK"] == [("planted",)]


def test_a_label_of_numbers_is_not_ruled_by_its_outliers(train):
    train["y"] = np.exp(5 * train.signal)
    train["rough"] = train.signal + train.noise
    found = bg.audit(train, label="y")
    assert found.ranking[:2] == ["signal", "rough"] and found.leaks == ["signal"]
    assert not found.passed() and len(found.audit.label.quartiles) == 5


def test_a_label_of_many_classes(train):
    train["y"] = [f"class {number}" for number in train.id % 100]
    train["code"] = train.id % 100 * 7
    assert bg.audit(train, label="y", id="id").leaks == ["code"]


@pytest.mark.parametrize("copies", [1, 2, 10])
def test_an_id_scores_nothing_even_in_repeated_records(train, copies):
    scores = scores_of(pd.concat([train] * copies))
    assert max(scores["token"], scores["id"]) < 0.02


def test_a_table_of_two_distinct_records_can_leak():
    assert scores_of(pa.table({"x": [0, 1] * 15, "y": [0, 1] * 15}))["x"] > 0.95


def test_a_sample_keeps_a_rare_class_and_depends_only_on_its_seed(train, monkeypatch):
    monkeypatch.setattr(sample, "_VALUES", 40 * 200)
    train["y"] = (train.id % 200 == 0).astype(int)
    train["planted"] = train.y + train.noise / 100
    found = bg.audit(train, label="y")
    assert found.leaks == ["planted"]
    assert found.audit.label.is_sampled and 200 <= found.audit.label.scored_records <= 210
    train["y"] = train.signal + train.noise
    scores = scores_of(train)
    shuffled = pa.Table.from_pandas(train.sample(frac=1, random_state=0)).to_batches(97)
    assert scores_of(shuffled) == pytest.approx(scores, abs=1e-4)
    assert scores_of(train, sample_seed=1) != scores


def test_what_is_wrong_with_the_label_itself(train):
    def kinds(y):
        found = bg.audit(train.assign(y=y), label="y")
        return {f.kind: f.records for f in found.findings}, [n.check for n in found.not_run]

    assert kinds(1) == ({"LABEL_CONSTANT": None}, [])
    assert kinds(train.y.where(train.id >= 30)) == ({"LABEL_MISSING": 30}, [])
    assert kinds(train.id == 7) == ({"LABEL_IMBALANCED": None}, ["the search for leaks"])
