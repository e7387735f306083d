"""Sparse outer ratings share a curve."""

import numpy as np
import pandas as pd

import mic_core as mc
from mic_core.reports.mic.by_answer import cumulative_block


def chart(sizes, least_changed=1):
    """From the number of patients with each rating."""
    ratings = np.repeat(list(sizes), list(sizes.values()))
    table = pd.DataFrame({"rating": ratings, "delta": np.random.default_rng(0).normal(3 * ratings, 3).round()})
    changed = [rating for rating in sizes if rating >= least_changed]
    groups = {"changed": changed, "unchanged": [rating for rating in sizes if rating not in changed]}
    result = mc.estimate_mic(table, change="delta", anchor="rating", **groups, higher_is_better=True, n_resamples=0)
    block = cumulative_block(result)
    return [trace.name.removeprefix("Rating ") for trace in block.figure.data], block.caption


def test_sparse_outer_ratings_are_pooled_and_the_caption_names_them():
    names, caption = chart({-3: 3, -2: 4, -1: 5, 0: 40, 1: 40, 2: 20, 3: 6})
    assert names == ["2 or 3", "1", "0", "-3 to -1"]
    assert "The ratings “2” and “3” are pooled, as are “-3”, “-2” and “-1”." in caption


def test_nothing_is_pooled_across_the_cut_or_with_no_change():
    names, caption = chart({-1: 4, 0: 40, 1: 40, 2: 5}, least_changed=2)
    assert names == ["2", "1", "0", "-1"] and "pooled" not in caption


def test_twelve_ratings_give_seven_curves():
    assert len(chart(dict.fromkeys(range(-5, 7), 20))[0]) == 7


def test_one_or_two_patients_are_in_no_pool():
    names, caption = chart({-1: 20, 0: 40, 1: 40, 2: 2})
    assert names == ["1", "0", "-1"] and "privacy" in caption
