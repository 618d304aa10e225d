import html
import re

import pytest
from tensorflow_metadata.proto.v0.anomalies_pb2 import Anomalies, AnomalyInfo

import beamgauge
from beamgauge import FeaturePath, OptionError
from support.records import example
from support.reports import Embedded
from support.schemas import schema_of, statistics_of

RECORDS = [example({"age": n, "city": city}, {"clicks": [n]}) for n, city in enumerate("AAB")]


def page_in(frame):
    return html.unescape(re.search('srcdoc="([^"]*)"', frame)[1])


@pytest.fixture
def shown(monkeypatch):
    pages = []
    monkeypatch.setattr("IPython.display.display", lambda it: pages.append(page_in(it.data)))
    return pages


def cells(page):
    rows = re.findall("<tr>(<td>.*)</tr>", page)
    return [list(map(html.unescape, re.findall("<td>(.*?)</td>", row))) for row in rows]


def test_the_right_side_is_the_baseline(shown):
    sides = statistics_of(RECORDS), statistics_of(RECORDS[2:])
    beamgauge.visualize_statistics(*sides, lhs_name="eval", rhs_name="train")
    embedded = Embedded.of(*shown)
    assert (embedded.outline["name"], embedded.outline["baselines"][0]) == ("eval", "train")
    assert embedded.feature("city")["baselines"][0]["shares"] == [0, 1]


@pytest.mark.parametrize(
    ("lists", "names"),
    [
        ({"allowlist_features": [FeaturePath(["city"])]}, ["city"]),
        ({"allowlist_features": ["##SEQUENCE##"]}, ["clicks"]),
        ({"denylist_features": [FeaturePath(["city"])]}, ["age", "clicks"]),
    ],
)
def test_features_can_be_chosen(lists, names):
    frame = beamgauge.get_statistics_html(statistics_of(RECORDS), **lists)
    assert Embedded.of(page_in(frame)).names == names


def test_a_list_that_cannot_be_meant_is_an_error():
    statistics = statistics_of(RECORDS)
    with pytest.raises(OptionError, match="did you mean 'city'"):
        beamgauge.get_statistics_html(statistics, allowlist_features=["citi"])
    with pytest.raises(OptionError, match="not both"):
        beamgauge.get_statistics_html(statistics, None, "l", "r", ["age"], ["city"])


def test_two_slices_are_compared(shown):
    statistics = statistics_of(RECORDS, slices=["city"])
    beamgauge.compare_slices(statistics, "city_A", "city_B")
    age = Embedded.of(*shown).feature("age")
    assert (age["current"]["figures"]["mean"], age["baselines"][0]["figures"]["mean"]) == (0.5, 2)
    with pytest.raises(OptionError, match="there is no slice 'city_C'"):
        beamgauge.compare_slices(statistics, "city_A", "city_C")


def test_slices_are_compared_from_a_file_of_statistics(shown, tmp_path):
    rows, path = [{"city": "A", "age": 1}, {"city": "B", "age": 3}], tmp_path / "statistics.pbtxt"
    statistics = beamgauge.generate_statistics(rows, beamgauge.StatsOptions(slices=["city"]))
    beamgauge.write_stats_text(statistics, path)
    beamgauge.compare_slices(path, "city_A", "city_B")
    age = Embedded.of(*shown).feature("age")
    assert (age["current"]["figures"]["mean"], age["baselines"][0]["figures"]["mean"]) == (1, 3)


def test_a_schema_is_a_table_of_features_and_one_of_domains(shown):
    text = """
    feature { name: "age" type: INT presence { min_fraction: 1 } shape { dim { size: 1 } }
              int_domain { min: 0 } }
    feature { name: "city" type: BYTES value_count { min: 1 max: 3 } domain: "cities" }
    string_domain { name: "cities" value: "<b>" value: "Rome" }
    """
    beamgauge.display_schema(schema_of(text))
    assert cells(*shown) == [
        ["age", "INT", "required", "1 value", "at least 0"],
        ["city", "BYTES", "optional", "1 to 3 values", "a domain of 2: cities"],
        ["cities", "'<b>', 'Rome'"],
    ]


def test_an_anomaly_of_the_data_set_is_shown(shown):
    too_few = AnomalyInfo(severity="ERROR", description="Too few records.")
    beamgauge.display_anomalies(Anomalies(dataset_anomaly_info=too_few))
    beamgauge.display_anomalies(Anomalies())
    failed, passed = shown
    assert cells(failed) == [["The data set", "error", "Too few records."]]
    assert "No anomalies" in passed
    assert "No anomalies" not in failed


def test_another_message_is_refused():
    with pytest.raises(TypeError, match="expected Schema"):
        beamgauge.display_schema(statistics_of(RECORDS))
