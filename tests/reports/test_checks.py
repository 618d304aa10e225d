from beamgauge.reports.checks import check_rows
from support.checks import checked


def test_each_check_has_a_row_that_says_what_it_saw():
    result = checked(
        {"n": [1, 2, 6, None], "c": ["a", "a", "b", "b"], "day": ["2024-01-01"] * 4},
        {"row": "n > 1"},
        {"row": "n > 0", "when": "c = 'a'"},
        {"share": "n is null", "max": 0.1, "severity": "warning"},
        {"metric": "mean", "feature": "n", "max": 5},
        {"metric": "max", "feature": "n", "max": 5, "when": "c = 'a'"},
        {"metric": "count", "feature": "n", "min": 1, "by": "c"},
        {"fresh": "day", "within": "2d"},
        at="2024-01-02",
    )
    assert check_rows(result) == [
        ("n > 1", "error", "2 passed, 1 failed, 1 NULL"),
        ("n > 0", "passed", "2 passed, 2 outside `when`"),
        ("share of n is null", "warning", "25%"),
        ("mean of n", "passed", "3"),
        ("max of n", "passed", "2"),
        ("count of n", "passed", "in each of 2 groups"),
        ("fresh day", "passed", "1d old"),
    ]


def test_a_tolerated_finding_of_a_frame_says_so_and_names_a_row():
    text = str(checked({"n": [1, 0, 1, 1]}, {"row": "n > 0", "tolerance": 0.25}))
    assert "within the tolerance of 25%" in text and "The first is row 1." in text


def test_a_metric_of_a_group_blames_the_group_and_not_its_records():
    check = {"metric": "mean", "feature": "n", "max": 1, "by": "c"}
    [finding] = checked({"n": [0, 9, 0], "c": ["a", "a", "b"]}, check).findings
    assert finding.sentence().endswith("the mean is higher in this group of 2 records: 4.5.")
