import numpy as np
import pandas as pd
import pytest
from scipy.stats import multivariate_normal

import mic_core as mc
from mic_core.examples import ITEMS as EXAMPLE
from mic_core.mic.items import models
from mic_core.mic.items.polychoric import bivariate_normal_cdf
from scripts import item_coverage
from scripts import make_examples as truth
from tests.support import FIRST, ITEMS, SECOND, mixed


@pytest.mark.parametrize(
    ("h", "k", "rho"), [(0, 0, 0.5), (0, -1, -0.3), (1.2, -0.4, 0.95), (-2, -1, -0.8), (9, 0.3, 0.4)]
)
def test_the_bivariate_normal_distribution(h, k, rho):
    expected = multivariate_normal(cov=[[1, rho], [rho, 1]]).cdf([h, k])
    assert bivariate_normal_cdf(*map(np.array, (h, k, rho))) == pytest.approx(expected, abs=1e-6)


def test_a_known_mic_is_recovered():
    latent = mc.estimate_latent_mic(truth.item_study(100_000, seed=1), **ITEMS)
    assert latent.mic == pytest.approx(truth.item_study_mic(), rel=0.03)
    assert latent.latent_mic == pytest.approx(truth.LATENT_MIC, abs=0.015)
    assert latent.anchor_reliability == pytest.approx(truth.ANCHOR_RELIABILITY, abs=0.015)
    assert latent.present_state_bias == pytest.approx(truth.PRESENT_STATE_BIAS, abs=0.02)
    assert f"{truth.item_study_mic():.2f} points" in EXAMPLE.about


@pytest.mark.parametrize(
    ("flipped", "options", "factor"),
    [
        (FIRST + SECOND, {"higher_is_better": False}, -1),
        (FIRST + SECOND, {"direction": "deterioration"}, -1),
        ([], {"combine": "mean"}, 1 / 8),
        ([FIRST[1], SECOND[1]], {"reverse": [FIRST[1]]}, 1),
    ],
)
def test_direction_and_scoring(items, flipped, options, factor):
    plain = mc.estimate_latent_mic(items, **ITEMS)
    other = mc.estimate_latent_mic(items.assign(**{name: 4 - items[name] for name in flipped}), **ITEMS | options)
    assert (other.mic, other.anchor_reliability) == pytest.approx((factor * plain.mic, plain.anchor_reliability))


def test_a_rare_answer_is_merged_at_both_visits(items):
    rare = items.copy()
    rare.loc[items.index[items[FIRST[0]] == 4][:3], FIRST[0]] = 5
    rare.loc[items.index[items[SECOND[0]] == 4][:30], SECOND[0]] = 5
    merged, plain = (mc.estimate_latent_mic(table, **mixed(ITEMS)) for table in (rare, items))
    assert merged.merged == {FIRST[0]: [[4, 5]]}
    assert (merged.latent_mic, merged.mic) == pytest.approx((plain.latent_mic, plain.mic), rel=0.01)


def test_the_2022_interval_carries_the_uncertainty_of_the_reliability():
    table = truth.item_study(500, seed=2)
    table = table[(table["improved"] == 1) | (table.index % 3 == 0)]
    latent = mc.estimate_latent_mic(table, **ITEMS, n_resamples=200)
    joint, fixed = (mc.estimate_mic(table, **ITEMS, anchor_reliability=a) for a in (latent, latent.anchor_reliability))
    assert "latent" in joint.sensitivity and "latent" not in fixed.sensitivity
    wide, narrow = (result.estimates["reliability_adjusted"] for result in (joint, fixed))
    assert wide.estimate == narrow.estimate
    assert pd.Series(joint.draws["reliability_adjusted"]).corr(pd.Series(latent.draws["anchor_reliability"])) > 0.2
    assert wide.high - wide.low > narrow.high - narrow.low
    assert list(joint.to_frame().loc["latent"]) == list(latent.to_frame().loc["mic"])
    with pytest.raises(mc.InputError, match="other patients"):
        mc.estimate_mic(table[1:], **ITEMS, anchor_reliability=latent)


@pytest.mark.parametrize(
    ("spoil", "options", "message"),
    [
        (lambda t: t, {"baseline": FIRST[:2], "follow_up": SECOND[:2]}, "needs 3 to 40 items"),
        (lambda t: t.head(60), {}, "Too few patients"),
        (lambda t: t.assign(**{n: 4 - t[n] for n in (FIRST[3], SECOND[3])}), {}, f"“{FIRST[3]}” runs against"),
        (
            lambda t: t.assign(**{FIRST[0]: t[FIRST[0]] + t.index / 1000}),
            mixed(ITEMS),
            f"“{FIRST[0]}”.*looks continuous",
        ),
        (lambda t: t.assign(**{FIRST[0]: 2}), {}, "the same answer"),
        (
            lambda t: t.assign(improved=1 * (t[SECOND].sum(axis=1) > t[FIRST].sum(axis=1) + 4)),
            {},
            "impossible solution",
        ),
    ],
)
def test_each_fault_has_its_message(items, spoil, options, message):
    with pytest.raises(mc.InputError, match=message):
        mc.estimate_latent_mic(spoil(items), **ITEMS | options)


def test_a_failed_item_analysis_is_explained_and_the_typed_reliability_still_applies(items):
    result = mc.estimate_mic(items.head(60), **ITEMS, item_level=True, anchor_reliability=0.6, n_resamples=0)
    assert "Too few patients" in mc.explain(result)[0].text
    plain = mc.estimate_mic(items.head(60), **ITEMS, anchor_reliability=0.6, n_resamples=0)
    assert result.anchor_reliability == 0.6 and result.to_frame().equals(plain.to_frame())


def test_a_latent_mic_of_the_wrong_sign_is_a_finding(items):
    lenient = items.assign(improved=items["improved"] | (items.index % 10 < 7))
    result = mc.estimate_mic(lenient, **ITEMS, item_level=True, item_resamples=0, n_resamples=0)
    assert result.latent.mic < 0 < result.estimates["adjusted"].estimate
    assert "latent" in result.finding(mc.FindingCode.WRONG_SIGN).values["methods"]


def test_a_fit_that_runs_out_of_steps_is_not_reported(items, monkeypatch):
    monkeypatch.setattr(models, "MOST_STEPS", 2)
    with pytest.raises(mc.InputError, match="did not converge"):
        mc.estimate_latent_mic(items, **ITEMS)


def test_the_draws_have_lavaans_robust_standard_errors():
    """tests/fixtures/item_errors.R gives these."""
    draws = item_coverage.analyse(800, seed=3).draws
    ours = [draws[key].std() for key in ("latent_mic", "present_state_bias", "anchor_reliability")]
    assert ours == pytest.approx([0.05073, 0.05009, 0.04382], rel=0.08)


def test_the_intervals_hold_the_truth_in_small_studies():
    assert item_coverage.coverage(150, studies=80).min() >= 0.85
