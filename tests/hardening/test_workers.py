"""One job, a hundred times, on one to eight workers."""

from collections import Counter

import numpy as np
import pytest

from beamgauge.results.folder import ResultsFolder
from support.records import example, frames
from support.statistics import custom, features

RUNS = 100
FILES = 24_000, 5_000, 3_000, 2_000, 1_000, 700, 300, 1  # The first is cut for some workers.
SCHEMA = """
    feature { name: "real" type: FLOAT float_domain { max: 50 } }
    feature { name: "large" type: INT }
    feature { name: "word" type: BYTES }
    feature { name: "list" type: INT value_count { max: 3 } }
    feature { name: "label" type: BYTES presence { min_fraction: 1 } }
"""


@pytest.fixture(scope="module")
def data():
    dice, size = np.random.default_rng(0), sum(FILES)
    words = np.column_stack([dice.zipf(1.5, size), dice.integers(10**6, size=size)])
    return {
        # In order, so that each worker sees another range.
        "real": np.sort(dice.lognormal(size=size) * 5).astype(np.float32).tolist(),
        "large": (2**60 + dice.integers(10**6, size=size)).tolist(),
        "word": [[f"{n:040}" for n in pair] for pair in words.tolist()],
        "list": [list(range(n)) or None for n in dice.integers(5, size=size)],
        "label": [[None, "a", "b", "é"][n] for n in dice.integers(4, size=size)],
    }


def exact_figures(results):
    found = features(results.statistics())
    figures = {name: found[name] for name in ("list", "label")}
    figures = {
        n: (f.string_stats, f.num_stats.histograms, f.num_stats.median) for n, f in figures.items()
    }
    for name in "real", "large", "list":
        stats = found[name].num_stats
        figures[name, "numbers"] = stats.common_stats, stats.min, stats.max, stats.num_zeros
    words = found["word"].string_stats
    figures["word"] = words.common_stats, words.avg_length
    figures["extremes"] = custom(found["large"], "beamgauge.extremes")
    figures["checks"] = custom(found["real"], "beamgauge.violations")
    return figures, results.read("anomalies.pbtxt"), results.result().findings


def assert_ranks_within_bound(feature, values):
    """The median, and the edges of the quantiles."""
    assert custom(feature, "beamgauge.rank_error") == 0.005
    edges = [bucket.high_value for bucket in feature.num_stats.histograms[1].buckets]
    shares = [0.5, *np.arange(1, 11) / 10]
    for share, value in zip(shares, [feature.num_stats.median, *edges], strict=True):
        below, up_to = (
            values.searchsorted(value, side) / len(values) for side in ("left", "right")
        )
        assert below - 0.005 <= share <= up_to + 0.005


def test_exact_figures_never_change_and_the_others_keep_their_bounds(cli, data, tmp_path):
    rows = (dict(zip(data, row, strict=True)) for row in zip(*data.values(), strict=True))
    (tmp_path / "data").mkdir()
    for number, size in enumerate(FILES):
        (tmp_path / f"data/{number}").write_bytes(frames(example(next(rows)) for _ in range(size)))
    (tmp_path / "schema").write_text(SCHEMA)
    counts = Counter(word for words in data["word"] for word in words)
    numbers = {name: np.sort(np.array(data[name], float)) for name in ("real", "large")}
    deviations = {name: np.std(np.array(data[name]) - data[name][0]) for name in numbers}

    first, medians = None, set()
    for run in range(RUNS):
        arguments = "--schema", tmp_path / "schema", "--workers", run % 8 + 1
        if run % 3 == 0:
            arguments += ("--runner=DirectRunner",)
        assert cli("validate", tmp_path / "data", "-o", tmp_path / "out", *arguments).status == 1
        results = ResultsFolder(tmp_path / "out")
        first = first or exact_figures(results)
        assert exact_figures(results) == first and results.manifest.records == sum(FILES)

        found = features(results.statistics())
        for name, values in numbers.items():
            assert found[name].num_stats.mean == pytest.approx(values.mean(), rel=1e-9)
            assert found[name].num_stats.std_dev == pytest.approx(deviations[name], rel=1e-9)
            assert_ranks_within_bound(found[name], values)
        words, error = found["word"].string_stats, custom(found["word"], "beamgauge.count_error")
        assert words.unique == pytest.approx(len(counts), rel=0.02)
        assert 0 < error <= counts.total() / 10_000
        listed = {bucket.label: bucket.sample_count for bucket in words.rank_histogram.buckets}
        assert all(0 <= counts[word] - count <= error for word, count in listed.items())
        assert all(word in listed for word, _ in counts.most_common(20))
        medians.add(found["real"].num_stats.median)
    assert len(medians) > 1, "the workers made no difference, so this tested nothing"
