import re
from dataclasses import replace
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

import mic_core as mc
from mic_core.ui.frame import PAGES
from mic_core.ui.lessons.steps import LESSONS
from tests.browser.dragging import along_track, drag
from tests.browser.driver import (
    STREAMLIT,
    answer,
    choose,
    download,
    open_page,
    press_button,
    see,
    see_address,
    serving,
    settle,
    tick,
    upload,
)
from tests.browser.menu import go_to
from tests.simulation.test_pilot import PAIN
from tests.support import ROOT


def slider(page, name):
    return page.get_by_role("slider", name=name)


def charted(page, value):
    """Wait until the grey line of the right-hand chart lies at this genuine MIC."""
    truth = "value => document.querySelectorAll('.live-chart')[1]?._fullData?.[0].y[0] === value"
    page.wait_for_function(truth, arg=value)


def agree_on_gmic(page, value):
    see_address(page, re.compile(rf"gmic={value:g}(&|$)"))
    settle(page)
    charted(page, value)
    expect(answer(page)).to_contain_text(f"The genuine MIC is {value:g}.")
    expect(slider(page, "Genuine MIC")).to_have_value(f"{value:g}")
    assert parse_qs(urlsplit(page.url).query)["gmic"] == [f"{value:g}"]


def choose_preset(page, name):
    page.get_by_role("button", name="Choose a preset").first.click()
    page.get_by_role("menuitem", name=name).click()
    see(page, f"{name}.")


def test_the_charts_and_the_sentence_follow_a_drag_and_hold_still(browser, server):
    page = open_page(browser, f"{server}/simulate")
    charted(page, 15)
    for element in (slider(page, "Sample size"), page.locator(".live-chart").nth(1)):
        assert (box := element.bounding_box())["y"] + box["height"] < 660
    entries = page.evaluate("history.length")
    for label in ("Proportion improved", "Anchor reliability"):
        seen = drag(page, label, 60, redraws=6, faults=True)
        assert seen["redraws"] >= 6 and seen["sentences"] >= 3 and seen["faults"] == {}
        share = float(slider(page, "Proportion improved").input_value())
        expect(answer(page)).to_contain_text(f"With {share:.0%} improved")
        settle(page)
    assert page.evaluate("history.length") == entries
    assert download(page, "Save figure", "png").startswith(b"\x89PNG")


def test_marks_moved_during_a_drag_lie_where_plotly_then_draws_them(browser, server):
    outlines = """() => [...document.querySelectorAll('.live-chart :is(.js-line, .js-fill, .point)')].flatMap(mark => {
        const box = mark.getBoundingClientRect(), plot = mark.closest('.live-chart').querySelector('.nsewdrag');
        const { left, right, top, bottom } = plot.getBoundingClientRect();
        const { min, max } = Math;
        return [max(box.left, left), min(box.right, right), max(box.top, top), min(box.bottom, bottom)];
    })"""
    page = open_page(browser, f"{server}/simulate")
    charted(page, 15)
    before = page.evaluate(outlines)
    move = along_track(page, "Genuine MIC")
    move(0.65)
    page.mouse.down()
    expect(answer(page)).to_contain_text("The genuine MIC is 20.")
    settle(page)
    charted(page, 15)
    moved = page.evaluate(outlines)
    page.mouse.up()
    charted(page, 20)
    assert moved == pytest.approx(page.evaluate(outlines), abs=1) != before


def test_slider_charts_and_link_agree_after_quick_taps_on_a_slow_network(browser, slow_network):
    slow = slow_network(0.2)
    page = open_page(browser, f"{slow}/simulate")
    choose_preset(page, "Most patients improve")
    # Each tap follows the last at once, or when the server has begun to answer, or when it has just finished.
    stages = ["asked for", "started", "finished"]
    for awaited, value in ((stages, 17.5), (stages[1:], 20), (stages[2:], 22.5)):
        for _ in range(5):
            slider(page, "Genuine MIC").press("ArrowRight")
            page.wait_for_function("stages => stages.includes(stageOfRun())", arg=awaited)
        agree_on_gmic(page, value)
    choose_preset(page, "Few improve")
    see_address(page, f"{slow}/simulate?proportion=0.15")
    expect(slider(page, "Genuine MIC")).to_have_value("15")
    slider(page, "Genuine MIC").press("End")
    slider(page, "Ceiling").press("ArrowLeft")
    slider(page, "Ceiling").press("End")
    agree_on_gmic(page, 30)
    see_address(page, f"{slow}/simulate?proportion=0.15&gmic=30")


def test_a_presets_link_holds_the_controls_that_are_hidden(browser, server):
    page = open_page(browser, f"{server}/simulate?floor=20")
    choose_preset(page, "Skewed change")
    see_address(page, f"{server}/simulate?proportion=0.85&skew=1.5")
    expect(answer(open_page(browser, page.url))).to_have_text(answer(page).inner_text())


def send_to_analyse(page, gmic):
    page.get_by_role("button", name="Send to Analyse a study").first.click()
    see(page, f"Synthetic data. The genuine MIC is {gmic:g}.")


def test_settings_survive_another_page_and_back_after_send_even_past_a_reload(browser, server):
    page = open_page(browser, f"{server}/simulate?gmic=10&n=200&all_methods=true")
    slider(page, "Genuine MIC").press("ArrowRight")
    agree_on_gmic(page, 10.5)
    go_to(page, "Home")
    go_to(page, "Simulate a study")
    agree_on_gmic(page, 10.5)
    expect(page.get_by_role("switch", name="Show every method")).to_be_checked()
    send_to_analyse(page, 10.5)
    page.go_back()
    agree_on_gmic(page, 10.5)

    slider(page, "Genuine MIC").press("End")
    agree_on_gmic(page, 30)
    send_to_analyse(page, 30)
    page.reload()
    page.get_by_role("heading", name="Analyse a study").wait_for()
    settle(page)
    page.go_back()
    agree_on_gmic(page, 30)


def test_a_typed_value_is_used_or_refused(browser, server):
    page = open_page(browser, f"{server}/simulate?gmic=10")
    box = page.get_by_role("textbox", name="Genuine MIC")
    for typed, value, refused in (("99", 10, True), ("12,25", 12.25, False), ("", 12.25, True)):
        box.fill(typed)
        answer(page).click()
        expect(page.get_by_text("Enter a number from 1 to 30.")).to_have_count(int(refused))
        expect(answer(page)).to_contain_text(f"The genuine MIC is {value:g}.")
        expect(box).to_have_value(f"{value:g}")


def test_the_chosen_figure_of_the_replication_is_in_the_link(browser, server):
    page = open_page(browser, f"{server}/replicate?part=Terluin's+figures")
    page.get_by_text("4: by proportion improved").click()
    see_address(page, re.compile("figure=4"))


def test_a_drag_outlives_a_cut_connection(browser, slow_network):
    slow = slow_network(0.1)
    page = open_page(browser, f"{slow}/simulate?gmic=10")
    move = along_track(page, "Genuine MIC")
    move(0.5)
    page.mouse.down()
    with slow.cut():
        move(1.1, steps=5)
        page.mouse.up()
        expect(page.get_by_test_id("stApp")).not_to_have_attribute("data-test-connection-state", "CONNECTED")
    agree_on_gmic(page, 30)


def test_the_first_preset_after_a_restart_counts(browser, server, slow_network, tmp_path):
    with serving([*STREAMLIT, "app.py"], ROOT, tmp_path / "log") as (first, _):
        address = slow_network(0, target=first)
        page = open_page(browser, f"{address}/simulate")
        slider(page, "Genuine MIC").press("End")
        agree_on_gmic(page, 30)
        with address.cut():
            address.target = server
            slider(page, "Genuine MIC").press("ArrowLeft")
        agree_on_gmic(page, 29.5)
        choose_preset(page, "Few improve")
        see_address(page, f"{address}/simulate?proportion=0.15")
        page.goto("about:blank")


def test_leaving_at_once_keeps_the_end_of_a_drag(browser, slow_network):
    slow = slow_network(0.6)
    page = open_page(browser, f"{slow}/simulate")
    move = along_track(page, "Genuine MIC")
    move(0.6)
    page.mouse.down()
    move(1.1, steps=4)
    page.mouse.up()
    go_to(page, "Home")
    go_to(page, "Simulate a study")
    agree_on_gmic(page, 30)


def test_the_sample_size_can_be_dragged_to_100_and_typed_with_a_comma(browser, server):
    page = open_page(browser, f"{server}/simulate")
    box, typed = slider(page, "Sample size").bounding_box(), page.get_by_role("textbox", name="Sample size")
    page.mouse.click(box["x"] + 8 + (box["width"] - 16) / 4, box["y"] + box["height"] / 2)
    see_address(page, f"{server}/simulate?n=100")
    typed.fill("1,000")
    answer(page).click()
    see_address(page, f"{server}/simulate?n=1000")
    typed.fill("many")
    answer(page).click()
    see(page, "Enter a whole number")
    choose_preset(page, "Few improve")
    expect(page.get_by_text("Enter a whole number")).to_have_count(0)


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.page)
def test_a_lesson_runs_from_home_and_fits_a_projector(browser, server, lesson):
    page = open_page(browser, server, window={"width": 1280, "height": 720})
    page.get_by_role("link", name=lesson.title).click()
    for number, step in enumerate(lesson.steps, 1):
        see(page, step.question)
        see_address(page, f"{server}/{lesson.page}?lesson={number}")
        page.get_by_role("button", name="Show the answer").first.click()
        expect(page.get_by_text(step.answer)).to_be_in_viewport(ratio=0.99)
        expect(page.get_by_role("textbox")).to_have_value(f"{step.to:g}")
        expect(page.locator(".live-chart").last).to_be_in_viewport(ratio=0.99)
        expect(page.locator(".live-chart .xtitle").last).to_be_in_viewport(ratio=0.99)
        if number < len(lesson.steps):
            page.get_by_role("button", name="Next").first.click()


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.page)
def test_an_unfinished_lesson_does_not_take_over_its_page(browser, server, lesson):
    page = open_page(browser, f"{server}/{lesson.page}?lesson=3")
    expect(page.locator("h1")).to_contain_text(lesson.title)
    go_to(page, "Home")
    page.get_by_role("link", name=f"{PAGES[lesson.page]} →").click()
    expect(page.locator("h1")).to_have_text(PAGES[lesson.page])
    see_address(page, f"{server}/{lesson.page}")


@pytest.mark.parametrize("width", [1280, 390])
@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.page)
def test_the_menu_leads_from_a_lesson_to_its_own_page(browser, server, lesson, width):
    page = open_page(browser, f"{server}/{lesson.page}?lesson=4", window={"width": width, "height": 720})
    go_to(page, PAGES[lesson.page])
    expect(page.locator("h1")).to_have_text(PAGES[lesson.page])
    see_address(page, f"{server}/{lesson.page}")


def test_from_an_upload_to_the_grant_paragraph_and_what_if(browser, server):
    frame = mc.simulate(replace(PAIN, n=112), 5).to_frame()
    pilot = frame[["baseline", "follow_up"]].set_axis(["pain_before", "pain_after"], axis=1)
    pilot["rating"] = frame["improved"].map({1: "Much better", 0: "No change"})
    page = open_page(browser, f"{server}/analyse")
    upload(page, "pilot.csv", pilot.to_csv(index=False).encode())
    choose(page, "Lower is better", "Which way is better?")
    tick(page, "Much better")
    press_button(page, "Plan a larger study")
    page.get_by_role("textbox", name="Dropout").fill("20%")
    answer(page).click()
    see(page, re.compile("pilot study with 112 patients.*20% dropout"))
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.get_by_role("button", name="Copy the paragraph").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert re.search(r"pilot study with 112.*\[1\] Terluin", page.evaluate("navigator.clipboard.readText()"), re.S)
    page.get_by_role("tab", name="A two-arm trial").click()
    page.get_by_role("textbox", name="Difference to detect").fill("1,5")
    page.get_by_role("textbox", name="Power").click()
    expect(page.get_by_text(re.compile("difference of 1.50 points.*20% dropout")).last).to_be_visible()
    page.get_by_role("button", name="Back to the result").first.click()
    press_button(page, "What if")
    expect(answer(page)).to_contain_text("The genuine MIC is a fall of")
    slider(page, "Proportion improved").press("Home")
    expect(answer(page)).to_contain_text("With 5% improved")
    settle(page)
    assert page.url == f"{server}/simulate"
    page.get_by_role("button", name="Make a link").first.click()
    see_address(page, re.compile("n=112"))
    expect(answer(open_page(browser, page.url))).to_have_text(answer(page).inner_text())


def test_a_frame_that_was_sent_ahead_is_what_the_page_draws_on_release(browser, slow_network):
    slow = slow_network(0.3)
    page = open_page(browser, f"{slow}/simulate?proportion=0.8")
    charted(page, 15)
    move = along_track(page, "Genuine MIC")
    table = page.locator(".st-key-estimates table").first
    move(0.3)
    page.mouse.down()
    move(0.4, steps=4)
    expect(page.locator(".text-ahead").first).to_be_attached()
    settle(page)
    with slow.cut():
        move(1.1, steps=4)
        expect(answer(page)).to_contain_text("The genuine MIC is 30.")
        ahead = answer(page).inner_text(), table.inner_text()
    page.mouse.up()
    agree_on_gmic(page, 30)
    expect(page.locator(".text-ahead")).to_have_count(0)
    assert (answer(page).inner_text(), table.inner_text()) == ahead
