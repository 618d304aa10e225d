"""Parts of a report, as its reader finds them."""


def names(page):
    return page.locator(".feature h3 .name").all_text_contents()


def row(page, name):
    return page.locator(".feature").filter(has=page.get_by_text(name, exact=True))


def card(page, name):
    return page.locator(f'.finding[data-name="{name}"]')


def figure(page, name, what):
    """A feature's figure, such as its "max"."""
    return row(page, name).locator(f'dt:text-is("{what}") + dd')


def table(page, name):
    """The rows behind a feature's chart, by their first cell."""
    row(page, name).get_by_text("Table").click()
    rows = row(page, name).locator("tbody tr")
    rows.first.wait_for()
    return {cells[0]: cells[1:] for cells in (text.split("\t") for text in rows.all_inner_texts())}
