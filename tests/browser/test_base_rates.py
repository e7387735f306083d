import io
import re

import pandas as pd
from playwright.sync_api import expect

from tests.browser.dragging import along_track
from tests.browser.driver import answer, choose, download, open_page, see, see_address, settle
from tests.browser.menu import go_to


def z_box(page):
    return page.get_by_role("textbox", name="Cutoff z")


def test_the_sentence_and_the_chart_follow_a_drag(browser, server):
    page = open_page(browser, f"{server}/base_rates")
    move = along_track(page, "Number of scores")
    move(0.1)
    page.mouse.down()
    move(1, steps=8)
    expect(answer(page)).to_have_text("99.5% of healthy people show at least one decline among 50 scores.")
    see(page, "99 of 100 healthy people are flagged")
    page.mouse.up()
    see_address(page, re.compile("indices=50$"))


def test_keys_the_link_and_another_page(browser, server):
    page = open_page(browser, f"{server}/base_rates")
    slider = page.get_by_role("slider", name="Number of scores")
    slider.press("ArrowRight")
    slider.press("ArrowRight")
    expect(answer(page)).to_contain_text("52% of healthy people show at least one decline among 7")
    for title in ("Home", "Battery base rates"):
        go_to(page, title)
    expect(answer(page)).to_contain_text("52%")
    expect(slider).to_have_value("7")
    see_address(page, re.compile("indices=7$"))


def test_a_typed_cutoff_is_used_and_a_download_holds_one_that_was_being_typed(browser, server):
    page = open_page(browser, f"{server}/base_rates?show=Nelson's figures")
    for typed in ("1,645", ""):
        z_box(page).fill(typed)
        z_box(page).press("Enter")
        settle(page)
        expect(answer(page)).to_contain_text("23%")
        see_address(page, re.compile(r"z=1\.645$"))
    z_box(page).fill("2.5")
    assert 2.5 in set(pd.read_csv(io.BytesIO(download(page, "Download the whole table")))["z"])


def test_a_matrix_replaces_its_sliders_and_a_reload_asks_for_it_again(browser, server):
    page = open_page(browser, f"{server}/base_rates?target=5&show=Choose a cutoff")
    choose(page, "Typed matrix", "Correlations")
    expect(answer(page)).to_contain_text("among 4 scores")
    expect(page.get_by_role("slider")).to_have_count(2)
    page.reload()
    see(page, "A matrix is not kept in the link")
    expect(page.get_by_test_id("stTable")).to_have_count(0)
