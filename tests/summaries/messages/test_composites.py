from beamgauge import Profile
from beamgauge.summaries.messages.importing import from_statistics
from support.records import example
from support.schemas import profile_of, schema_of

SCHEMA = schema_of("""
feature { name: "i" type: INT } feature { name: "v" type: FLOAT } feature { name: "w" type: FLOAT }
sparse_feature { name: "sparse" index_feature { name: "i" } value_feature { name: "v" } }
weighted_feature { name: "weighted" feature { step: "v" } weight_feature { step: "w" } }
""")
RECORDS = [
    example(i=[0, 1], v=1.0, w=[1.0, 2.0, 3.0]),
    example(v=2.0),
    example(i=1, w=1.0),
    example(),
]


def custom(profiles):
    found = from_statistics(Profile.merged(profiles).statistics()).custom
    return {path[0]: stats for path, stats in found.items() if stats}


def test_statistics_say_how_the_parts_line_up():
    assert custom(profile_of([record], schema=SCHEMA) for record in RECORDS) == {
        "sparse": {
            "missing_value": 1,
            "missing_index": {"i": 1},
            "min_length_diff": {"i": -1},
            "max_length_diff": {"i": 1},
        },
        "weighted": {
            "missing_value": 1,
            "missing_weight": 1,
            "min_weight_length_diff": -1,
            "max_weight_length_diff": 2,
        },
    }


def test_they_say_nothing_if_some_records_were_not_measured():
    assert custom([profile_of(RECORDS, schema=SCHEMA), profile_of(RECORDS)]) == {}
