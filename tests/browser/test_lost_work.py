from playwright.sync_api import expect

from tests.browser.driver import (
    STREAMLIT,
    answer,
    choose,
    click,
    download,
    new_tab,
    see,
    serving,
    settle,
    upload,
    visit,
)
from tests.support import ROOT, simulated
from tests.ui.analysing import csv


def analyse_a_file(page):
    upload(page, "study.csv", csv(simulated(n=200, floor=0)))
    choose(page, "Higher is better", "Which way is better?")
    see(page, "n = 200")


def refused_warnings(page):
    """The list of the browser's questions from now on. Each is answered with "stay on the page"."""
    asked = []

    def stay(dialog):
        asked.append(dialog.type)
        dialog.dismiss()

    page.on("dialog", stay)
    return asked


def see_connection(page, *, is_up):
    state = "[data-test-connection-state=CONNECTED]"
    page.locator(state).wait_for(state="attached" if is_up else "detached")


def test_the_browser_warns_only_of_a_reload_that_would_lose_work(browser, server):
    page = visit(new_tab(browser), f"{server}/analyse")
    asked = refused_warnings(page)
    analyse_a_file(page)
    download(page, "Save choices")
    assert asked == []

    with page.expect_event("dialog"):
        page.evaluate("setTimeout(() => location.reload())")
    click(page, "Close file")
    page.reload()
    assert asked == ["beforeunload"]


def test_work_outlives_a_cut_connection_and_its_loss_is_told_without_a_click(browser, server, slow_network, tmp_path):
    with serving([*STREAMLIT, "app.py"], ROOT, tmp_path / "log") as (first, _):
        address = slow_network(0, target=first)
        page = visit(new_tab(browser), f"{address}/analyse")
        asked = refused_warnings(page)
        analyse_a_file(page)
        sentence = answer(page).inner_text()
        with address.cut():
            see_connection(page, is_up=False)
        see_connection(page, is_up=True)
        settle(page)
        expect(answer(page)).to_have_text(sentence)

        # The other server has never seen this visitor, just as if the session had ended.
        with address.cut():
            address.target = server
        see(page, "no connection to it for more than 30 minutes")
    click(page, "Start again")
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(page.get_by_text("study.csv")).to_have_count(0)
    assert asked == []
