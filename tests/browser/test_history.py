import shlex
from datetime import datetime, timedelta

import pyarrow as pa
import pytest
from playwright.sync_api import expect

from beamgauge import History
from beamgauge.pipelines import cli as command_line
from support.histories import day, filled, orders, write_day
from support.reports import AWKWARD


def page_of(folder):
    assert command_line.run(["history", str(folder)]) == 0
    return folder / "history.html"


@pytest.fixture
def history(tmp_path):
    """Twelve good days, one that is missing, and one with its prices in cents."""
    filled(History(folder := tmp_path / "history"))
    faulty = write_day(tmp_path, 13, orders(13, price_factor=100))
    assert command_line.run(["validate", str(faulty), "--history", str(folder)]) == 1
    return folder


def cell(page, at):
    return page.locator(f'#calendar .cell[title^="{at}"]')


def test_the_calendar_has_each_day_under_its_weekday(visit, history):
    page = visit(page_of(history))
    expect(cell(page, day(12))).to_have_attribute("title", f"{day(12)}: Missing")
    expect(cell(page, day(13))).to_have_attribute("title", f"{day(13)}: Failed")
    monday, tuesday, next_monday = (cell(page, day(n)).bounding_box() for n in (0, 1, 7))
    assert monday["x"] == next_monday["x"] < tuesday["x"]
    assert monday["y"] == tuesday["y"] < next_monday["y"]


def test_the_charts_read_out_the_chosen_day(visit, history):
    page = visit(page_of(history), viewport={"width": 1200, "height": 2000})
    median = page.locator(".trend", has_text="the median")
    expect(median.locator(".is-outside")).to_be_visible()
    cell(page, day(10)).click()
    page.keyboard.press("ArrowRight")
    expect(page.locator("#chosen h3")).to_contain_text(day(11))
    expect(median.locator(".is-outside")).to_have_count(0)
    count = page.locator(".trend", has_text="the number of records").locator(".readout")
    expect(count).to_contain_text(f"{day(11)}{orders(11).num_rows}limits")
    cell(page, day(0)).click()
    expect(page.locator("#chosen")).to_contain_text("Too few partitions")


def test_the_copied_command_accepts_the_day(visit, history, cli):
    page = visit(page_of(history), permissions=["clipboard-read", "clipboard-write"])
    page.locator("#chosen").get_by_role("button").click()
    assert cli(*shlex.split(page.evaluate("navigator.clipboard.readText()"))[1:]).status == 0
    page.reload()
    expect(cell(page, day(13))).to_have_attribute("title", f"{day(13)}: Accepted")


def test_the_linked_report_has_the_trend_behind_its_finding(visit, history):
    link = visit(page_of(history)).get_by_role("link", name="Its report").get_attribute("href")
    trend = visit(history / link).locator(".finding", has_text="price").locator(".trend")
    expect(trend.locator("figcaption")).to_have_text("the median")
    mark, band = (trend.locator(part).bounding_box() for part in (".outside", ".band"))
    assert mark["y"] + mark["height"] < band["y"]


def test_a_search_leaves_the_features_that_match(visit, history):
    page = visit(page_of(history))
    page.get_by_label("Search features").fill("COUN")
    expect(page.locator("[data-feature]:visible .name")).to_have_text(["country"])


@pytest.mark.parametrize("width", [320, 1440])
def test_nothing_spills_sideways(visit, history, width):
    page = visit(page_of(history), viewport={"width": width, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= width


@pytest.mark.parametrize(
    ("period", "hours"), [("hour", 1), ("week", 7 * 24), ("month", 31 * 24)], ids=str
)
def test_each_partition_has_a_cell_of_its_own(period, hours, visit, tmp_path):
    history = History(tmp_path, period=period, timezone="Europe/Paris")
    first = datetime.fromisoformat("2024-10-26T22:00Z")  # The clocks go back three hours later.
    for number in range(12):
        history.add(orders(number), at=first + timedelta(hours=number * hours))
    cells = visit(page_of(tmp_path)).locator("#calendar .cell.good").all()
    assert len({tuple(each.bounding_box().values()) for each in cells}) == 12


def test_users_text_stays_text(visit, tmp_path):
    history = History(tmp_path)
    for number in range(10):
        values = ["plain"] * 200 if number < 9 else AWKWARD * 30
        history.add(pa.table(dict.fromkeys(AWKWARD, values)), at=day(number))
    page = visit(page_of(tmp_path))
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    names = page.locator("[data-feature] .name").all_text_contents()
    assert set(names) == {"The data set", *(repr(text)[1:-1] for text in AWKWARD)}
    assert page.locator("img").count() == 0
