"""The control beside a study's chart."""

from playwright.sync_api import expect

import mic_core as mc
from tests.browser.analysing import analysed
from tests.browser.dragging import along_track
from tests.browser.driver import click, download, load_choices, see, settle
from tests.support import SIMULATED, word_text
from tests.ui.analysing import STUDY, csv

LINE = "document.querySelector('.live-chart .scatterlayer > .trace:last-child .js-line').getAttribute('d')"


def test_the_figures_follow_the_thumb_and_a_download_holds_the_last_value(browser, server):
    page = analysed(browser, server, csv(STUDY))
    box, move = page.get_by_role("textbox", name="Threshold"), along_track(page, "Threshold")
    change = (STUDY["follow_up"] - STUDY["baseline"])[STUDY["improved"] == 1]
    line = page.evaluate(LINE)
    move(0.3)
    page.mouse.down()
    move(0.6, steps=3)
    value = float(box.input_value())
    see(page, f"Sensitivity {(change >= value).mean():.1%}")
    page.wait_for_function(f"before => {LINE} !== before", arg=line)
    assert page.evaluate("stageOfRun()") == "finished" and not page.get_by_text("You chose this").count()
    page.mouse.up()
    assert f"a rise of {value:g} points or more" in word_text(download(page, "Word report"))

    box.fill("7,5")
    assert "a rise of 7.5 points or more" in word_text(download(page, "Word report"))
    box.fill("-3")
    box.press("Enter")
    see(page, "Enter a number from")

    click(page, "from the primary estimate")
    start = float(box.input_value())
    for _ in range(3):
        page.get_by_role("slider", name="Threshold").press("ArrowRight")
    moved = float(box.input_value())
    assert start < moved == mc.load_specs(download(page, "Save choices"))[0].threshold
    settle(page)
    expect(page.locator(".text-ahead")).to_have_count(0)


def test_a_mic_without_a_threshold_has_only_the_box(browser, server):
    page = analysed(browser, server, csv(STUDY))
    load_choices(page, mc.save_specs([mc.StudySpec(**SIMULATED, n_resamples=0)]).encode())
    expect(page.get_by_role("slider", name="Threshold")).to_be_hidden()
    box = page.get_by_role("textbox", name="Threshold")
    box.fill("12")
    box.press("Enter")
    see(page, "Threshold for responders: A rise of 12 points or more")
    expect(page.get_by_role("slider", name="Threshold")).to_be_visible()
