from playwright.sync_api import expect

from mic_core.examples import TRIAL
from tests.browser.driver import choose, download, open_page, settle, upload
from tests.browser.menu import go_to
from tests.support import word_text
from tests.trial.support import FROM_R


def test_from_an_uploaded_trial_to_a_report_straight_from_an_unfinished_edit(browser, server):
    page = open_page(browser, f"{server}/responders")
    upload(page, "trial.csv", TRIAL.data.replace(b",arm,", b",given,"))
    choose(page, "Lower is better", "Which way is better?")
    page.get_by_role("combobox", name="Arm").first.click()
    page.get_by_role("option", name="given").click()
    settle(page)
    threshold = page.get_by_role("textbox", name="Threshold")
    threshold.fill("5")
    threshold.press("Enter")
    expect(page.locator("h3")).to_contain_text("A fall of 5 points or more")
    settle(page)

    threshold.fill("10")
    report = word_text(download(page, "Word report"))
    low, high = FROM_R["complete"]["difference"]
    assert f"(95% interval {100 * low:.1f} to {100 * high:.1f})" in report
    assert page.locator("h3").inner_text().strip() in report

    go_to(page, "Home")
    go_to(page, "Count responders")
    expect(page.locator("h3")).to_contain_text("A fall of 10 points or more")


def test_a_threshold_is_sent_from_a_study(browser, server):
    page = open_page(browser, f"{server}/analyse")
    page.get_by_role("button", name="Back pain example").first.click()
    page.get_by_role("button", name="Count responders").first.click()
    expect(page.get_by_text("Your threshold is ready")).to_be_visible()
    page.get_by_role("button", name="Example trial").first.click()
    expect(page.get_by_text("Across the threshold's own interval")).to_be_visible()
