"""A stated or labelled range, and columns that are not on one scale."""

import numpy as np
import pandas as pd
import pytest

import mic_core as mc
from mic_core.mic.details.descriptives import score_statistics
from tests.support import BINARY, codes, simulated
from tests.tables.people import question

FIRST, SECOND = ([f"q{item}_{visit}" for item in range(6)] for visit in ("pre", "post"))
_rng = np.random.default_rng(2)
ITEMS = pd.DataFrame(
    (3 + _rng.normal(0, 1, (90, 1)) + _rng.normal(0, 0.7, (90, 12))).round().clip(1, 5), columns=FIRST + SECOND
)
TOTALS = pd.DataFrame({"pre": ITEMS[FIRST].sum(axis=1), "post": ITEMS[SECOND].sum(axis=1)})
FALL = {"baseline": "pre", "follow_up": "post", "threshold": -2, "higher_is_better": False}
STATE = {"score": SECOND, "threshold": 20, "higher_is_better": True}


def count(table, **choices):
    return tuple(mc.count_responders(table, **choices).arms.iloc[0][["responders", "n"]])


@pytest.mark.parametrize("scale", [(), (6, 30)])
def test_blank_forms_that_total_0_are_no_responders(scale):
    blank = TOTALS.assign(post=TOTALS["post"].mask(TOTALS.index < 12, 0))
    answer = question("“post” holds 0 in 12", count, blank, **FALL, scale=scale)["Treat as missing"]
    assert count(blank, **FALL, scale=scale, **answer) == ((TOTALS["post"] - TOTALS["pre"])[12:].le(-2).sum(), 78)


def test_a_stated_range_settles_what_is_possible():
    one = TOTALS.assign(post=TOTALS["post"].mask(TOTALS.index == 0, 31))
    assert count(one, **FALL)[1] == 90
    question("holds 31 in 1 .* from 6 to 30", count, one, **FALL, scale=(6, 30))
    assert count(one.replace(31, 95), **FALL, scale=(0, 100))[1] == 90
    with pytest.raises(mc.InputError, match="no change can exceed 24"):
        count(pd.DataFrame({"d": [-3, 2, 25]}), change="d", scale=(6, 30), threshold=1, higher_is_better=True)
    with pytest.raises(mc.InputError, match="lowest possible value and then a higher"):
        count(TOTALS, **FALL, scale=(30, 6))


def test_a_label_that_says_missing_is_a_question_even_inside_the_range():
    table = mc.Table(TOTALS, value_labels={"post": {18: "Not done"}})
    assert question("holds 18", count, table, **FALL)["Treat as missing"] == {"missing": {"post": [18]}}


def test_items_reverse_on_the_whole_scale_when_nobody_chose_an_end():
    items = ITEMS.clip(2, 5)
    expected = ((items[SECOND[2:]].sum(axis=1) + (6 - items[SECOND[:2]]).sum(axis=1) >= 20).sum(), 90)
    keyed = {**STATE, "reverse": SECOND[:2]}
    question("an end that nobody chose", count, items, **keyed)
    assert count(items, **keyed, scale=(1, 5)) == expected
    labels = {code: f"Level {code}" for code in range(1, 6)} | {9: "Don't know"}
    assert count(mc.Table(items, value_labels=dict.fromkeys(SECOND, labels)), **keyed) == expected
    assert count(ITEMS, **keyed) == count(ITEMS, **keyed, scale=(1, 5))


def test_the_labels_of_bands_give_no_range():
    table = mc.Table(TOTALS, value_labels={name: {10: "Mild", 15: "Moderate", 20: "Severe"} for name in TOTALS})
    assert mc.count_responders(table, **FALL).patients.scores.limits is None


def test_the_floor_and_the_ceiling_are_those_of_the_scale():
    table = simulated(n=300, ceiling=60)
    study = {"baseline": "baseline", "follow_up": "follow_up", **BINARY, "n_resamples": 0}
    at_the_top, with_room = (mc.estimate_mic(table, **study, scale=(-20, top)) for top in (60, 100))
    assert "ceiling" in codes(at_the_top) and "ceiling" not in codes(with_room)
    assert score_statistics(at_the_top)["ceiling_follow_up"] == (table["follow_up"] == 60).mean()
    assert score_statistics(with_room)["ceiling_follow_up"] == score_statistics(with_room)["floor_baseline"] == 0


def test_a_recoded_item_is_a_question():
    recoded = ITEMS.assign(**{name: ITEMS[name].map({1: 1, 2: 4, 3: 5, 4: 6, 5: 7}) for name in ("q2_pre", "q2_post")})
    change = {**FALL, "baseline": FIRST, "follow_up": SECOND}
    answer = question("“q2_pre” runs from 1 to 7", count, recoded, **change)["Combine them as they stand"]
    answer |= {"real": {"q2_pre": [1], "q2_post": [1]}}
    assert (
        count(recoded, **change, **answer)[0] == (recoded[SECOND].sum(axis=1) - recoded[FIRST].sum(axis=1)).le(-2).sum()
    )


@pytest.mark.parametrize("name", ["q2_pre", "q2_post"])
def test_a_stray_code_is_named_in_the_column_that_holds_it(name):
    table = ITEMS.copy()
    table.loc[table.index[:15], name] = 0
    remedies = question(f"^“{name}” runs from 0", count, table, **FALL | {"baseline": FIRST, "follow_up": SECOND})
    assert remedies["Treat 0 as missing"] == {"missing": {name: [0]}}


@pytest.mark.parametrize("factor", [0.02, 3])
def test_two_totals_are_never_summed_unasked(factor):
    table = TOTALS.assign(other=factor * TOTALS["pre"])
    question("different scales", count, table, **STATE | {"score": ["post", "other"]})


def test_items_of_one_scale_rarely_raise_a_question():
    rng, asked = np.random.default_rng(0), []
    for n, mean in [(n, mean) for n in (30, 100, 400) for mean in (1.5, 3, 4.5)] * 20:
        answers = mean + rng.normal(0, 0.7, (n, 1)) + rng.normal(0, 0.4, 10) + rng.normal(0, 0.7, (n, 10))
        table = pd.DataFrame(answers.round().clip(1, 5), columns=list("abcdefghij"))
        try:
            mc.run(mc.TrialSpec(**STATE | {"score": list(table)}), table)
        except mc.InputError:
            asked.append(n)
    assert len(asked) <= 4
