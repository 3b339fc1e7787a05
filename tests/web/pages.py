"""What the tests of the page do again and again."""

from playwright.sync_api import expect


def cell(page, name):
    return page.locator(f'[data-cell="{name}"]')


def at_ply(page, ply):
    expect(page.locator("#board")).to_have_attribute("data-ply", str(ply))


def click(page, cells):
    for name in cells.split("-"):
        cell(page, name).click()


def play(page, moves):
    ply = int(page.get_attribute("#board", "data-ply"))
    for number, move in enumerate(moves.split(), ply + 1):
        click(page, move)
        at_ply(page, number)


def names(page, selector):
    return set(page.eval_on_selector_all(selector, "all => all.map((each) => each.dataset.cell)"))


def open_for_two(page, url):
    """With the analysis folded, so that nothing has to be compiled."""
    page.add_init_script("localStorage['wyb analysis open'] ??= false")
    page.goto(url)
    make_two_players(page)


def make_two_players(page):
    page.select_option("#agent-1", "")
    expect(page.locator("#strength-1")).to_be_disabled()


def shown(page, name):
    return expect(page.locator(f"#{name}"))
