from playwright.sync_api import expect

from tests.browser.driver import (
    choose,
    click,
    download,
    open_page,
    pick,
    see,
    settle,
    type_in_cell,
    upload,
)
from tests.browser.menu import go_to
from tests.support import word_text


def type_into_row(page, row, cells):
    """From the row's first cell on. The last one is left open, as by someone who reaches for the mouse next."""
    grid, place = page.locator(".dvn-scroller").first, {"x": 170, "y": 50 + 33 * row}
    grid.hover(position=place)
    settle(page)
    grid.click(position=place)
    for column, text in enumerate(cells):
        if column:
            page.keyboard.press("Tab")
            settle(page)
        expect(page.locator(f"#glide-cell-{column + 2}-{row}").first).to_have_attribute("aria-selected", "true")
        type_in_cell(page, text)


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()
    settle(page)


def open_review(browser, server, better="Higher is better"):
    page = open_page(browser, f"{server}/adjust")
    open_tab(page, "A whole review")
    choose(page, better, "Which way is better on the instrument?")
    return page


def test_a_typed_review_is_never_lost_and_its_report_has_the_last_cell(browser, server):
    page = open_review(browser, server)
    type_into_row(page, 0, ["Acute", "15.6", "predictive", "19.3", "82.5%", "0.36"])
    open_tab(page, "One paper")
    open_tab(page, "A whole review")
    see(page, "is a rise of 11.8 points by the adjusted")

    type_into_row(page, 1, ["Chronic", "9", "ROC", "16", "0.538", "0.36"])
    assert "run from a rise of 8.7 to 11.8" in word_text(download(page, "Word report"))
    go_to(page, "Home")
    go_to(page, "Adjust a published MIC")
    open_tab(page, "A whole review")
    assert b'"Chronic","9","ROC","16","0.538","0.36"' in download(page, "Save table")


def test_pasted_rows_join_the_table_and_a_deleted_one_comes_back(browser, server):
    page = open_review(browser, server, "Lower is better")
    page.get_by_role("button", name="Paste").first.click()
    rows = [
        "Paper\tMIC\tSD\tImproved\tr",
        "Acute\t15.6\t19.3\t82.5%\t-0.36",
        "Chronic\t9\t16\t0.538\t-0.36",
        "Odd\t3\t\t50%\t0.4",
    ]
    page.get_by_role("textbox", name="Rows with their headings").fill("\n".join(rows))
    click(page, "Add to the table")
    see(page, "run from a fall of 8.7 to 11.8")
    see(page, "Not used: row 3")

    page.keyboard.press("Escape")
    settle(page)
    grid = page.locator(".dvn-scroller").first
    grid.hover(position={"x": 15, "y": 52})
    grid.click(position={"x": 15, "y": 52})
    click(page, "Delete row")
    see(page, "is a fall of 8.7 points by the adjusted")
    page.get_by_role("button", name="Clear or undo").first.click()
    click(page, "Bring back the earlier table")
    see(page, "run from a fall of 8.7 to 11.8")


def test_a_correction_outlasts_a_click_on_deterioration_and_a_change_of_heading(browser, server):
    data = b"Author,Year,MIC,SD,% improved,% worse,r\nSmith,2011,51.6,19.3,82.5,50,0.36\n"
    page = open_review(browser, server)
    page.get_by_role("button", name="Load a file").first.click()
    upload(page, "review.csv", data)
    see(page, "1 row added")
    settle(page)
    type_into_row(page, 0, ["Acute", "15.6"])
    choose(page, "deterioration", "The MICs are for")
    see(page, "is a fall of 15.6 points")
    page.get_by_text("Headings", exact=True).click()
    pick(page, "Year", "Not used")
    see(page, "in some rows or all: “Year”")
    choose(page, "improvement", "The MICs are for")
    see(page, "is a rise of 11.8 points by the adjusted")
    assert download(page, "Save table").splitlines()[1:] == [b'"Acute","15.6","","19.3","82.5%","0.36","","","",""']
