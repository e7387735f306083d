"""Reach a page through the menu, as a visitor does."""

from playwright.sync_api import expect

from mic_core.ui.frame import MENU, PAGES
from tests.browser.driver import settle


def go_to(page, title):
    """The menu is a bar of groups, and on a phone a list in the side panel."""
    bar = page.get_by_test_id("stTopNav")
    group = next(heading for heading, pages in MENU.items() if title in pages.values())
    if not bar.count():
        if (opener := page.get_by_test_id("stExpandSidebarButton")).is_visible():
            opener.click()
        page.get_by_test_id("stSidebarNav").get_by_role("link", name=title, exact=True).click()
    elif group:
        bar.get_by_role("button", name=group, exact=True).click()
        page.get_by_role("menuitem", name=title, exact=True).click()
    else:
        bar.get_by_role("link", name=title, exact=True).click()
    page.wait_for_function("title => document.title === title", arg=title)
    settle(page)


def open_every_page(page, width):
    """At this width of the screen, each page can be reached, and shows no fault."""
    page.set_viewport_size({"width": width, "height": 900})
    expect(page.get_by_test_id("stTopNav")).to_have_count(1 if width > 700 else 0)
    for title in PAGES.values():
        go_to(page, title)
        expect(page.locator("h1")).to_have_text("MIC Dashboard" if title == "Home" else title)
        expect(page.get_by_test_id("stAlertContentError")).to_have_count(0)
        expect(page.get_by_test_id("stException")).to_have_count(0)
