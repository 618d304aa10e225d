import json
import re
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest

from beamgauge import History
from support.histories import day, filled, orders, write_day


def drawn(page):
    """The titles of the page's charts, by feature."""
    text = Path(page).read_text()
    data = json.loads(re.search(r'id="history">(.*?)</script>', text, re.DOTALL)[1])
    names = re.findall(r'<span class="name">(.*?)</span>', text)
    titles = ([trend["title"] for trend in each["trends"]] for each in data["features"])
    return dict(zip(names, titles, strict=True))


def test_a_value_that_is_common_only_now_and_then_has_no_chart(cli, tmp_path):
    history = History(tmp_path)
    for number in range(10):
        rng = np.random.default_rng(number)
        minutes = np.where(rng.random(500) < 0.3, 60, rng.integers(100, 300, 500))
        history.add(pa.table({"minutes": minutes}), at=day(number))
    assert cli("history", tmp_path).status == 0
    titles = drawn(tmp_path / "history.html")["minutes"]
    assert [each for each in titles if re.fullmatch(r"the share of \d+", each)] == [
        "the share of 60"
    ]
    assert "the median" in titles


@pytest.mark.parametrize("flags", [[], ["--hide-values"], ["--hide-values", "price", "country"]])
def test_what_a_run_hid_is_in_no_page_or_list(flags, cli, tmp_path):
    history = Path(filled(History(tmp_path / "history")).folder)
    faulty = pa.table({"price": [987654.0] * 400, "country": ["Atlantis"] * 400})
    failed = cli("validate", write_day(tmp_path, 12, faulty), "--history", history, *flags)
    assert failed.status == 1
    folder = history / "partitions" / day(12)
    texts = [
        failed.out,
        cli("history", history, "--json").out,
        (history / "history.html").read_text(),
        (folder / "report.html").read_text(),
        (folder / "anomalies.json").read_text(),
    ]
    for text in texts:
        for secret in "Atlantis", "987,?654":
            assert bool(re.search(secret, text)) == (not flags)
    assert ("the median" in drawn(history / "history.html")["price"]) == (not flags)


def test_a_backtest_hides_values(cli, tmp_path):
    for number in range(11):
        write_day(tmp_path / "data", number, orders(number, price_factor=1e4 if number > 9 else 1))
    learn = "learn", tmp_path / "data", "--history", tmp_path / "history"
    assert "the median is" in cli(*learn).out
    hidden = cli(*learn, "--hide-values").out
    assert "1 would have failed" in hidden
    assert not re.search(r"\d{3},\d{3}", hidden)
