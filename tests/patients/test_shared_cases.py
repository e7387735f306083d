"""The cases on patients, visits and thresholds in ../shared, where that folder exists. Its README has the results."""

import pytest

import mic_core as mc
from tests.tables.people import question
from tests.tables.test_shared_cases import pytestmark, read  # noqa: F401


def counts(tally):
    return {arm: (row.responders, row.n) for arm, row in tally.arms.iterrows()}


def test_many_measures():
    table = read("many_measures.csv")
    choices = {"baseline": "BASE", "follow_up": "AVAL", "arm": "TRTP", "threshold": -4, "higher_is_better": False}
    result = mc.count_responders(table, **choices, where={"PARAMCD": ["TOTAL"], "AVISIT": ["Week 24"]})
    assert counts(result.missing_as_no_response) == {"Placebo": (7, 20), "Drug": (7, 20)}
    question("repeat an earlier id", mc.count_responders, table, **choices, scale=(-50, 100))


def test_ids_per_site():
    visits = {"id": ["site", "id"], "visit": "week", "baseline": 0, "follow_up": 4}
    choices = {"baseline": "score (0)", "follow_up": "score (4)", "threshold": -10, "higher_is_better": False}
    wide = mc.to_wide(read("ids_per_site.csv"), **visits)
    assert counts(mc.count_responders(wide, **choices, arm="arm (0)").complete) == {
        "Placebo": (10, 24),
        "Drug": (13, 20),
    }
    one_site = mc.count_responders(wide, **choices, where={"site": [1]})
    assert counts(one_site.missing_as_no_response) == {"All patients": (5, 10)}


@pytest.mark.parametrize(("name", "threshold"), [("sixths.csv", 16.67), ("sixths_rounded.csv", 16.7)])
def test_sixths(name, threshold):
    choices = {"baseline": "rf_pre", "follow_up": "rf_post", "higher_is_better": True}
    assert counts(mc.count_responders(read(name), **choices, threshold=threshold).complete) == {
        "All patients": (215, 400)
    }


@pytest.mark.parametrize(
    ("name", "baseline", "follow_up", "doubt"),
    [
        ("two_instruments.csv", "BL.depth", "V5.gum", "two different measures"),
        ("inverted_baseline.csv", "hip_pre", "hip_post", "correlate −0.38"),
    ],
)
def test_a_pair_in_doubt(name, baseline, follow_up, doubt):
    choices = {"baseline": baseline, "follow_up": follow_up, "threshold": -0.5, "higher_is_better": False}
    question(doubt, mc.count_responders, read(name), **choices)


def test_past_the_limit():
    table = read("past_the_limit.csv")
    choices = {"baseline": "pre", "follow_up": "post", "anchor": "improved", "changed": [1], "unchanged": [0]}
    choices |= {"higher_is_better": True, "score_reliability": 0.8}
    assert mc.estimate_mic(table, **choices).finding("baselines_cut_off")
    model = mc.estimate_mic(table, **choices, entry_limit=50).model_based
    assert (model.mic.estimate, model.past_limit) == (pytest.approx(9.76, abs=0.3), 1)
