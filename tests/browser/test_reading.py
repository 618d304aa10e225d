"""The page says what is so, and keeps the reader's place."""

import re
import shlex
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from playwright.sync_api import expect

from support.pages import card, figure, names, row, table

JENSEN = "{ jensen_shannon_divergence { threshold: 0.05 } }"
EVEN = np.linspace(1, 2, 600)


@pytest.fixture
def run(cli, tmp_path, monkeypatch):
    """Profiles some columns or, given a schema, validates them. Gives the report."""
    monkeypatch.chdir(tmp_path)

    def run(name, columns, *flags, schema=None):
        pq.write_table(pa.table(columns), f"{name}.parquet")
        if schema:
            Path("the schema.pbtxt").write_text(schema)
            flags += "--schema", "the schema.pbtxt"
        outcome = cli("validate" if schema else "profile", f"{name}.parquet", "-o", name, *flags)
        assert outcome.status in (0, 1), outcome.err
        run.terminal = outcome.out
        return tmp_path / name / "report.html"

    return run


def floats(**declarations):
    return "".join(f'feature {{ name: "{n}" type: FLOAT {d} }}' for n, d in declarations.items())


@pytest.fixture
def sliced(run):
    """In three shops of four, `price` is all missing. The whole has enough of it."""
    shops = ["a"] * 10 + ["b"] * 10 + ["c"] * 10 + ["d"] * 570
    columns = {"shop": shops, "price": [None] * 30 + EVEN[30:].tolist()}
    schema = floats(price="presence { min_fraction: 0.9 }") + 'feature { name: "shop" type: BYTES }'
    return run("today", columns, "--slice", "shop", schema=schema)


def test_back_from_another_page_restores_the_slice_and_its_figures(visit, sliced):
    page = visit(sliced)
    page.get_by_label("Slice").select_option(label="shop_a (10)")
    page.goto("about:blank")
    page.go_back()
    expect(page.get_by_label("Slice")).to_have_value("1")
    expect(row(page, "price")).to_contain_text("Absent")
    page.reload()
    expect(page.get_by_label("Slice")).to_have_value("0")
    expect(row(page, "price")).to_contain_text("95% present")


def test_back_undoes_a_click_on_a_feature(visit, sliced):
    page = visit(sliced)
    card(page, "price").get_by_role("link", name="price").click()
    assert names(page) == ["price"]
    page.go_back()
    expect(page.locator(".feature")).to_have_count(2)
    expect(page.get_by_label("Search features")).to_have_value("")
    expect(page.locator("h1")).to_be_in_viewport()


def test_errors_in_slices_alone_are_problems_that_lead_to_their_slices(visit, sliced, run):
    page = visit(sliced)
    assert "3 errors" in run.terminal and run.terminal.count("\nerror") == 1
    expect(page.locator(".tally")).to_have_text("3 errors")
    page.get_by_label("Problems only").check()
    assert names(page) == ["price"]
    row(page, "price").get_by_role("link", name="Fails in 3 slices").click()
    expect(page.locator("#shown")).to_contain_text("in shop_a")
    card(page, "price").get_by_role("link", name="shop_c").click()
    expect(page.locator("#shown")).to_contain_text("in shop_c")
    card(page, "price").get_by_role("link", name="price").click()
    expect(page.locator("#shown")).to_contain_text("in shop_a")
    expect(row(page, "price")).to_contain_text("Absent")


def test_features_without_a_comparator_are_measured_for_information(visit, run):
    run("before", {"watched": EVEN, "other": EVEN})
    schema = floats(watched=f"drift_comparator {JENSEN}", other="")
    columns = {"watched": EVEN, "other": EVEN * 1000}
    page = visit(run("today", columns, "--previous", "before", schema=schema))
    expect(page.locator("h1")).to_have_text("Passed")
    expect(page.locator(".drifts li")).to_have_text([re.compile("other.*for information.*Shifted")])
    expect(page.locator("#drift")).to_contain_text("2 of 2 features. A check rests on 1 of them.")
    page.get_by_label("Search features").fill("watched")
    expect(page.locator("#drift")).to_contain_text("Measured for 1 of 2 features.")
    expect(page.locator(".calm")).to_contain_text("watched has not moved")


def test_findings_count_records_and_speak_in_the_features_units(visit, run, cli):
    run("before", {"price": EVEN, "km": EVEN})
    schema = floats(price="presence { min_fraction: 0.99 }", km=f"drift_comparator {JENSEN}")
    columns = {"price": [*EVEN[:-93], *[None] * 93], "km": EVEN * 1000}
    page = visit(run("today", columns, "--previous", "before", schema=schema))
    expect(card(page, "price").locator("h3")).to_contain_text("Missing from too many records")
    expect(card(page, "price")).to_contain_text("missing in 93 of 600 records")
    command = card(page, "price").locator("code").first.inner_text()
    assert command.endswith("--row 507") and cli(*shlex.split(command)[1:]).status == 0
    expect(card(page, "km")).to_contain_text(re.compile(r"The median is 1,\d{3}, and was 1\.5"))
    expect(card(page, "km")).not_to_contain_text("If the data is right")


def test_each_finding_is_drawn_against_its_own_baseline(visit, run, cli):
    run("yesterday", {"x": EVEN + 10})
    run("served", {"x": EVEN + 20})
    schema = floats(x=f"drift_comparator {JENSEN} skew_comparator {JENSEN}")
    flags = "--previous", "yesterday", "--serving", "served"
    page = visit(run("today", {"x": EVEN}, *flags, schema=schema))
    expect(page.locator(".finding .key.other")).to_have_text(["yesterday", "served"])
    page.locator(".finding", has_text="Skew").get_by_role("link", name="x").click()
    expect(row(page, "x").locator("dd.other").first).to_have_text("21")
    page.get_by_label("Against").select_option(label="yesterday")
    expect(row(page, "x").locator("dd.other").first).to_have_text("11")

    run("third", {"x": EVEN})
    assert cli("report", "today", "--against", "third").status == 0
    page.reload()
    expect(page.locator(".finding .key.other")).to_have_text(["yesterday", "served"])
    expect(page.locator("#legend .other")).to_have_text("third")


def test_the_command_that_accepts_the_data_runs(visit, run, cli):
    schema = 'default_environment: ["TRAINING", "SERVING"]' + floats(
        x="float_domain { max: 1 }", y='presence { min_count: 1 } not_in_environment: "SERVING"'
    )
    page = visit(run("today", {"x": EVEN}, "--environment", "SERVING", schema=schema))
    expect(page.locator(".facts")).to_contain_text("the schema.pbtxt")
    expect(page.locator(".facts")).to_contain_text(re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d UTC"))
    updated = cli(*shlex.split(page.locator("#findings > .next code").inner_text())[1:])
    assert updated.status == 0
    assert "max: 2" in updated.out and "y: " not in updated.out


def test_long_values_can_be_told_apart(visit, run):
    start = "https://example.com/" + "catalogue/" * 14
    urls = [f"{start}{kind}/products/by-number/{n}" for kind in ("new", "old") for n in (1, 2)]
    page = visit(run("data", {"url": urls}), viewport={"width": 360, "height": 800})
    labels = row(page, "url").locator(".top-values bdi")
    assert len(set(labels.all_inner_texts())) == len(table(page, "url")) == 4
    assert labels.evaluate_all("all => all.every(each => each.scrollWidth <= each.clientWidth)")


def test_no_value_goes_unmentioned(visit, run):
    columns = {name: [f"v{i % n}" for i in range(1600)] for name, n in [("few", 16), ("many", 100)]}
    page = visit(run("data", columns))
    expect(row(page, "few").locator(".top-values")).to_contain_text("10 others62.5%")
    assert table(page, "few").keys() == set(columns["few"])
    assert table(page, "many")["80 others"] == ["80%"]


@pytest.mark.parametrize("width", [320, 1100])
def test_numbers_are_whole_and_have_digits_enough_to_differ(visit, run, width):
    columns = {"big": EVEN * 1e14, "latitude": np.linspace(41.8801, 41.8841, 600)}
    columns["share"] = np.linspace(0, 100.004, 600)
    schema = floats(big="", latitude="", share="float_domain { max: 100 }")
    page = visit(run("data", columns, schema=schema), viewport={"width": width, "height": 800})
    shown = [figure(page, "latitude", what).inner_text() for what in ("min", "median", "max")]
    assert shown == ["41.8801", "41.8821", "41.8841"]
    expect(figure(page, "share", "max")).to_have_text("100.004")
    heights = page.locator(".figures dd").evaluate_all("all => all.map(each => each.offsetHeight)")
    assert max(heights) < 1.5 * min(heights)
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_a_thin_tail_is_drawn_as_it_is(visit, run):
    body = np.random.default_rng(0).exponential(30, 20_000).round() - 10
    page = visit(run("data", {"delay": np.append(body, [-43.0] + [-22.0] * 4 + [-12.0] * 40)}))
    shares = [share for [share] in table(page, "delay").values()]
    assert shares[:4] == ["<0.01%", "0%", "0.02%", "0.2%"]


def test_among_many_errors_the_search_is_at_hand_and_finds_any(visit, run):
    features = [f"f{n:03}" for n in range(300)]
    schema = floats(**dict.fromkeys(features, "float_domain { max: 1 }"))
    page = visit(run("data", {name: [2.0] for name in features}, schema=schema))
    expect(page.get_by_label("Search features")).to_be_in_viewport()
    page.locator(".finding").last.scroll_into_view_if_needed()
    expect(page.get_by_label("Search features")).to_be_in_viewport()
    page.get_by_label("Search features").fill("f299")
    expect(page.locator("#findings [data-name]:visible")).to_have_text([re.compile("f299")])
    expect(page.locator("#findings")).to_contain_text("The search hides 299.")
    page.get_by_role("link", name="Show every feature").click()
    expect(page.locator("#shown")).to_have_text("300 of 300")
