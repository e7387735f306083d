"""Home, Help and the lessons, on a laptop."""

import re

import pytest
from playwright.sync_api import expect

from mic_core.ui.lessons.steps import LESSONS, MIC_LESSON
from tests.browser.driver import answer, choose, click, open_page, see, settle

LAPTOP = {"width": 1280, "height": 720}


def test_a_lesson_fits_a_laptop_and_its_answer_goes_with_a_further_move(browser, server):
    page = open_page(browser, f"{server}/simulate?lesson=2", window=LAPTOP)
    page.get_by_role("button", name="Show the answer").click()
    see(page, MIC_LESSON.steps[1].answer)
    expect(page.get_by_role("row", name="In this sample")).to_be_in_viewport(ratio=0.99)
    page.get_by_role("slider").press("End")
    expect(page.get_by_text(MIC_LESSON.steps[1].answer)).to_have_count(0)


def test_home_fits_a_laptop_also_behind_help_and_starts_an_example(browser, server):
    page = open_page(browser, server, window=LAPTOP)
    expect(page.locator("[class*=st-key-card-] img")).to_have_count(7)
    page.get_by_role("button", name="Help", exact=True).click()
    page.get_by_role("tab", name="Glossary").click()
    expect(page.get_by_role("dialog").get_by_text("Present-state bias.", exact=True)).to_be_visible()
    page.keyboard.press("Escape")
    for lesson in LESSONS:
        expect(page.get_by_role("link", name=lesson.title)).to_be_in_viewport(ratio=0.99)
    page.get_by_role("button", name="Start with an example study").first.click()
    expect(answer(page)).to_contain_text("a fall of")


def test_an_example_leaves_its_forest_plot_in_view_and_a_dialog_hides_its_menu(browser, server):
    page = open_page(browser, f"{server}/analyse")
    click(page, "Whole-paper example")
    expect(page.get_by_text("Function: MIC, in points")).to_be_in_viewport(ratio=0.99)
    expect(page.get_by_role("button", name="Word report").first).to_be_in_viewport()
    expect(page.get_by_test_id("stTooltipContent")).to_have_count(0)
    click(page, "Workbook")
    see(page, "Save the .xlsx file")
    expect(page.get_by_test_id("stPopoverBody")).to_be_hidden()


def test_a_groups_chart_is_in_view(browser, server):
    page = open_page(browser, f"{server}/reliable_change")
    choose(page, "A group", "Assess")
    click(page, "Example squad")
    expect(page.get_by_text("Healthy, at most", exact=True)).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_a_caption_has_the_contrast_that_wcag_asks_for(browser, lasting_tab, server, theme):
    lasting_tab.emulate_media(color_scheme=theme)
    page = open_page(browser, server)
    caption = page.get_by_test_id("stCaptionContainer")
    expect(caption).to_be_visible()
    ink = caption.locator("p").evaluate("text => getComputedStyle(text).color")
    paper = page.get_by_test_id("stApp").evaluate("app => getComputedStyle(app).backgroundColor")
    opacity = float(caption.evaluate("box => getComputedStyle(box).opacity"))
    ink, paper = ([float(part) for part in re.findall(r"[\d.]+", colour)] for colour in (ink, paper))
    assert (luminance(paper) < 0.5) == (theme == "dark")
    seen = [opacity * one + (1 - opacity) * other for one, other in zip(ink, paper, strict=True)]
    darker, lighter = sorted((luminance(seen), luminance(paper)))
    assert (lighter + 0.05) / (darker + 0.05) >= 4.5


def luminance(colour):
    shares = [part / 255 for part in colour]
    red, green, blue = (s / 12.92 if s <= 0.04045 else ((s + 0.055) / 1.055) ** 2.4 for s in shares)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def test_a_block_with_headings_is_pasted_into_a_reviews_cells(browser, server):
    page = open_page(browser, f"{server}/adjust")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.get_by_role("tab", name="A whole review").click()
    choose(page, "Higher is better", "Which way is better on the instrument?")
    block = "Study\tMIC\tSD\t% improved\tr\nAcute\t15.6\t19.3\t82.5\t0.36\nChronic\t9\t16\t53.8\t0.36"
    page.evaluate("text => navigator.clipboard.writeText(text)", block)
    grid = page.locator(".dvn-scroller").first
    grid.hover(position={"x": 160, "y": 52})
    grid.click(position={"x": 160, "y": 52})
    expect(page.locator("td[aria-selected=true]")).to_be_focused()
    settle(page)
    page.keyboard.press("Control+V")
    see(page, "2 rows added")
    see(page, "The adjusted MICs run from a rise of 8.7 to 11.8")
    expect(page.get_by_text(re.compile("not used", re.I)).locator("visible=true")).to_have_count(0)
