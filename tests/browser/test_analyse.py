import io

import openpyxl
import pandas as pd
import pytest
from playwright.sync_api import expect

import mic_core as mc
from mic_core import examples
from tests.browser.analysing import UTILITY, analysed, analysed_knees, knees
from tests.browser.driver import (
    answer,
    choose,
    click,
    download,
    load_choices,
    open_page,
    pick,
    see,
    settle,
    tick,
    upload,
)
from tests.downloaded_scripts import run_script
from tests.support import SIMULATED, word_text
from tests.ui.analysing import STUDY, csv, first_sentence


def test_each_kind_of_file_holds_an_edit_that_was_not_finished(browser, server, tmp_path):
    page = analysed(browser, server, csv(STUDY))
    page.get_by_text("More about the anchor").click()

    def typed(reliability):
        page.get_by_role("textbox", name="Anchor reliability").fill(str(reliability))
        result = mc.estimate_mic(STUDY, **SIMULATED, anchor_reliability=reliability)
        return result.estimates["reliability_adjusted"].estimate

    def on_page(mic):
        page.get_by_role("tab", name="All estimates").click()
        expect(page.get_by_role("row").filter(has_text="2022")).to_contain_text(f"{mic:.1f}")
        return f"{mic:.1f}"

    def estimates_in_answer():
        return answer(page).inner_text().partition(" is ")[2]

    mic = typed(0.3)
    report = word_text(download(page, "Word report"))
    assert on_page(mic) in report and estimates_in_answer() in report
    mic = typed(0.4)
    sheet = openpyxl.load_workbook(io.BytesIO(download(page, "Workbook")))["Estimates"]
    assert pytest.approx(mic) in [cell for row in sheet.values for cell in row] and on_page(mic)
    mic = typed(0.5)
    assert pytest.approx(mic) in list(pd.read_csv(io.BytesIO(download(page, "Results as CSV")))["estimate"])
    typed(0.6)
    assert mc.load_specs(download(page, "Save choices"))[0].anchor_reliability == 0.6

    settle(page)
    mic = typed(0.35)
    printed = run_script({"mic_analysis.py": download(page, "Python script"), "study.csv": csv(STUDY)}, tmp_path)
    assert estimates_in_answer() in printed and on_page(mic) in printed

    page.get_by_text("Names in the report").click()
    page.get_by_role("textbox", name="Unit").fill("furlongs")
    assert b"furlongs" in download(page, "Save figure", "svg")


@pytest.mark.parametrize("kind", ["synthetic", "real"])
def test_two_scores_by_two_anchors_come_back_in_one_report(browser, server, kind):
    data, _, mic = knees(kind)
    page = analysed_knees(browser, server, data)
    click(page, "Add a score")
    pick(page, "Baseline score", UTILITY[0])
    choose(page, "Higher is better", "Which way is better?")
    click(page, "Add an anchor")
    pick(page, "Anchor", "Post-Op Q Satisfaction")
    tick(page, "1")
    page.get_by_text("All results (4)").click()
    expect(answer(page)).to_contain_text("combined")
    sentence, saved = answer(page).inner_text(), download(page, "Save choices")

    page.reload()
    upload(page, "knees.csv", data)
    see(page, "Which is the score at baseline?")
    load_choices(page, saved)
    expect(answer(page)).to_have_text(sentence)
    report = word_text(download(page, "Word report"))
    assert sentence.replace(" is ", " was ") in report
    assert f"\n{mic.removeprefix('a rise of ')} (" in report


def test_the_chip_closes_the_file_and_a_corrected_one_keeps_the_choices(browser, server):
    page, sentence = analysed(browser, server, csv(STUDY)), first_sentence(mc.estimate_mic(STUDY, **SIMULATED))
    upload(page, "empty.csv", b"\n")
    see(page, "was not opened")
    upload(page, "long.csv", csv(STUDY.assign(remark="x" * 20_000)))
    see(page, "4 columns")
    expect(answer(page)).to_have_text(sentence)
    settle(page)
    page.get_by_test_id("stFileChipDeleteBtn").locator("button").click()
    see(page, "Your choices wait")
    expect(answer(page)).to_have_count(0)
    upload(page, "corrected.csv", csv(STUDY[50:]))
    page.get_by_role("button", name="It is the same study").click()
    expect(answer(page)).to_have_text(first_sentence(mc.estimate_mic(STUDY[50:], **SIMULATED)))


def test_a_choice_and_its_effect_are_seen_together(browser, server):
    page = open_page(browser, f"{server}/analyse")
    click(page, examples.BACK_PAIN.title)
    expect(answer(page)).to_be_visible()
    before, field = answer(page).inner_text(), page.get_by_role("textbox", name="Score reliability")
    field.evaluate("field => field.scrollIntoView({block: 'nearest'})")
    field.fill("0.7")
    field.press("Enter")
    expect(answer(page)).not_to_have_text(before)
    for element in (field, answer(page)):
        expect(element).to_be_in_viewport(ratio=0.9)

    for element in (page.locator(".live-chart"), page.get_by_role("button", name="Word report").first):
        expect(element).to_be_in_viewport(ratio=0.99)

    page.set_viewport_size({"width": 390, "height": 844})
    see(page, "Completely recovered (n=59, change")
    page.wait_for_function("(main => main.scrollWidth <= 390)(document.querySelector('[data-testid=stMain]'))")


def test_escape_keeps_a_choice_and_an_unsent_edit_reaches_all_results(browser, server):
    page = open_page(browser, f"{server}/analyse")
    upload(page, "study.csv", csv(STUDY.assign(site=["North", "South"] * 100)))
    choose(page, "Higher is better", "Which way is better?")
    page.get_by_text("Subgroups", exact=True).click()
    settle(page)
    pick(page, "Split by subgroup", "site")
    page.get_by_role("combobox", name="Split by subgroup").click()
    page.keyboard.press("Escape")
    page.keyboard.press("Escape")
    settle(page)
    expect(page.get_by_role("combobox", name="Reference subgroup")).to_be_visible()
    click(page, "Keep this result")
    # Typed, and not yet sent when the view is switched.
    page.get_by_role("textbox", name="Score reliability").fill("0.7")
    page.get_by_text("All results (1)").click()
    see(page, "All results (2)")
