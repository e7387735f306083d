from dataclasses import replace

import numpy as np
import pytest

import mic_core as mc
from mic_core.reports.simulation.pilot import (
    limit_sentence,
    pilot_answer,
    size_sentence,
    study_paragraph,
    trial_paragraph,
)
from mic_core.simulation.pilot import size_per_arm

PAIN = mc.Settings(
    **{"gmic": 2, "sd_imic": 0.4, "sd_change": 2, "baseline_mean": 6.5, "baseline_sd": 1.5, "floor": 0, "ceiling": 10},
    **{"higher_is_better": False, "proportion": 0.6, "anchor_reliability": 0.6, "present_state_bias": 0.3},
)
UTILITY = mc.Settings(
    **{"gmic": 0.12, "sd_imic": 0.02, "sd_change": 0.2, "baseline_mean": 0.55, "baseline_sd": 0.2, "ceiling": 1},
    **{"step": 0.01, "proportion": 0.8, "anchor_reliability": 0.5, "baseline_change_correlation": -0.4},
)
NOISY = mc.Settings(proportion=0.7, anchor_reliability=0.6, present_state_bias=0.3)
COLUMNS = {"baseline": "baseline", "follow_up": "follow_up", "anchor": "improved", "changed": [1], "unchanged": [0]}


def analysed(settings, n, seed, **more):
    frame = mc.simulate(replace(settings, n=n), seed).to_frame()
    options = {"missing": {"baseline": [], "follow_up": []}, "entry_rule": False, "n_resamples": 500, **more}
    return mc.estimate_mic(frame, **COLUMNS, higher_is_better=settings.higher_is_better, **options)


@pytest.mark.parametrize("settings", [PAIN, NOISY])
def test_pilots_predict_the_width_of_studies_four_times_their_size(settings):
    predicted = np.median([mc.plan_study(analysed(settings, 150, seed)).width_at(600) for seed in range(25)], axis=0)
    tables = [analysed(settings, 600, 100 + seed).to_frame().loc[["adjusted", "model_based"]] for seed in range(25)]
    assert predicted == pytest.approx(np.median([table["high"] - table["low"] for table in tables], axis=0), rel=0.25)


def test_a_plan_starts_at_the_pilots_own_interval_and_knows_its_limit():
    result = analysed(replace(NOISY, proportion=0.8), 300, 1)
    plan = mc.plan_study(result)
    assert plan.methods == ["adjusted", "model_based"]
    for method, width in plan.width_at(300).items():
        assert width == pytest.approx(result.estimates[method].high - result.estimates[method].low)
    assert plan.width_at(1200)["adjusted"] == pytest.approx(plan.width_at(300)["adjusted"] / 2)
    assert plan.size_for(plan.width_at(900)["model_based"] + 1e-9)["model_based"] == pytest.approx(900, abs=10)
    assert plan.size_for(0.9 * plan.least_width["model_based"])["model_based"] == np.inf
    assert plan.size_for(6, dropout=0.2).tolist() == np.ceil(plan.size_for(6) / 0.8 - 1e-9).tolist()
    known = mc.plan_study(analysed(replace(NOISY, proportion=0.8), 300, 1, score_reliability=0.8))
    assert 0 < known.least_width["model_based"] < plan.least_width["model_based"]


@pytest.mark.parametrize(
    ("options", "primary", "second_half"),
    [
        ({}, "adjusted MIC (2017)", "after allowing for error in the anchor"),
        ({"anchor_reliability": 0.6}, "adjusted MIC (2017)", "after allowing for error in the anchor"),
        ({"model_based": False}, "adjusted MIC (2017)", "after allowing for error in the anchor"),
        ({"lead": "model_based"}, "model-based MIC", "by the adjusted method"),
    ],
)
def test_a_plan_is_for_the_primary_method_and_gives_the_sensitivity_analysis_too(options, primary, second_half):
    plan = mc.plan_study(analysed(NOISY, 200, 0, **options))
    sentence, paragraph = size_sentence(plan, 6, 0), study_paragraph(plan, 6, 0)
    assert f"give the {primary} a 95% CI" in sentence and sentence.endswith(f"{second_half}.")
    assert second_half in paragraph.split(". ")[0]
    everything = " ".join([sentence, limit_sentence(plan), paragraph, trial_paragraph(plan, 5, 0.9, 0)])
    assert ("model-based" in everything) == ("not peer reviewed" in everything) == options.get("model_based", True)


def test_a_range_over_reliabilities_narrows_to_that_of_the_papers_summary_statistics():
    result = analysed(NOISY, 200, 0, model_based=False)
    summary = {"sd_change": result.sd_change, "correlation": result.correlation, "proportion": result.proportion}
    paper = mc.adjust_published(result.estimates["predictive"].estimate, **summary, higher_is_better=True)
    plan = mc.plan_study(result)
    assert plan.range_width_at(200) == pytest.approx(np.ptp(result.plausible_range))
    assert plan.range_width_at(10**6) == pytest.approx(np.ptp(paper.plausible_range), abs=0.15)


def test_an_unrelated_anchor_gives_no_plan():
    frame = mc.simulate(replace(NOISY, n=100), 0).to_frame().assign(improved=[0, 1] * 50)
    unrelated = mc.estimate_mic(frame, **COLUMNS, higher_is_better=True, n_resamples=100)
    for use in (mc.plan_study, mc.Settings.like):
        with pytest.raises(mc.InputError, match="no link between the anchor and the score"):
            use(unrelated)


def test_a_pilot_with_an_inadequate_anchor_gives_a_plan_but_no_mic():
    weak = mc.plan_study(analysed(replace(NOISY, anchor_reliability=0.15), 2000, 0))
    for text in (pilot_answer(weak), study_paragraph(weak, 6, 0), trial_paragraph(weak, 5, 0.9, 0)):
        assert "no MIC" in text and "the anchor is too weak" in text and "a rise of" not in text


def test_a_trials_size_is_that_of_r():
    # power.t.test(delta = 5, sd = 10 * sqrt(1 - 0.6^2), power = 0.9)
    assert size_per_arm(5, 10, 0.6, 0.9) == pytest.approx(54.8, abs=0.05)
    plan = mc.plan_study(analysed(NOISY, 200, 0))
    assert plan.trial_size(5, dropout=0.5) == 2 * plan.trial_size(5)
    with pytest.raises(mc.InputError, match="no threshold between groups"):
        plan.trial_size()


def description(baseline, follow_up, improved):
    scores = np.array([baseline, follow_up, follow_up - baseline])
    return np.append(scores.mean(axis=1), scores.std(axis=1)), [improved.mean(), np.corrcoef(scores[2], improved)[0, 1]]


@pytest.mark.parametrize(("settings", "n"), [(PAIN, 112), (UTILITY, 400), (replace(NOISY, skew=1, ceiling=70), 300)])
def test_a_study_like_the_pilot_has_its_means_sds_proportion_and_correlation(settings, n):
    result = analysed(settings, n, 3)
    like = mc.Settings.like(result)
    frame = mc.simulate(replace(like, n=50_000)).to_frame()
    points, shares = description(*result.study.scores.visits.T, result.study.changed)
    simulated = description(frame["baseline"], frame["follow_up"], frame["improved"])
    assert simulated[0] == pytest.approx(points, abs=0.08 * result.sd_change)
    assert simulated[1] == pytest.approx(shares, abs=0.03)
    assert (like.n, like.higher_is_better, like.step) == (n, settings.higher_is_better, settings.step)


def test_another_scale_is_the_papers_study_mirrored_and_shrunk():
    paper = mc.Settings(proportion=0.7, ceiling=65, n=200)
    sizes = {"gmic": 1.5, "sd_imic": 0.2, "sd_change": 1, "baseline_sd": 1, "baseline_mean": 6, "floor": 3.5}
    other = mc.Settings(**sizes, step=0.1, higher_is_better=False, proportion=0.7, n=200)
    assert other.true_mic == pytest.approx(-paper.true_mic / 10)
    assert mc.simulate(other).follow_up == pytest.approx(10 - mc.simulate(paper).follow_up / 10)
    estimates = [mc.repeat_study(settings, n_samples=5)["adjusted"].to_numpy() for settings in (other, paper)]
    assert estimates[0] == pytest.approx(-estimates[1] / 10)
