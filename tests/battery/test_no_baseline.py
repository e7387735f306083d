import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom, norm

import mic_core as mc
from tests.battery.test_reliable_change import FROM_R


def test_a_single_score_against_the_t_test_of_r_and_its_mirror():
    low = mc.compare_with_norms([70, None], mean=100, sd=15, n=20, higher_is_better=True)
    for quantity in ("index", "share_worse"):
        assert low.at[0, quantity] == pytest.approx(FROM_R["single_score", quantity], abs=1e-9)
    assert low.at[0, "verdict"] == "worse" and pd.isna(low.at[1, "verdict"])
    slow = mc.compare_with_norms(130, mean=100, sd=15, n=20, higher_is_better=False)
    assert slow.loc[0, ["share_worse", "verdict"]].tolist() == low.loc[0, ["share_worse", "verdict"]].tolist()
    assert mc.compare_with_norms(70, mean=100, sd=15, higher_is_better=True).at[0, "share_worse"] == norm.cdf(-2)


def test_norms_from_ten_people_flag_the_nominal_share():
    rng, flagged = np.random.default_rng(0), {10: [], None: []}
    for _ in range(400):
        norms, others = rng.normal(size=10), rng.normal(size=100)
        for n, shares in flagged.items():
            table = mc.compare_with_norms(others, mean=norms.mean(), sd=norms.std(ddof=1), n=n, higher_is_better=True)
            shares.append((table["verdict"] == "worse").mean())
    assert np.mean(flagged[10]) == pytest.approx(0.05, abs=0.008)
    assert np.mean(flagged[None]) > 0.065


def test_one_person_needs_no_reliability_and_nothing_is_called_a_decline():
    tests = {name: {"better": "higher", "mean_1": 100, "sd_1": 15} for name in "ABCDE"}
    person = pd.DataFrame([[78, 75, 100, 110, 95]], columns=[f"{name} score" for name in tests])
    result = mc.run(mc.BatterySpec(tests=tests, z=1.282, no_baseline=True), person)
    assert result.assessment.people.at[0, "low"] == pytest.approx(binom.sf(1, 5, norm.cdf(-1.282)))
    text = mc.report_text(result)
    assert "declin" not in text.replace("Nelson", "").casefold() and "retest" not in text.casefold()


def test_controls_who_were_tested_once_give_the_norms_and_the_correlations():
    rng = np.random.default_rng(1)
    scores = rng.multivariate_normal([50, 400, 20], [[100, -250, 15], [-250, 2500, -75], [15, -75, 9]], 4000)
    controls = mc.estimate_norms(scores, list("ABC"), [True, False, True], no_baseline=True)
    assessment = mc.assess_battery(scores, controls, no_baseline=True)
    assert assessment.correlations[np.triu_indices(3, 1)] == pytest.approx([0.5] * 3, abs=0.04)
    rates = assessment.rates
    assert (rates["people"] / 4000).to_numpy() == pytest.approx(rates["low"], abs=0.012)
    assert "declin" not in mc.report_text(assessment).casefold()
    with pytest.raises(mc.InputError, match="reliability"):
        mc.assess_battery(np.stack([scores, scores], axis=1)[:5], controls.battery)


def test_a_slow_time_is_worse_and_a_fast_one_is_better():
    times = mc.assess_battery([[600], [400], [200]], [mc.Measure("Time", False, mc.Norms(400, 50))], no_baseline=True)
    assert list(times.tests[0]["verdict"]) == ["worse", "ordinary", "better"]
    assert times.people[["worse_scores", "better_scores"]].to_numpy().tolist() == [[1, 0], [0, 0], [0, 1]]
