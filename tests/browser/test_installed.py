"""The dashboard as pip installs it, started in an empty folder. The first test here is that server's first visitor."""

import os
import subprocess
import sys
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.browser.analysing import analysed_knees, knees
from tests.browser.driver import (
    answer,
    choose,
    click,
    download,
    load_choices,
    open_page,
    serving,
    settle,
    tick,
    upload,
    visit,
)
from tests.browser.menu import go_to, open_every_page
from tests.support import ROOT, simulated


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    built = tmp_path_factory.mktemp("built")
    empty = tmp_path_factory.mktemp("empty")
    site = built / "site"
    log = built / "log"
    build = ["build", "--no-isolation", "--outdir", built, ROOT]
    subprocess.run([sys.executable, "-m", *build], check=True, capture_output=True)
    install = ["pip", "install", "--no-deps", "--no-index", "--no-compile", "--target", site, *built.glob("*.whl")]
    subprocess.run([sys.executable, "-m", *install], check=True, capture_output=True)
    command = next((site / "bin").glob("mic-dashboard*"))
    with serving([command], empty, log, os.environ | {"PYTHONPATH": str(site)}) as (url, _):
        yield SimpleNamespace(url=url, folder=empty, log=log)


@pytest.mark.parametrize("kind", ["synthetic", "real"])
def test_a_cold_server_takes_a_deep_link_and_an_upload_and_another_takes_its_saved_choices(
    browser, installed, server, slow_network, kind
):
    data, n, mic = knees(kind)
    page = analysed_knees(browser, slow_network(0, installed.url), data)
    sentence = answer(page).inner_text()
    for name in ("Home", "Analyse a study"):
        go_to(page, name)
    expect(answer(page)).to_have_text(sentence)
    saved = download(page, "Save choices")

    visit(page, f"{server}/analyse")
    load_choices(page, saved)
    upload(page, "knees.csv", data)
    expect(answer(page)).to_have_text(sentence)
    for words in ("This is the file that they were saved with", n, mic):
        expect(page.get_by_text(words).first).to_be_visible()


def test_every_page_opens_on_a_phone_and_a_tablet_and_not_even_a_columns_name_asks_another_host(browser, installed):
    requests, image = [], "![x](http://127.0.0.1:1/x.png) <img src=//127.0.0.1:1/y> :red[z]"
    page = open_page(browser, f"{installed.url}/analyse", requests)
    study = simulated(n=100, floor=0).assign(improved=lambda t: t["improved"].map({0: "*no*", 1: image}))
    upload(page, "**a**.csv", study.rename(columns={"improved": f"anchor {image}"}).to_csv(index=False).encode())
    choose(page, "Higher is better", "Which way is better?")
    tick(page, "![x]")
    expect(page.get_by_text(f"whose rating was “{image}”").first).to_be_visible()
    page.get_by_text("More about the anchor").click()
    click(page, "Keep this result")
    page.keyboard.press("Escape")
    for name in ("Patients and anchor", "Appendix", "Methods"):
        page.get_by_role("tab", name=name).click()
        settle(page)
    page.get_by_text("All results (1)").click()
    expect(page.get_by_role("button", name="Drop")).to_be_visible()
    settle(page)
    for width in (390, 768):
        open_every_page(page, width)
    assert requests == []
    page.evaluate("fetch('http://127.0.0.1:1/control').catch(() => {})")
    assert requests == ["http://127.0.0.1:1/control"]

    # Both come from the packaged configuration.
    expect(page.get_by_role("button", name="Deploy")).to_have_count(0)
    assert f"URL: {installed.url}" in installed.log.read_text()
    assert list(installed.folder.iterdir()) == []
