import io
import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.driver import (
    answer,
    choose,
    click,
    download,
    new_tab,
    open_page,
    see,
    settle,
    tick,
    type_in_cell,
    visit,
)
from tests.browser.menu import go_to
from tests.support import ROOT, word_text

RETEST_BATTERY = ROOT.parent / "shared" / "data" / "retest_battery.csv"
RETEST, RELIABILITY = 2, 6
"""Columns of the table, counted from the test's name."""


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def select(page, row, column):
    """By keyboard alone: the table is the next stop after the choice of interval."""
    settle(page)
    expect(page.locator("#glide-cell-1-0").first).to_be_attached()
    page.get_by_role("combobox", name="Interval").focus()
    for _ in range(12):
        press(page, "Tab")
        if page.evaluate("document.activeElement.closest('canvas') !== null"):
            break
    settle(page)
    press(page, "Control+ArrowLeft", "Control+ArrowUp", *["ArrowDown"] * row, *["ArrowRight"] * column)
    # The first column holds the rows' tick boxes.
    expect(page.locator(f"#glide-cell-{column + 1}-{row}").first).to_be_focused()


def begin_typing(page, row, column, text):
    """The cell is left open, as by someone who reaches for the mouse next."""
    # Once the mouse has left Streamlit's table, it ignores the arrow keys until the mouse is back.
    page.locator(".dvn-scroller").first.hover(position={"x": 90, "y": 55})
    select(page, row, column)
    type_in_cell(page, text)


def test_typing_changes_the_answer_and_survives_a_change_of_page(browser, server):
    page = open_page(browser, f"{server}/reliable_change")
    expect(answer(page)).to_contain_text("2 of 5 scores declined")
    expect(page.get_by_test_id("stPlotlyChart")).to_be_in_viewport(ratio=0.99)
    begin_typing(page, 0, RETEST, "88")
    for option, group in (
        ("From controls", "Norms"),
        ("Typed in", "Norms"),
        ("A group", "Assess"),
        ("One person", "Assess"),
    ):
        choose(page, option, group)
    expect(answer(page)).to_contain_text("1 of 5 scores declined")
    select(page, 0, RETEST)
    press(page, "Delete")
    expect(answer(page)).to_contain_text("1 of 4 scores declined")
    for title in ("Home", "Assess reliable change"):
        go_to(page, title)
    expect(answer(page)).to_contain_text("1 of 4 scores declined")


def test_a_score_is_read_as_it_was_typed(browser, server):
    page = open_page(browser, f"{server}/reliable_change")
    for typed, shown in ((".55", r"0\.55"), ("0,54", r"0\.54")):
        begin_typing(page, 3, RETEST, typed)
        press(page, "Enter")
        settle(page)
        expect(answer(page)).to_contain_text("1 of 5 scores declined")
        row = re.compile(rf"Reaction time\s*lower\s*unchanged\s*0\.56\s*{shown}")
        expect(page.get_by_test_id("stTable").first).to_contain_text(row)


def test_fast_typing_on_a_slow_computer_loses_no_key(browser, server):
    """In a new window, which has yet to fetch the script that opens a cell."""
    page = visit(new_tab(browser), f"{server}/reliable_change")
    select(page, 0, RETEST - 1)
    tools = page.context.new_cdp_session(page)
    tools.send("Emulation.setCPUThrottlingRate", {"rate": 6})
    keys = [*"80", "Tab", *"819", "Backspace", "Enter", *"73", "Enter", "ArrowLeft", "ArrowUp", *"70.5"]
    press(page, *keys)
    tools.send("Emulation.setCPUThrottlingRate", {"rate": 1})
    tests = pd.read_excel(io.BytesIO(download(page, "Workbook")), "Tests", engine="openpyxl")
    assert list(tests["baseline"][:2]) == [80, 70.5]
    assert list(tests["retest"][:2]) == [81, 73]


def test_every_download_holds_the_cell_that_was_being_typed(browser, server):
    page = open_page(browser, f"{server}/reliable_change")
    begin_typing(page, 0, RELIABILITY, "0.915")
    assert pd.read_csv(io.BytesIO(download(page, "Download these norms")))["reliability"][0] == 0.915
    begin_typing(page, 0, RETEST, "88")
    report = word_text(download(page, "Word report"))
    assert "1 of 5 scores declined" in report and "0.915" in report
    begin_typing(page, 0, RETEST, "71")
    assert pd.read_excel(io.BytesIO(download(page, "Workbook")), "Tests", engine="openpyxl")["retest"][0] == 71
    begin_typing(page, 0, 0, "Recall")
    press(page, "Enter")
    click(page, "Higher is better")
    assert b"Recall" in download(page, "Save figure", "svg")

    begin_typing(page, 0, 0, "Word memory")
    choose(page, "A group", "Assess")
    click(page, "Example squad")
    begin_typing(page, 0, RELIABILITY - 2, "0.6")
    results = pd.read_csv(io.BytesIO(download(page, "Results as CSV")))
    assert results["Word memory: predicted"][0] == pytest.approx(85.5 + 0.6 * (92 - 84))


def test_a_table_comes_back_with_the_cell_that_was_being_typed(browser, server):
    page = open_page(browser, f"{server}/reliable_change")
    begin_typing(page, 0, RETEST, "88")
    click(page, "Start empty")
    see(page, "Each test needs a name")
    click(page, "Bring back my table")
    expect(answer(page)).to_contain_text("1 of 5 scores declined")


def test_the_keyboard_leads_out_of_the_table_to_the_report(browser, server):
    page = open_page(browser, f"{server}/reliable_change")
    select(page, 0, RELIABILITY)
    for _ in range(40):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.innerText") == "Word report":
            break
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Save the .docx")).to_be_visible()


def test_the_page_fits_a_phone(browser, server):
    page = open_page(browser, f"{server}/reliable_change", window={"width": 390, "height": 800})
    click(page, "Add a retest")
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")


@pytest.mark.skipif(not RETEST_BATTERY.exists(), reason="the outside data sets are absent")
def test_the_retest_battery_file(browser, server):
    page = open_page(browser, f"{server}/reliable_change")
    for box, option in (("Model", "Temkin"), ("Interval", "80%")):
        page.get_by_role("combobox", name=box).click()
        page.get_by_role("option", name=option).click()
        settle(page)
    choose(page, "From controls", "Norms")
    see(page, "Upload the controls")
    page.locator("input[type=file]").first.set_input_files(RETEST_BATTERY)
    for name in ("simple_reaction_time", "choice_reaction_time", "stroop"):
        choose(page, "Lower is better", name)
    click(page, "Higher is better on the rest")
    for count in (67, 23, 6):
        expect(page.get_by_text(re.compile(f"^{count} of 131")).first).to_be_visible()


def paste(page, row, column, text, *keys_before):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    select(page, row, column)
    for key in (*keys_before, "Control+v"):
        press(page, key)
        settle(page)


def test_a_paste_goes_by_its_names_and_headings_and_otherwise_by_the_selected_cell(browser, server):
    page = open_page(browser, f"{server}/reliable_change")
    block = "Test\tBetter\tSD\tr\tBaseline\tRetest\nSymptoms\tlower\t6\t62%\t2\t20\nRecall\thigher\t10\t0,7\t50\t49"
    paste(page, 0, 0, block)
    expect(answer(page)).to_contain_text("1 of 2 scores declined")
    expect(page.get_by_text("From a synthetic example")).to_have_count(0)
    paste(page, 0, RETEST, "Recall\t20\nSymptoms\t20\n")
    expect(answer(page)).to_contain_text("2 of 2 scores declined")
    paste(page, 1, RETEST - 1, "50\t50", "Enter")
    expect(answer(page)).to_contain_text("1 of 2 scores declined")
    paste(page, 0, RETEST, "2\n")
    expect(answer(page)).to_contain_text("of 2 scores declined")
    expect(answer(page)).not_to_contain_text("1 of 2")


def name_the_person(page, name, date):
    """Escape closes the popover, which takes its fields off the page, while the last is still being typed in."""
    click(page, "Name and dates")
    for label, text in (("Name or id", name), ("Baseline: date", date)):
        page.get_by_role("textbox", name=label).fill(text)
        settle(page)
    page.keyboard.press("Escape")
    expect(page.get_by_role("textbox", name="Name or id")).to_have_count(0)


def enter_scores(page, baseline, retest):
    for column, score in ((RETEST - 1, baseline), (RETEST, retest)):
        begin_typing(page, 0, column, score)
        press(page, "Enter")
        settle(page)
    expect(answer(page)).to_contain_text("of 1 ")


def test_a_name_and_dates_stay_with_their_own_person_and_reach_no_address_or_log(browser, server, server_log):
    page = open_page(browser, f"{server}/reliable_change")
    requested = []

    def note(request):
        requested.append(request.url)

    page.on("request", note)
    name_the_person(page, "First-Zq17", "2001-02-03")
    click(page, "Next person")
    enter_scores(page, "90", "60")
    said = page.get_by_test_id("stMain").inner_text() + word_text(download(page, "Word report"))
    assert "First-Zq17" not in said and "2001-02-03" not in said

    name_the_person(page, "Second-Xw42", "2004-05-06")
    click(page, "Bring back my table")
    expect(answer(page)).to_contain_text("2 of 5 scores declined")
    report = word_text(download(page, "Word report"))
    assert "First-Zq17" in report and "2001-02-03" in report
    assert "Second-Xw42" not in report and "2004-05-06" not in report

    # A name that is still being typed goes with the click.
    click(page, "Name and dates")
    page.get_by_role("textbox", name="Name or id").fill("Third-Zq17")
    assert "Third-Zq17" in word_text(download(page, "Word report"))
    page.remove_listener("request", note)
    assert requested and not [address for address in (page.url, *requested) if "Zq17" in address]
    assert "Zq17" not in server_log.read_text()


def upload_squad(page, name, rows):
    box = page.get_by_test_id("stFileUploader").filter(has_text="The group to assess")
    box.locator("input[type=file]").set_input_files({"name": name, "mimeType": "text/csv", "buffer": rows})


def test_a_search_and_a_skipped_test_end_with_their_squad(browser, server):
    headings = b"id,Word memory pre,Word memory post,Design memory pre,Design memory post\n"
    page = open_page(browser, f"{server}/reliable_change")
    choose(page, "A group", "Assess")
    upload_squad(page, "first.csv", headings + b"Ada,88,80,76,75\nBo,84,85,70,72\n")
    tick(page, "Skip “Design memory")
    click(page, "Skip the tests without columns")
    page.get_by_role("textbox", name="Search").fill("Ada")
    page.keyboard.press("Enter")
    see(page, "Showing 1 of 2")

    upload_squad(page, "second.csv", headings + b"Cy,80,82,76,55\nDi,86,85,61,68\nEd,90,89,85,84\n")
    click(page, "It is another study")
    click(page, "Skip the tests without columns")
    expect(answer(page)).to_contain_text("1 of 3 people")
    see(page, "Showing 3 of 3")
    expect(page.get_by_role("textbox", name="Search")).to_have_value("")
