import pytest
from playwright.sync_api import expect

from mic_core.ui.frame import PAGES
from tests.browser.driver import open_page
from tests.browser.menu import go_to


@pytest.mark.parametrize("width", [768, 390], ids=["tablet", "phone"])
def test_every_page_can_be_reached_on_a_small_screen(browser, server, width):
    page = open_page(browser, server)
    page.set_viewport_size({"width": width, "height": 900})
    expect(page.get_by_test_id("stTopNav")).to_have_count(1 if width > 700 else 0)
    for title in list(PAGES.values())[1:]:
        go_to(page, title)
        expect(page.locator("h1")).to_have_text(title)
