import shlex

import numpy as np
import pyarrow as pa
import pytest
from playwright.sync_api import expect

import beamgauge
from beamgauge.pipelines import cli as command_line
from support.pages import names, row
from support.records import example
from support.reports import AWKWARD, publish
from support.schemas import statistics_of


@pytest.fixture(scope="module")
def rentals(tmp_path_factory):
    """The demo's faulty day, by country, against its healthy one."""
    demo = tmp_path_factory.mktemp("demo")
    assert command_line.run(["demo", "-o", str(demo)]) == 0
    command = ["validate", demo / "data/today", "-o", demo / "sliced", "--slice", "country"]
    command += ["--schema", demo / "train/schema.pbtxt", "--previous", demo / "train"]
    assert command_line.run(list(map(str, command))) == 1
    return demo / "sliced/report.html"


def test_a_finding_stands_beside_its_distribution(visit, rentals):
    page = visit(rentals)
    expect(page.locator("h1")).to_have_text("Failed")
    chart = page.locator(".finding", has_text="tandem").locator(".top-values")
    expect(chart).to_contain_text("not in the domain")


def test_the_verdict_and_findings_need_no_script(visit, rentals):
    page = visit(rentals, java_script_enabled=False)
    expect(page.locator(".finding", has_text="tandem")).to_be_visible()
    expect(page.get_by_label("Search features")).to_be_hidden()


def test_the_copied_command_shows_a_record_at_fault(visit, rentals, cli):
    page = visit(rentals, permissions=["clipboard-read", "clipboard-write"])
    button = page.locator(".finding", has_text="tandem").get_by_role("button").first
    button.click()
    expect(button).to_have_text("Copied")
    assert "tandem" in cli(*shlex.split(page.evaluate("navigator.clipboard.readText()"))[1:]).out


def test_search_by_keyboard(visit, rentals):
    page = visit(rentals)
    page.keyboard.type("/PR")
    assert names(page) == ["price", "promo_code"]
    page.keyboard.type("zz")
    expect(page.get_by_text("No features to show")).to_be_visible()


def test_sort_and_filter(visit, rentals):
    page = visit(rentals)
    assert names(page) == sorted(names(page))
    page.get_by_label("Sort by").select_option("missing")
    assert names(page)[:3] == ["promo_code", "rating", "price"]
    page.get_by_label("Sort by").select_option("drift")
    assert names(page)[0] == "distance_km"
    page.get_by_label("Problems only").check()
    assert sorted(names(page)) == ["bike_type", "distance_km", "price", "promo_code"]


def test_drift_is_ranked_and_leads_to_its_feature(visit, rentals):
    page = visit(rentals)
    first = page.locator(".drifts li").first
    expect(first).to_contain_text("for information")
    expect(first).to_contain_text("chance")
    shown = page.locator(".drifts li").count()
    page.get_by_role("button", name="Show all").click()
    assert page.locator(".drifts li").count() > shown
    first.get_by_role("link").press("Enter")
    assert names(page) == ["distance_km"]
    expect(page.locator(".feature path.outline")).to_be_in_viewport()


def test_a_slice_is_compared_with_all_the_records(visit, rentals):
    page = visit(rentals)
    page.get_by_label("Slice").select_option(index=1)
    country = row(page, "country")
    country.get_by_text("Table").click()
    expect(country.locator("th")).to_have_text(["Value", "country_DE", "All records"])
    value, here, everywhere = country.locator("td").all_text_contents()
    assert (value, here) == ("DE", "100%")
    assert float(everywhere.removesuffix("%")) == pytest.approx(40, abs=3)


@pytest.mark.parametrize("width", [320, 768, 1440])
def test_nothing_spills_sideways(visit, rentals, width):
    page = visit(rentals, viewport={"width": width, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_dark_is_for_screens_only(visit, rentals):
    page = visit(rentals, color_scheme="dark")
    ink = "Number(getComputedStyle(document.body).color.match(/\\d+/)[0])"
    assert page.evaluate(ink) > 200
    page.emulate_media(media="print")
    assert page.evaluate(ink) < 50


def test_bounds_are_drawn_where_they_are(visit, tmp_path):
    schema = 'feature { name: "stars" type: INT int_domain { min: -50 max: 4 } }'
    publish(tmp_path, [example(stars=n) for n in range(1, 6)], schema)
    chart = visit(tmp_path / "report.html").locator(".feature .histogram")
    expect(chart.locator(".bound text")).to_have_text(["← min −50", "max 4"])
    four, five = (bar.bounding_box() for bar in chart.locator(".bar").all()[3:])
    line = chart.locator(".bound line").bounding_box()
    assert four["x"] + four["width"] - 1 <= line["x"] <= five["x"]


def test_users_text_stays_text(visit, tmp_path):
    values = [*AWKWARD, b"\xff\xfe"]
    records = [example({**dict.fromkeys(AWKWARD, 1), "text": value}) for value in values]
    schema = 'feature { name: "text" type: BYTES string_domain { value: "a" } }'
    page = visit(publish(tmp_path, records, schema, slices=["text"]) / "report.html")
    spelt = [repr(text)[1:-1] for text in AWKWARD]
    assert sorted(names(page)) == sorted([*spelt, "text"])
    assert set(page.locator(".finding h3 .name").all_text_contents()) == {*spelt, "text"}
    row(page, "text").get_by_text("Table").click()
    expect(page.locator("td bdi")).to_have_count(len(values))
    assert sorted(page.locator("td bdi").all_text_contents()) == sorted([*spelt, r"\xff\xfe"])
    assert page.locator("img").count() == 0


def test_odd_numbers_are_drawn(visit, tmp_path):
    odd = {"big": 2**63 - 1, "nan": float("nan"), "inf": float("inf"), "zero": 0.0, "none": None}
    page = visit(publish(tmp_path, [example(odd)]) / "report.html")
    expect(row(page, "big")).to_contain_text("9223372036854775807")
    expect(row(page, "inf")).to_contain_text("∞")
    assert "undefined" not in page.locator("main").inner_text()


def test_a_run_without_records_fails_in_view(visit, tmp_path):
    page = visit(publish(tmp_path, [], 'feature { name: "x" type: INT }') / "report.html")
    expect(page.locator("h1")).to_have_text("Failed")
    expect(page.locator(".finding")).to_contain_text("The data set")


def test_two_thousand_features_are_drawn_as_they_are_needed(visit, tmp_path, cli):
    rng = np.random.default_rng(0)
    for side in "ab":
        table = pa.table({f"f{n:04}": rng.normal(size=300) for n in range(2000)})
        (tmp_path / side).write_bytes(beamgauge.generate_statistics(table).SerializeToString())
    assert cli("report", tmp_path / "a", "--against", tmp_path / "b").status == 0
    assert (tmp_path / "a.html").stat().st_size < 5_000_000

    page = visit(tmp_path / "a.html")
    first = len(names(page))
    assert 0 < first < 100
    page.keyboard.press("End")
    expect(page.locator(".feature").nth(first)).to_be_attached()
    page.get_by_label("Search features").fill("f19")
    assert names(page)[0] == "f1900"
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert len(names(page)) == 100


def test_two_reports_in_a_notebook_keep_apart(visit, tmp_path):
    frames = [
        beamgauge.get_statistics_html(statistics_of([example({f"{side}1": 1, f"{side}2": "x"})]))
        for side in "ab"
    ]
    (tmp_path / "notebook.html").write_text('<meta charset="utf-8">' + "".join(frames), "utf-8")
    page = visit(tmp_path / "notebook.html")
    one, other = (frame.content_frame for frame in page.locator("iframe").all())
    one.get_by_role("link").click()
    one.get_by_label("Search features").fill("2")
    expect(one.locator(".feature h3 .name")).to_have_text(["a2"])
    expect(other.locator(".feature h3 .name")).to_have_text(["b1", "b2"])
