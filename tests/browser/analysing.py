"""What the browser tests of Analyse a study share."""

import pandas as pd
import pytest

import mic_core as mc
from tests.browser.driver import choose, click, open_page, pick, tick, upload
from tests.support import ROOT, SIMULATED, simulated
from tests.ui.analysing import csv

KNEES = ROOT.parent / "shared" / "data" / "nhs_knee_2018_19.csv"
SCORE = ["Knee Replacement Pre-Op Q Score", "Knee Replacement Post-Op Q Score"]
UTILITY = ["Pre-Op Q EQ5D Index", "Post-Op Q EQ5D Index"]


def synthetic_knees():
    """With the real file's column names and coding."""
    study = simulated(n=600, proportion=0.7, floor=0)
    scores = dict(zip(SCORE, (study["baseline"], study["follow_up"]), strict=True))
    utilities = {name: score / 100 for name, score in zip(UTILITY, scores.values(), strict=True)}
    noisy = study["follow_up"] + simulated(seed=1, n=600)["baseline"]
    anchors = {"Post-Op Q Sucess": 2 - study["improved"], "Post-Op Q Satisfaction": 2 - (noisy > noisy.median())}
    return csv(pd.DataFrame(scores | utilities | anchors))


def knees(kind):
    """The file, and the n and the 2017 MIC of its Oxford score."""
    if kind == "real":
        if not KNEES.exists():
            pytest.skip("the outside data sets are absent")
        return KNEES.read_bytes(), "n = 44,080", "12.66"
    result = mc.estimate_mic(simulated(n=600, proportion=0.7, floor=0), **SIMULATED, n_resamples=0)
    return synthetic_knees(), "n = 600", f"a rise of {result.estimates['adjusted'].estimate:.1f}"


def analysed(browser, server, data):
    page = open_page(browser, f"{server}/analyse")
    upload(page, "study.csv", data)
    choose(page, "Higher is better", "Which way is better?")
    return page


def analysed_knees(browser, server, data):
    """That file has several scores and anchors, so none is filled in."""
    page = open_page(browser, f"{server}/analyse")
    upload(page, "study.csv", data)
    click(page, SCORE[0])
    choose(page, "Higher is better", "Which way is better?")
    pick(page, "Anchor", "Post-Op Q Sucess")
    tick(page, "1")
    return page
