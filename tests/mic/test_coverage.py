import numpy as np
import pandas as pd
import pytest

import mic_core as mc
from mic_core.mic.classic import coverage
from mic_core.mic.classic.counts import Counts, tabulate
from scripts.interval_coverage import RULES, Design, simulate
from tests.support import from_changes


def studies(*designs):
    rng = np.random.default_rng(0)
    return pd.concat(simulate(design, 240, 300, rng) for design in designs)


def test_an_roc_interval_that_would_cover_too_seldom_is_withheld():
    roc = studies(Design(60, 0.9, 0.85, "continuous")).query("statistic == 'roc'")
    assert roc["covered"].mean() < 0.75 and roc["printed"].mean() < 0.01


def test_intervals_near_the_limits_cover_88_percent_when_they_are_printed():
    found = studies(
        Design(30, 0.5, 0.6, "integer"), Design(150, 0.9, 0.6, "integer"), Design(280, 0.9, 0.85, "integer")
    )
    shares = found[found["printed"]].groupby("statistic")["covered"].agg(["mean", "size"])
    assert set(shares.index) == set(RULES) and shares["size"].min() > 250 and shares["mean"].min() >= 0.88


@pytest.mark.parametrize("design", [Design(100, 0.5, 0.6, "integer"), Design(200, 0.8, 0.7, "coarse")])
def test_ordinary_studies_keep_every_interval(design):
    found = simulate(design, 30, 50, np.random.default_rng(0))
    assert len(found) == 30 * len(RULES) and found["printed"].all()


@pytest.mark.parametrize(("auc", "ratio", "needed"), [(0.8, 1, 10), (0.8, 9, 19), (0.95, 1, 13), (0.95, 9, 37)])
def test_the_size_that_the_roc_interval_needs(auc, ratio, needed):
    def holds(n):
        # On two values, the AUC is the mean of sensitivity and specificity.
        shares = np.array([[1 - auc, auc]])
        return coverage.roc_interval_holds(Counts(np.arange(2.0), ratio * n * shares, n * shares[:, ::-1]))

    assert holds(needed) and not holds(needed - 1)


def test_groups_that_are_far_apart_get_no_interval_for_the_cutoff_or_the_area():
    counts = tabulate(np.r_[np.arange(50), np.arange(48, 98)], np.arange(100) >= 50)
    assert not coverage.roc_interval_holds(counts) and not coverage.auc_interval_holds(counts)


def test_a_nearly_perfect_anchor_prints_only_the_predictive_intervals_that_cover():
    found = simulate(Design(30, 0.5, 0.95, "continuous"), 600, 200, np.random.default_rng(0))
    shares = found.query("statistic == 'predictive'").groupby("printed")["covered"].mean()
    assert shares[False] < 0.88 <= shares[True]


def test_one_changed_patient_gives_no_interval():
    result = from_changes(range(40), [30], n_resamples=200)
    assert result.to_frame()[["low", "high"]].isna().all(axis=None)
    assert mc.FindingCode.NO_INTERVAL in {finding.code for finding in result.findings}
