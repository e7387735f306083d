import re

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from mic_core.examples import TRIAL
from tests.browser.driver import (
    answer,
    choose,
    click,
    download,
    open_page,
    pick,
    press_button,
    see,
    settle,
    upload,
)
from tests.browser.menu import go_to
from tests.support import word_text
from tests.trial.support import FROM_R


def test_from_an_uploaded_trial_to_a_report_straight_from_an_unfinished_edit(browser, server):
    page = open_page(browser, f"{server}/responders")
    upload(page, "trial.csv", TRIAL.data.replace(b",arm,", b",given,"))
    choose(page, "Lower is better", "Which way is better?")
    pick(page, "Arm", "given")
    threshold = page.get_by_role("textbox", name="Threshold")
    threshold.fill("5")
    threshold.press("Enter")
    expect(answer(page)).to_contain_text("A fall of 5 points or more")
    settle(page)

    threshold.fill("10")
    report = word_text(download(page, "Word report"))
    low, high = FROM_R["complete"]["difference"]
    assert f"(95% CI {100 * low:.1f} to {100 * high:.1f})" in report
    on_the_page = re.findall(r"\d+\.\d", answer(page).inner_text().partition(" The number needed")[0])
    assert len(on_the_page) >= 3 and [figure for figure in on_the_page if figure not in report] == []

    go_to(page, "Home")
    go_to(page, "Count responders")
    expect(answer(page)).to_contain_text("A fall of 10 points or more")


def test_a_threshold_is_sent_from_a_study(browser, server):
    page = open_page(browser, f"{server}/analyse")
    page.get_by_role("button", name="Back pain example").first.click()
    press_button(page, "Count responders")
    see(page, "Your threshold is ready")
    page.get_by_role("button", name="Example trial").first.click()
    see(page, "Across the threshold's own interval")


def test_from_a_long_file_with_three_follow_ups_to_one_report(browser, server):
    rng = np.random.default_rng(4)
    rows = [
        (
            f"P{person}",
            ("Sham", "Active")[person % 2],
            week,
            round(30 - week * (0.3 + person % 2 / 2) + rng.normal(0, 4)),
        )
        for person in range(80)
        for week in (0, 4, 8, 12)
        if week < 8 or person % 10
    ]
    data = pd.DataFrame(rows, columns=["subject", "treatment", "week", "madrs"]).to_csv(index=False).encode()
    page = open_page(browser, f"{server}/responders")
    upload(page, "trial.csv", data)
    pick(page, "Baseline visit", "0")
    pick(page, "Follow-up visit", "12")
    choose(page, "Lower is better", "Which way is better?")
    for week in ("8", "4"):
        pick(page, "Other follow-up visits", week)
    page.get_by_role("textbox", name="Threshold").fill("25%")
    page.get_by_role("heading", name="Count responders").click()
    click(page, "Percent of baseline")
    expect(answer(page)).to_contain_text("At “week 12”, a fall of 25% of baseline or more")
    text = word_text(download(page, "Word report"))
    assert re.search("Each follow-up visit was analysed alone.*At “week 4”.*At “week 8”.*At “week 12”", text, re.S)
