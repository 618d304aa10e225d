import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import beamgauge as bg
from beamgauge.joins import routing
from support.records import example, frames


def finding(found, kind):
    [only] = [each for each in found.findings if each.kind == kind]
    return only


def random_frame(rng, size):
    def sometimes(values):
        return pd.Series(values).where(rng.random(size) > 0.1)

    return pd.DataFrame(
        {
            "id": rng.integers(1500, size=size),
            "a": sometimes(rng.integers(3, size=size)),
            "b": sometimes(rng.choice(list("pqrstuvw"), size)),
            "c": rng.integers(30, size=size) / 10,
            "y": rng.integers(2, size=size),
        }
    )


@pytest.mark.parametrize("spills", [False, True])
def test_counts_are_those_of_pandas(spills, monkeypatch):
    if spills:
        monkeypatch.setattr(routing, "BUFFER_BYTES", 50_000)
        monkeypatch.setattr(routing, "PORTION_BYTES", 100_000)
    rng = np.random.default_rng(0)
    train, test, serving = (random_frame(rng, size) for size in (2000, 500, 700))
    train = pd.concat([train, train[:70], train[:5]], ignore_index=True)
    batches = pa.Table.from_pandas(train).to_batches(300)
    found = bg.audit(batches, label="y", id=["id"], test=test, serving=serving)

    content = ["a", "b", "c", "y"]
    first_labels = train.groupby(content[:3], dropna=False).y.transform("first")
    pairs = serving.merge(train.drop_duplicates("id"), on="id").astype(str).fillna("none")
    assert found.duplicates == train.duplicated().sum()
    assert found.audit.repeated_ids == train.id.duplicated().sum()
    assert found.audit.conflicting_labels == (first_labels != train.y).sum()
    assert found.shared_ids == test.id.isin(train.id).sum()
    assert found.shared_records == len(test.merge(train[content].drop_duplicates()))
    assert found.matched == len(pairs)
    assert found.skew == {
        name: (pairs[f"{name}_x"] != pairs[f"{name}_y"]).sum() for name in content
    }
    located = [at.position for at in finding(found, "DUPLICATE_RECORDS").locations]
    assert located == train.index[train.duplicated()][:10].tolist()
    assert finding(found, "TEST_SHARES_RECORDS").severity == "warning"


def test_a_clean_split_passes_strictly_and_a_copied_record_fails(train):
    def audit(test):
        return bg.audit(train[:1500], label="y", id="id", test=test)

    assert audit(train[1500:]).passed(strict=True)
    copied = audit(pd.concat([train[1500:], train[:3].assign(id=[-1, -2, -3])]))
    assert (copied.shared_ids, copied.shared_records) == (0, 3)
    assert [at.position for at in copied.failures[0].locations] == [500, 501, 502]
    assert audit(train[1490:].drop(columns="y")).shared_records == 10


def test_floats_are_compared_at_32_bits_only_where_a_side_holds_them_so(tmp_path):
    train = pd.DataFrame({"x": [0.1, 0.2, 0.3], "at": [1.7e9 + 1, 1.7e9 + 2, 1.7e9 + 3]})
    records = [example(x=0.1, at=1_700_000_001), example(x=0.2, at=1_700_000_003)]
    (tmp_path / "test").write_bytes(frames(records))
    assert bg.audit(train, test=tmp_path / "test").shared_records == 1
    assert bg.audit(tmp_path / "test", test=train).shared_records == 1
    assert bg.audit(train, test=train.assign(x=train.x + 1e-12)).shared_records == 0


@pytest.mark.parametrize(
    ("change", "check", "reason"),
    [
        (lambda test: test.drop(columns="noise"), "content", "the test data has no noise"),
        (lambda test: test.assign(more=1), "content", "the training data has no more"),
        (lambda test: test.assign(id=test.id.astype(str)), "id", "id is text on one side"),
    ],
)
def test_an_overlap_that_cannot_be_seen_is_said_not_to_have_run(train, change, check, reason):
    [skipped] = bg.audit(train, id="id", test=change(train[:50])).not_run
    assert skipped.check == f"the overlap by {check}" and reason in skipped.reason


def test_a_folder_that_names_the_split_hides_no_overlap_in_silence(train, tmp_path):
    train_folder, test_folder = folders = [tmp_path / f"split={name}" for name in ("a", "b")]
    for folder in folders:
        folder.mkdir()
        train[:50].to_parquet(folder / "data.parquet")
    assert (
        "split comes from the folders" in bg.audit(train_folder, test=test_folder).not_run[0].reason
    )
    assert bg.audit(train_folder, test=test_folder, ignore="split").shared_records == 50


def test_skew_has_counts_examples_and_a_tolerance(train):
    serving = train[:1000].drop(columns="y").assign(latency=5)
    serving["signal"] *= 1 + 1e-9
    serving["noise"] = serving.noise.astype("float32")
    serving.loc[3:6, "city"] = "Oslo "
    serving.loc[10:11, "token"] = None
    found = bg.audit(train, label="y", id="id", serving=serving)
    assert (found.matched, found.skew, found.skew["signal"]) == (1000, {"city": 4, "token": 2}, 0)
    city, token = found.failures
    assert city.values[0] == f"{train.city[3]!r} → 'Oslo '"
    assert (city.ids[0], city.locations[0].position, city.out_of) == ("3", 3, 1000)
    assert token.seen == "serving lacks the value that training has"
    assert [each.path for each in found.unwatched] == [("latency",)]
    exact = bg.audit(train, id="id", serving=serving, float_tolerance=0, ignore=["y", "token"])
    assert exact.skew == {"signal": 1000, "city": 4}


def test_the_tolerance_holds_in_lists_and_spares_no_whole_number():
    def skew(before, after):
        sides = (pa.table({"id": [1], "x": [value]}) for value in (before, after))
        return bg.audit(next(sides), id="id", serving=next(sides)).skew["x"]

    assert skew([0.5, np.nan, np.inf], [0.5 + 1e-9, np.nan, np.inf]) == skew(3, 3.0000001) == 0
    assert skew([0.5, 1.5], [0.5, 1.6]) == skew([0.5, 0.5], [0.5]) == skew(1.5, np.inf) == 1
    assert skew(1.7e9, 1.7e9 + 1) == skew(1.5, "1.5") == skew("a" * 999, "a" * 998 + "b") == 1


def test_records_without_an_id_are_counted_and_match_nothing(train):
    train["id"] = train.id.where(train.id >= 4)
    found = bg.audit(train, id="id", serving=train[:3])
    assert (found.audit.repeated_ids, found.matched) == (0, 0)
    assert [f.records for f in found.findings if f.kind == "ID_MISSING"] == [4, 3]
    assert [skipped.check for skipped in found.not_run] == ["skew at serving"]
