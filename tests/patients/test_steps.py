"""A threshold means the same printed, typed and sent. The expected counts come from each patient's whole steps."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mic_core as mc
from mic_core.reports.mic.uses import printed_threshold, recorded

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
    count=st.sampled_from([6, 9, 12, 24]),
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


@pytest.mark.parametrize(("count", "threshold"), [(6, 17), (6, 16.8), (6, 16.68), (1200, 0.1), (100, 7.4)])
def test_any_other_threshold_is_taken_as_it_stands(count, threshold):
    _, table = in_steps(count, 12)
    assert responders(table, threshold) == (table["post"] - table["pre"] >= threshold).sum()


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
