import pytest

from beamgauge import validate
from beamgauge.checks.baselines import Baseline
from beamgauge.checks.findings import Finding
from beamgauge.checks.result import SetAside, ValidationResult
from beamgauge.coders.arrow.frames import TABLE_NAME
from beamgauge.core.locations import Damage, Location
from beamgauge.core.paths import ROOT, FeaturePath
from beamgauge.reports.html.page import Report
from beamgauge.summaries.messages.importing import from_statistics
from support.records import example
from support.reports import AWKWARD, Embedded
from support.schemas import profile_of, schema_of, statistics_of

SCHEMA = """
feature { name: "age" type: INT int_domain { min: 0 max: 120 } }
feature { name: "city" type: BYTES string_domain { value: "Oslo" value: "Rome" } }
"""


def source(records, **options):
    return from_statistics(statistics_of(records, **options))


def validated(records, schema, **options):
    schema = schema_of(schema)
    result = validate(profile_of(records, schema=schema, **options), schema)
    data = source(records, schema=schema, **options)
    return Report(name="data", data=data, result=result, verdict="failed", schema=schema).html()


def body_of(page):
    """What reads without the script."""
    return page[page.index("<body>") : page.index("<script")]


def with_result(**fields):
    result = ValidationResult(records=1, **fields)
    return body_of(
        Report(name="data", data=source([example(x=1)]), result=result, verdict="failed").html()
    )


def finding(path, **fields):
    return Finding(path=path, kind="K", severity="error", expected="e", seen="s", **fields)


def test_the_verdict_comes_before_findings_that_say_what_to_do():
    records = [example(age=age, city="Oslo") for age in (1, 2, 3, 500)]
    body = body_of(validated(records, SCHEMA))
    parts = [
        "Failed",
        "1 error",
        "at most 120",
        "1 of 4 records (25%)",
        "500",
        "set int_domain.max to 500",
    ]
    assert sorted(parts, key=body.index) == parts


def test_a_location_is_a_command_that_a_shell_takes():
    body = with_result(findings=[finding(ROOT, locations=[Location("my data.csv", 7, "row")])])
    assert "beamgauge head &#39;my data.csv&#39; --row 7" in body


def test_a_constraint_that_slices_break_too_is_told_once():
    records = [example(age=-1, city="Oslo"), example(age=-1, city="Rome"), example(age=1)]
    body = body_of(validated(records, SCHEMA, slices=["city"]))
    assert body.count('class="finding"') == 1
    assert "city_Oslo" in body
    assert "city_Rome" in body


def test_none_of_many_findings_is_left_out():
    body = with_result(findings=[finding(FeaturePath([f"f{n}!"])) for n in range(300)])
    assert all(f"f{n}!" in body for n in range(300))


def test_checks_not_run_and_records_set_aside_are_in_view():
    comparator = "drift_comparator { infinity_norm { threshold: 0.1 } }"
    schema = f'feature {{ name: "x" type: BYTES {comparator} }}'
    assert "1 check not run" in body_of(validated([example(x="a")], schema))
    aside = SetAside(40, [Damage(Location("part-1", 96), "the checksum is wrong")])
    body = with_result(findings=[finding(ROOT)], set_aside=aside)
    assert "40 records set aside" in body
    assert "part-1, offset 96" in body


def test_a_rare_value_outside_the_domain_is_charted_and_marked():
    common = [f"city {number}" for number in range(30)]
    domain = " ".join(f'value: "{city}"' for city in common)
    schema = f'feature {{ name: "city" type: BYTES string_domain {{ {domain} }} }}'
    page = validated([example(city=city) for city in [*common * 5, "Rom"]], schema)
    city = Embedded.of(page).feature("city")
    [stray] = city["strays"]
    assert city["labels"][stray] == "Rom"
    assert city["current"]["shares"][stray] == pytest.approx(1 / 151, rel=1e-3)


def test_a_baseline_shows_values_and_features_that_have_gone():
    before = source([example(city="Oslo", old=1), example(city="Rome", old=2)])
    embedded = Embedded.of(
        Report(name="data", data=source([example(city="Oslo")]), against=Baseline(before)).html()
    )
    city = embedded.feature("city")
    assert city["labels"] == ["Oslo", "Rome"]
    assert (city["current"]["shares"], city["baselines"][0]["shares"]) == ([1, 0], [0.5, 0.5])
    assert embedded.feature("old")["current"] is None


def test_categories_are_compared_with_a_baseline_of_plain_numbers():
    schema = schema_of('feature { name: "x" type: INT bool_domain {} }')
    now = source([example(x=x) for x in (1, 1, 1, 0)], schema=schema)
    page = Report(
        name="data", data=now, against=Baseline(source([example(x=0), example(x=1)]))
    ).html()
    x = Embedded.of(page).feature("x")
    assert (x["current"]["shares"], x["baselines"][0]["shares"]) == ([0.75, 0.25], [0.5, 0.5])


def test_shares_go_by_weight():
    records = [example(city="Oslo", w=3.0), example(city="Rome", w=1.0)]
    city = Embedded.of(
        Report(name="data", data=source(records, weight_feature="w")).html()
    ).feature("city")
    assert city["current"]["shares"] == [0.75, 0.25]


def test_only_what_is_approximate_is_marked():
    records = [example(few=n % 3, many=n / 7) for n in range(1000)]
    embedded = Embedded.of(Report(name="data", data=source(records)).html())
    assert "approximate" not in embedded.feature("few")["current"]
    assert "chart" in embedded.feature("many")["current"]["approximate"]


def test_feature_lists_come_last_under_their_parent():
    page = Report(name="data", data=source([example({"z": 1}, {"a": [[1, 2], [3]]})])).html()
    embedded = Embedded.of(page)
    assert embedded.names == ["z", "a"]
    assert embedded.feature("a")["parent"] == "Feature lists"
    assert embedded.feature("a")["current"]["lengths"] == [[2, 2, 2], [1, 2, 1.5]]


@pytest.mark.parametrize("text", AWKWARD)
def test_users_text_is_never_markup_or_a_control(text):
    page = validated([example({text: text, "city": text})], SCHEMA, slices=["city"])
    assert page.count("<script") == page.count("</script>") == 4
    assert not [part for part in ("<img", "<!--", "\x1b", "\u202e") if part in page]
    assert Embedded.of(page).feature("city")["labels"] == [repr(text)[1:-1]]


def test_a_wide_page_stays_small():
    def records(shift):
        return [example({f"f{k}": n / 7 + shift for k in range(100)}) for n in range(300)]

    page = Report(name="data", data=source(records(0)), against=Baseline(source(records(1)))).html()
    assert (
        len(page) - len(Report(name="data", data=source([example(x=1)])).html())
    ) * 20 < 4_000_000


def test_a_row_of_a_table_in_memory_has_no_command():
    body = with_result(findings=[finding(ROOT, locations=[Location(TABLE_NAME, 7, "row")])])
    assert "The first is row 7." in body and "beamgauge head" not in body
