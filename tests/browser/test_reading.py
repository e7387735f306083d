from playwright.sync_api import expect

from tests.browser.driver import open_page, settle, upload
from tests.tables.people import STUDY, rows_of, text_of
from tests.tables.test_as_the_sheet_shows import review_with_a_mic_in_percent


def test_a_row_number_counts_without_enter(browser, server):
    page = open_page(browser, f"{server}/analyse")
    upload(page, "study.csv", text_of(rows_of(STUDY)))
    page.get_by_role("button", name="How this file was read").first.click()
    page.get_by_role("textbox", name="Last row of data").fill("50")
    page.get_by_role("button", name="Read it this way").first.click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(page.get_by_text("49 rows, 4 columns")).to_be_visible()


def test_a_mic_that_excel_shows_in_percent_is_refused_in_a_review(browser, server):
    page = open_page(browser, f"{server}/adjust")
    page.get_by_role("tab", name="A whole review").click()
    page.get_by_role("button", name="Load a file").first.click()
    upload(page, "review.xlsx", review_with_a_mic_in_percent())
    expect(page.get_by_text("3 rows added")).to_be_visible()
    settle(page)
    page.get_by_role("radiogroup").get_by_text("Higher").last.click()
    expect(page.get_by_text("a percentage. Only figures in the score's points").first).to_be_attached()
