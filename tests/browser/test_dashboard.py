import re
import sys

import pytest
from playwright.sync_api import expect

import mic_core as mc
from mic_core import examples
from mic_core.ui.frame import PAGES
from tests.browser.driver import STREAMLIT, choose, download, open_page, serving, settle, upload
from tests.support import FROM_R, IMPROVED, ROOT, SIMULATED, simulated, word_text

SHARED = ROOT.parent / "shared" / "data"
outside_data = pytest.mark.skipif(not SHARED.is_dir(), reason="the outside data sets are absent")


def answer(page):
    return page.locator("h3").first


def select_first_cell(page):
    grid = page.locator(".dvn-scroller")
    grid.hover(position={"x": 90, "y": 55})
    page.wait_for_timeout(500)
    grid.click(position={"x": 100, "y": 50})
    expect(page.locator("#glide-cell-1-0")).to_have_attribute("aria-selected", "true")


def test_a_cold_server_takes_a_deep_link_and_an_upload(browser, tmp_path):
    with serving([*STREAMLIT, "app.py"], ROOT, tmp_path / "log") as (url, _):
        page = open_page(browser, f"{url}/analyse")
        upload(page, "study.csv", examples.BACK_PAIN.data)
        choose(page, "Lower is better", "Which way is better?")
        for rating in IMPROVED:
            choose(page, "Changed", rating)
        sentence = (
            f"An important improvement is a fall of {-FROM_R['improvement']['values']['adjusted']:.1f} points or more."
        )
        expect(answer(page)).to_have_text(sentence)

        assert sentence in word_text(download(page, "Word report"))
        assert download(page, "Save figure", "png").startswith(b"\x89PNG")
        assert b"<svg" in download(page, "Save figure", "svg")
        for name in ("Home", "Analyse a study"):
            page.get_by_role("link", name=name, exact=True).click()
            settle(page)
        expect(answer(page)).to_have_text(sentence)


def test_a_slider_moves_the_chart_and_the_link_brings_it_back(browser, server):
    def marker(page):
        chart = page.locator(".js-plotly-plot").nth(1)
        expect(chart).to_be_visible()
        return chart.evaluate("chart => chart._fullData.find(trace => trace.line?.width === 1.5).x[0]")

    page = open_page(browser, f"{server}/simulate")
    assert marker(page) == 0
    for element in (page.get_by_role("slider", name="Sample size"), page.locator(".js-plotly-plot").nth(1)):
        assert (box := element.bounding_box())["y"] + box["height"] < 660
    page.get_by_role("slider", name="Proportion improved").press("End")
    expect(answer(page)).to_contain_text("With 95% improved")
    settle(page)
    assert marker(page) == marker(open_page(browser, page.url)) == pytest.approx(2.944, abs=0.001)


def test_a_presets_link_holds_the_controls_that_were_hidden(browser, server):
    page = open_page(browser, f"{server}/simulate")
    for preset, query in (
        ("A noisy anchor", "anchor_reliability=0.5"),
        ("Few improve", "0.15$"),
        ("A ceiling", "ceiling=60"),
    ):
        page.get_by_role("combobox", name="Preset").fill(preset)
        page.get_by_role("option", name=preset).click()
        expect(page).to_have_url(re.compile(query))
        settle(page)
        page.get_by_role("tab", name="Live").click()
        expect(answer(open_page(browser, page.url))).to_have_text(answer(page).inner_text())


def test_the_sweep_plays_in_the_browser(browser, server):
    page = open_page(browser, f"{server}/simulate?view=Play+the+sweep")
    page.get_by_text("▶ Play").click()
    expect(page.get_by_text("Proportion improved: 95%")).to_be_visible()
    expect(answer(page)).to_contain_text("With 50% improved")


def test_no_page_asks_another_host_even_for_a_column_named_like_an_image(browser, server):
    requests, image = [], "![x](http://127.0.0.1:1/x.png) <img src=//127.0.0.1:1/y> :red[z]"
    page = open_page(browser, f"{server}/analyse", requests)
    study = simulated(n=100, floor=0).assign(improved=lambda t: t["improved"].map({0: "*no*", 1: image}))
    upload(page, "**a**.csv", study.rename(columns={"improved": f"anchor {image}"}).to_csv(index=False).encode())
    choose(page, "Higher is better", "Which way is better?")
    choose(page, "Changed", "x.png")
    expect(page.get_by_text(f"who answered “{image}”")).to_be_visible()
    for name in ("Distributions", "Methods and script"):
        page.get_by_role("tab", name=name).click()
        settle(page)
    for title in PAGES.values():
        page.get_by_role("link", name=title, exact=True).click()
        expect(page).to_have_title(title)
        settle(page)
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
    pages = [open_page(browser, f"{server}/analyse") for _ in studies]
    for page, study in zip(pages, studies, strict=True):
        expect(page.get_by_text("study.csv")).to_have_count(0)
        upload(page, "study.csv", study.to_csv(index=False).encode())
    for page in pages:
        page.get_by_text("Higher is better", exact=True).click()
    for page, study in zip(pages, studies, strict=True):
        mic = mc.estimate_mic(study, **SIMULATED, n_resamples=0).headline.estimate
        expect(answer(page)).to_contain_text(f"a rise of {mic:.1f} points")


def test_typing_in_the_athletes_table_changes_the_answer_and_survives_a_change_of_page(browser, server):
    page = open_page(browser, f"{server}/reliable_change")
    expect(answer(page)).to_contain_text("2 of 5 declined")
    select_first_cell(page)
    for key in ["ArrowRight"] * 3 + ["Delete"]:
        page.wait_for_timeout(200)
        page.keyboard.press(key)
    expect(answer(page)).to_contain_text("1 of 4 declined")
    for option, group in (
        ("A group", "Assess"),
        ("One person", "Assess"),
        ("From controls", "Norms"),
        ("Typed in", "Norms"),
    ):
        choose(page, option, group)
    expect(answer(page)).to_contain_text("1 of 4 declined")
    for name in ("Home", "Assess reliable change"):
        page.get_by_role("link", name=name, exact=True).click()
        settle(page)
    expect(answer(page)).to_contain_text("1 of 4 declined")
    assert "1 of 4 declined" in word_text(download(page, "Word report"))


@pytest.mark.parametrize("typed", [".55", "0,55"])
def test_a_score_is_read_as_it_was_typed(browser, server, typed):
    page = open_page(browser, f"{server}/reliable_change")
    select_first_cell(page)
    for key in [*["ArrowRight", "ArrowDown"] * 3, *typed, "Enter"]:
        page.wait_for_timeout(400)
        page.keyboard.press(key)
    expect(answer(page)).to_contain_text("1 of 5 declined")
    expect(page.get_by_test_id("stTable")).to_contain_text(re.compile(r"Reaction time\s*0\.56\s*0\.55"))


@outside_data
def test_the_nhs_knee_file(browser, server):
    page = open_page(browser, f"{server}/analyse")
    page.locator("input[type=file]").set_input_files(SHARED / "nhs_knee_2018_19.csv")
    choose(page, "Higher is better", "Which way is better?")
    choose(page, "Changed", "Group for “1”")
    expect(page.get_by_text("n = 44,080")).to_be_visible()
    expect(page.get_by_test_id("stTable")).to_contain_text(
        re.compile(r"ROC\s*14\.50.*Predictive\s*14\.25.*\(2017\)\s*12\.66", re.S)
    )


@outside_data
def test_the_retest_battery_file(browser, server):
    page = open_page(browser, f"{server}/reliable_change")
    for box, option in (("Model", "Temkin"), ("Interval", "80%")):
        page.get_by_role("combobox", name=box).click()
        page.get_by_role("option", name=option).click()
        settle(page)
    choose(page, "From controls", "Norms")
    expect(page.get_by_text("Upload the controls")).to_be_visible()
    page.locator("input[type=file]").first.set_input_files(SHARED / "retest_battery.csv")
    for name in ("simple_reaction_time", "choice_reaction_time", "stroop"):
        choose(page, "Lower is better", name)
    page.get_by_role("button", name="Higher is better on the rest").first.click()
    for count in (67, 23, 6):
        expect(page.get_by_text(re.compile(f"^{count} of 131"))).to_be_visible()
