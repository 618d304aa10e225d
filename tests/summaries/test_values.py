from support.drift import summary


def test_an_estimate_of_distinct_values_is_marked_and_never_exceeds_the_values():
    ids = {f"id{salt}": [f"{salt}-{number}" for number in range(50_000)] for salt in range(5)}
    features = summary(ids).features.values()
    assert max(feature.text.distinct for feature in features) == 50_000
    assert all(f.distinct[1] <= 50_000 and not f.counts_are_exact for f in features)
