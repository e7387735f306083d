import sys

from playwright.sync_api import expect

import mic_core as mc
from mic_core import examples
from mic_core.ui.frame import PAGES
from tests.browser.driver import (
    STREAMLIT,
    answer,
    choose,
    click,
    download,
    new_tab,
    open_page,
    serving,
    settle,
    tick,
    upload,
    visit,
)
from tests.browser.menu import go_to
from tests.support import BACK_PAIN, IMPROVED, ROOT, SIMULATED, simulated, word_text
from tests.ui.analysing import first_sentence


def test_a_cold_server_takes_a_deep_link_and_an_upload(browser, tmp_path):
    with serving([*STREAMLIT, "app.py"], ROOT, tmp_path / "log") as (url, _):
        page = open_page(browser, f"{url}/analyse")
        upload(page, "study.csv", examples.BACK_PAIN.data)
        choose(page, "Lower is better", "Which way is better?")
        for rating in IMPROVED:
            tick(page, rating)
        sentence = first_sentence(mc.estimate_mic(mc.read_table(examples.BACK_PAIN.data), **BACK_PAIN))
        expect(answer(page)).to_have_text(sentence)

        assert sentence in word_text(download(page, "Word report"))
        assert download(page, "Save figure", "png").startswith(b"\x89PNG")
        assert b"<svg" in download(page, "Save figure", "svg")
        for name in ("Home", "Analyse a study"):
            go_to(page, name)
        expect(answer(page)).to_have_text(sentence)


def test_no_page_asks_another_host_even_for_a_column_named_like_an_image(browser, server):
    requests, image = [], "![x](http://127.0.0.1:1/x.png) <img src=//127.0.0.1:1/y> :red[z]"
    page = open_page(browser, f"{server}/analyse", requests)
    study = simulated(n=100, floor=0).assign(improved=lambda t: t["improved"].map({0: "*no*", 1: image}))
    upload(page, "**a**.csv", study.rename(columns={"improved": f"anchor {image}"}).to_csv(index=False).encode())
    choose(page, "Higher is better", "Which way is better?")
    tick(page, "![x]")
    expect(page.get_by_text(f"who answered “{image}”").first).to_be_visible()
    page.get_by_text("More about the anchor").click()
    click(page, "Keep this result")
    page.keyboard.press("Escape")
    for name in ("Patients and anchor", "Appendix", "Methods"):
        page.get_by_role("tab", name=name).click()
        settle(page)
    page.get_by_text("All results (1)").click()
    expect(page.get_by_role("button", name="Drop")).to_be_visible()
    settle(page)
    for title in PAGES.values():
        go_to(page, title)
    assert requests == []
    page.evaluate("fetch('http://127.0.0.1:1/control').catch(() => {})")
    assert requests == ["http://127.0.0.1:1/control"]


def test_an_upload_is_not_written_to_disk_logged_or_put_in_the_url(browser, tmp_path):
    watch = "sys.addaudithook(lambda e, a: e.startswith('tempfile') and print('TEMPORARY FILE', flush=True))"
    command = [
        sys.executable,
        "-c",
        f"import sys; from streamlit.web.cli import main; {watch}; main()",
        "run",
        "app.py",
    ]
    data = simulated(n=40_000, floor=0).assign(secret_name="Secret").to_csv(index=False).encode()
    assert len(data) > 2_000_000
    with serving(command, ROOT, tmp_path / "log") as (url, _):
        page = open_page(browser, f"{url}/analyse")
        before = (tmp_path / "log").read_text()
        upload(page, "secret.csv", data)
        choose(page, "Higher is better", "Which way is better?")
        expect(page.get_by_text("n = 40,000")).to_be_visible()
        assert page.url == f"{url}/analyse"
    assert (tmp_path / "log").read_text() == before


def test_ten_visitors_each_see_their_own_results(browser, server):
    studies = [simulated(seed, n=200 + seed, gmic=10 + 3 * seed, floor=0) for seed in range(10)]
    # Each tab is a visitor to the server. In one window they share the compiled scripts.
    window = new_tab(browser).context
    pages = [visit(window.new_page(), f"{server}/analyse") for _ in studies]
    for page, study in zip(pages, studies, strict=True):
        expect(page.get_by_text("study.csv")).to_have_count(0)
        upload(page, "study.csv", study.to_csv(index=False).encode())
    for page in pages:
        page.get_by_text("Higher is better", exact=True).click()
    for page, study in zip(pages, studies, strict=True):
        expect(answer(page)).to_have_text(first_sentence(mc.estimate_mic(study, **SIMULATED)))
