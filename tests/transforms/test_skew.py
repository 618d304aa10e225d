import apache_beam as beam
import pytest

import beamgauge as bg
from support.pipelines import batch, seen
from support.records import Empty, SequenceExample, example

BASE = [
    example(id="a", same=1, near=1.04, order=[1, 2], kind=1, gone=1, ignored=1, word="x"),
    example(id="b", same=1, near=2.0, word="y"),
    *(example(id="twice", same=number) for number in (1, 2)),
    example(id="only in base", same=1),
    example(id=Empty(bytes), same=1),
]
TEST = [
    example(id="a", same=1, near=1.01, order=[2, 1], kind=1.0, new=1, ignored=2, word="z"),
    example(id="b", same=1, near=2.0, word="y"),
    *(example(id="twice", same=number) for number in (1, 3)),
]


def detect(base, test, *arguments, **named):
    with batch() as p:
        sides = p | "Base" >> beam.Create(base), p | "Test" >> beam.Create(test)
        outputs = sides | bg.DetectFeatureSkew(["id"], *arguments, **named)
        if isinstance(outputs, dict):
            return {name: seen(output) for name, output in outputs.items()}
        return [seen(output) for output in outputs]


def test_parsed_examples_give_counts_and_a_sample_of_the_pairs_that_differ():
    parsed = [SequenceExample.FromString(record) for record in BASE]
    with batch() as p:
        base = p | "Base" >> beam.Create(BASE) | beam.Map(SequenceExample.FromString)
        outputs = (base, p | beam.Create(TEST)) | bg.DetectFeatureSkew(["id"], ["ignored"], 5, 1)
        results, pairs = map(seen, outputs)
    frame = bg.get_skew_result_dataframe(results).set_index("feature_name")
    assert frame.diff_count.to_dict() == {
        **dict.fromkeys(["gone", "kind", "new", "order", "word"], 1),
        **dict.fromkeys(["near", "same"], 0),
    }
    assert frame.loc["word"].tolist() == [2, 2, 1, 0, 0, 1, 1]
    [pair] = pairs
    assert (SequenceExample.FromString(pair.base), pair.test) == (parsed[0], TEST[0])
    assert (pair.base_only_features, pair.test_only_features) == (["gone"], ["new"])
    assert pair.mismatched_features == ["kind", "order", "word"]


def test_all_outputs_with_every_pair_of_a_repeated_id():
    named = {"allow_duplicate_identifiers": True, "confusion_features": ["word"]}
    outputs = detect(BASE, TEST, all_outputs=True, **named)
    [same] = [skew for skew in outputs["skew_results"] if skew.feature_name == "same"]
    assert (same.match_count, same.mismatch_count) == (3, 3)
    [matching] = outputs["match_stats"]
    assert bg.get_match_stats_dataframe(matching).iloc[0].tolist() == [5, 4, 4, 0, 1, 6, 1, 0, 1]
    frames = bg.get_confusion_count_dataframes(outputs["confusion_pairs"])
    assert frames["word"].values.tolist() == [[b"x", b"z", 1, 1, 1]]


def test_an_empty_side_gives_nothing():
    assert detect(BASE, []) == [[], []]


def test_confusion_needs_its_output():
    with pytest.raises(bg.OptionError, match="all_outputs=True"):
        detect(BASE, TEST, confusion_features=["word"])
