"""A threshold means the same printed, typed and sent. The expected counts come from each patient's whole steps."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import mic_core as mc
from mic_core.reports.mic.uses import printed_threshold, recorded
from tests.tables.people import question

VISITS = {"baseline": "pre", "follow_up": "post", "real": {"pre": [0, 100], "post": [0, 100]}, "scale": (0, 100)}


def in_steps(count, decimals, seed=0, n=400):
    """Each patient's steps at both visits, and a table of them on 0 to 100, stored to these decimals."""
    rng = np.random.default_rng(seed)
    level, gain = rng.normal(0.42, 0.2, n), rng.normal(0.15, 0.2, n)
    steps = (count * np.column_stack([level, level + gain])).round().clip(0, count)
    scores = (steps * 100 / count).round(decimals)
    table = pd.DataFrame(scores, columns=["pre", "post"]).assign(better=gain + rng.normal(0, 0.08, n) > 0.15)
    return steps, table


def responders(table, threshold, **choices):
    choices = VISITS | {"higher_is_better": threshold > 0} | choices
    return mc.count_responders(table, threshold=threshold, **choices).arms["responders"].sum()


@given(
    count=st.sampled_from([3, 6, 9, 12, 24]),
    stored=st.sampled_from([1, 2, 12]),
    typed=st.sampled_from([1, 2, 3, 9]),
    wanted=st.sampled_from([-2, -1, 1, 2, 4]),
    seed=st.integers(0, 99),
)
def test_a_rounded_step_counts_the_whole_step(count, stored, typed, wanted, seed):
    steps, table = in_steps(count, stored, seed)
    moved = np.sign(wanted) * (steps[:, 1] - steps[:, 0])
    assert responders(table, round(wanted * 100 / count, typed)) == (moved >= abs(wanted)).sum()


@pytest.mark.parametrize(("stored", "threshold"), [(0, 17), (0, 16.67), (1, 16.7)])
def test_a_column_of_changes_and_whole_numbers_split_no_step(stored, threshold):
    steps, table = in_steps(6, stored)
    expected = (steps[:, 1] - steps[:, 0] >= 1).sum()
    assert responders(table, threshold) == expected
    changes = table.assign(gain=(table["post"] - table["pre"]).round(stored))
    assert responders(changes, threshold, baseline=(), follow_up=(), change="gain") == expected


@pytest.mark.parametrize("stored", [1, 12])
def test_a_state_on_a_step(stored):
    steps, table = in_steps(6, stored)
    state = {"baseline": (), "follow_up": (), "score": "post"}
    assert responders(table, 66.67, **state) == (steps[:, 1] >= 4).sum()
    assert responders(table, 33.3, **state, higher_is_better=False) == (steps[:, 1] <= 2).sum()


@pytest.mark.parametrize(
    ("count", "threshold"), [(6, 18), (4, 26), (10, 10.4), (100, 7.05), (6, 16.8), (6, 16.68), (1200, 0.1), (100, 7.4)]
)
def test_any_other_threshold_is_taken_as_it_stands(count, threshold):
    _, table = in_steps(count, 12)
    assert responders(table, threshold) == (table["post"] - table["pre"] >= threshold).sum()


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(("count", "stored", "size"), [(6, 12, 17), (6, 1, 17), (3, 12, 67), (8, 1, 13)])
def test_a_whole_number_just_beyond_a_step_is_a_question(count, stored, size, sign):
    steps, table = in_steps(count, stored)
    table[["pre", "post"]] = 50 + sign * (table[["pre", "post"]] - 50)
    moved, wanted = steps[:, 1] - steps[:, 0], round(size * count / 100)
    rounded, exact = question(f"^{(moved == wanted).sum()} patients have", responders, table, sign * size).values()
    assert responders(table, sign * size, **rounded) == (moved >= wanted).sum()
    assert responders(table, sign * size, **exact) == (moved > wanted).sum()


def count_after_any_question(table, threshold, **choices):
    try:
        return responders(table, threshold, **choices)
    except mc.InputError as error:
        assert "only be rounding" in error.message
        return responders(table, threshold, **choices | error.remedies[0].changes)


@given(
    count=st.sampled_from([3, 6, 9]),
    n=st.sampled_from([15, 40, 200]),
    stored=st.sampled_from([0, 1, 2, 12]),
    typed=st.integers(0, 2),
    seed=st.integers(0, 99),
)
def test_a_step_is_counted_or_asked_about_however_it_was_rounded(count, n, stored, typed, seed):
    steps, table = in_steps(count, stored, seed, n)
    assume(np.corrcoef(steps.T)[0, 1] > 0)
    assert count_after_any_question(table, round(100 / count, typed)) == (steps[:, 1] > steps[:, 0]).sum()


def test_three_levels_a_column_of_changes_and_a_percentage_are_asked_about():
    table = pd.DataFrame({"pre": [33.3, 66.7, 33.3, 66.7] * 5, "post": [66.7, 100, 33.3, 66.7] * 5})
    assert count_after_any_question(table, 33.33) == 10
    changes = pd.DataFrame({"gain": [33.4, 33.3, 0, 0] * 5})
    assert count_after_any_question(changes, 33.33, baseline=(), follow_up=(), change="gain", real={}) == 10
    steps, table = in_steps(6, 1)
    halved = (2 * steps[:, 1] <= steps[:, 0]) & (steps[:, 0] > 0)
    assert count_after_any_question(table, -50, change_as="percent") == halved.sum()


def test_a_prorated_score_close_to_the_threshold_raises_no_question():
    _, table = in_steps(50, 1)
    table.loc[0, ["pre", "post"]] = [40, 49.9]
    assert responders(table, 10) == (table["post"] - table["pre"] >= 10).sum()


@given(n=st.integers(8, 300), sd=st.sampled_from([2, 6, 25]), decimals=st.integers(0, 2), seed=st.integers(0, 999))
def test_an_ordinary_score_has_no_hidden_steps(n, sd, decimals, seed):
    rng = np.random.default_rng(seed)
    pre = rng.normal(0, sd, n).round(decimals)
    table = pd.DataFrame({"pre": pre, "post": (pre + rng.normal(sd / 2, sd / 2, n)).round(decimals)})
    threshold, change = round(sd / 2 + 0.04, 1), (table["post"] - pre).round(decimals)
    counted = responders(table, threshold, scale=(-200, 200), confirmed="same direction: pre, post")
    assert counted == (change >= threshold).sum()


@pytest.mark.parametrize("stored", [1, 12])
def test_the_printed_threshold_is_the_one_that_is_sent_and_counts_one_step(stored):
    steps, table = in_steps(6, stored)
    result = mc.estimate_mic(table, **VISITS, anchor="better", changed=[True], unchanged=[False], higher_is_better=True)
    typed = float(re.search(r"[\d.]+", recorded(result, "responders"))[0])
    assert typed == printed_threshold(result, "responders")[0] == (16.7 if stored == 1 else 16.67)
    assert responders(table, typed) == (steps[:, 1] - steps[:, 0] >= 1).sum()
