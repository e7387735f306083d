"""A baseline and a follow-up that are not one score are asked about, wherever two visits are taken."""

import numpy as np
import pandas as pd
import pytest

import mic_core as mc
from tests.tables.people import question

RNG = np.random.default_rng(3)
TRUE = RNG.normal(50, 10, 120)
NAMES = ["grip_pre", "reach_pre", "grip_wk6", "reach_wk6", "baseline"]
TABLE = pd.DataFrame({name: (TRUE + RNG.normal(0, 5, 120)).round() for name in NAMES})
TABLE["turned_wk6"], TABLE["turned_pre"] = TABLE["grip_wk6"], 100 - TABLE["grip_pre"]
TABLE["better"] = (TABLE["grip_wk6"] - TABLE["grip_pre"] + RNG.normal(0, 5, 120) > 0).astype(int)


def study(first, second, table=TABLE, **more):
    groups = {"anchor": "better", "changed": [1], "unchanged": [0], "higher_is_better": True}
    return mc.estimate_mic(table, baseline=first, follow_up=second, **groups, n_resamples=0, **more)


def trial(first, second, table=TABLE, **more):
    return mc.count_responders(table, baseline=first, follow_up=second, threshold=5, higher_is_better=True, **more)


def battery(first, second, table=TABLE, **more):
    return mc.paired_scores(table, [first], [second], **more)


@pytest.mark.parametrize("analysis", [study, trial, battery])
@pytest.mark.parametrize(
    ("first", "second", "doubt"),
    [
        ("reach_pre", "grip_wk6", "two different measures"),
        ("grip_wk6", "grip_pre", "the follow-up came first"),
        ("turned_pre", "turned_wk6", "scored the other way round"),
    ],
)
def test_a_pair_in_doubt_is_asked_about(analysis, first, second, doubt):
    (answer,) = question(doubt, analysis, first, second).values()
    assert trial(first, second, **answer).n == 120


def test_a_bare_baseline_and_the_users_order_of_visits_raise_no_question():
    assert trial("baseline", "grip_wk6").n == 120
    long = TABLE[["grip_pre", "grip_wk6"]].set_axis(["Post-treatment", "Month 12"], axis=1).reset_index(names="id")
    visits = {"id": "id", "visit": "visit", "baseline": "Post-treatment", "follow_up": "Month 12"}
    wide = mc.to_wide(long.melt("id", var_name="visit", value_name="grip"), **visits)
    assert trial("grip (Post-treatment)", "grip (Month 12)", wide).n == 120
    question("came first", trial, "grip (Month 12)", "grip (Post-treatment)", wide)


def test_items_of_two_questionnaires_are_asked_about_once():
    names = {(test, visit): [f"{test}{item}_{visit}" for item in "123"] for test in "ab" for visit in ("pre", "post")}
    answers = (TRUE[:, None] / 20 + RNG.normal(0, 0.7, (120, 12))).round().clip(1, 4)
    items = pd.DataFrame(answers, columns=[name for group in names.values() for name in group])
    assert trial(names["a", "pre"], names["a", "post"][::-1], items).n == 120
    (answer,) = question("two different", trial, names["a", "pre"], names["b", "post"], items).values()
    assert trial(names["a", "pre"], names["b", "post"], items, **answer).n == 120
