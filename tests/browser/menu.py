"""Reach a page through the menu, as a visitor does."""

from playwright.sync_api import expect

from mic_core.ui.frame import MENU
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
    expect(page).to_have_title(title)
    settle(page)
