from playwright.sync_api import expect

from tests.browser.driver import open_page, see, upload
from tests.tables.people import STUDY, rows_of, text_of


def test_a_row_number_counts_without_enter(browser, server):
    page = open_page(browser, f"{server}/analyse")
    upload(page, "study.csv", text_of(rows_of(STUDY)))
    page.get_by_role("button", name="How this file was read").first.click()
    page.get_by_role("textbox", name="Last row of data").fill("50")
    page.get_by_role("button", name="Read it this way").first.click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    see(page, "49 rows, 4 columns")
