"""Several results as one type: what may differ, and how a score's results are combined."""

import io
import json
import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr

import mic_core as mc
from mic_core import examples
from mic_core.intervals import Estimate
from mic_core.reports.blocks import Section
from mic_core.reports.render.workbook import workbook
from mic_core.reports.text import report_of
from tests.support import ROOT

SPECS, TABLE = list(examples.PAPER.several), mc.read_table(examples.PAPER.data)
KNEE = ROOT.parent / "shared" / "data" / "nhs_knee_2018_19.csv"
RANKS = {
    "Much worse": 0,
    "A little worse": 1,
    "No change": 2,
    "A little better": 3,
    "Much better": 4,
    "No": 0,
    "Yes": 1,
}
TRIAL = mc.TrialSpec(baseline="pain_baseline", follow_up="pain_3m", higher_is_better=False, threshold=-10)


@pytest.fixture(scope="module")
def paper():
    return mc.run(SPECS, TABLE)


def test_each_result_is_that_of_its_own_analysis(paper):
    assert len(paper) == len(paper.to_frame()) == 12
    assert paper[7].headline == mc.run(SPECS[7], TABLE).headline
    assert mc.report_text(list(paper)) == mc.report_text(pickle.loads(pickle.dumps(paper)))


def test_the_mean_and_its_limits_are_weighted_by_each_anchors_correlation(paper):
    pain = paper.combined.set_index("score").loc["Pain"]
    weights = []
    for spec in SPECS[:4]:
        rows = TABLE.dropna(subset=[*spec.follow_up, spec.anchor])
        ranks = rows[spec.anchor].map(RANKS)
        weights.append(spearmanr(rows["pain_baseline"] - rows[spec.follow_up[0]], ranks).statistic)
    own = paper.to_frame()[:4]
    for column in ("estimate", "low", "high", "adjusted", "adjusted_low"):
        assert pain[column] == pytest.approx(np.average(own[column], weights=weights))
    assert (pain["least"], pain["most"], pain["used"]) == (own["estimate"].min(), own["estimate"].max(), 4)
    # Only the first anchor has an answer that means no change.
    assert pain["between_groups"] == pytest.approx(np.average(own["between_groups"][::2], weights=weights[::2]))
    assert pain["responders"] == np.floor(pain["estimate"])
    modelled = [result.estimates["model_based"].estimate for result in paper[:4]]
    assert pain["model_based"] == pytest.approx(np.average(modelled, weights=weights))


def test_a_weak_anchor_does_not_count(paper):
    assert paper.combined["used"].tolist() == [4, 4, 0]
    assert paper.combined.iloc[2][["estimate", "adjusted", "responders", "between_groups"]].isna().all()
    noise = np.random.default_rng(0).choice(["Yes", "No"], len(TABLE))
    with_noise = mc.run(SPECS[:2], TABLE.assign(success_3m=noise)).combined.iloc[0]
    assert (with_noise["estimate"], with_noise["left_out"]) == (pytest.approx(paper[0].headline.estimate), 1)


def test_mirroring_the_scale_mirrors_the_conclusion(paper):
    mirrored = TABLE.assign(**{name: 100 - TABLE[name] for name in TABLE.filter(like="pain")})
    found = mc.run([spec.replace(higher_is_better=True) for spec in SPECS[:4]], mirrored).combined.iloc[0]
    expected = paper.combined.iloc[0][["estimate", "high", "low", "most", "least", "responders"]]
    assert list(found[["estimate", "low", "high", "least", "most", "responders"]]) == pytest.approx(list(-expected))


@pytest.mark.parametrize(
    ("changes", "label"),
    [
        ({"where": {"success_12m": ["Yes"]}}, "success_12m Yes"),
        ({"score_reliability": 0.8}, "score reliability 0.8"),
        ({"changed": ["Much better"]}, "counting Much better"),
        ({"n_resamples": 100}, "other choices"),
        ({"lead": "roc"}, "roc method"),
        ({"lead": "model_based"}, "model-based method"),
        ({"model_based": False}, "other choices"),
        ({"n_resamples": 100, "label": "Quick"}, "Quick"),
        ({"missing": {"pain_3m": [50]}}, "analysis no. 2"),
    ],
)
def test_a_result_that_differs_in_another_way_is_labelled_and_never_combined(changes, label):
    combined = mc.run([SPECS[0], SPECS[1], SPECS[0].replace(**changes)], TABLE).combined
    assert combined[["label", "used"]].to_numpy().tolist() == [["", 2], [label, 1]]


def with_estimates(paper, *estimates):
    """The four results for Function, as if these were their primary estimates."""
    results = zip(paper[4:8], estimates, strict=True)
    return mc.Results(replace(result, estimates=result.estimates | {"adjusted": one}) for result, one in results)


def test_the_threshold_is_rounded_once(paper):
    results = with_estimates(paper, *(Estimate(value, value - 0.3, value + 0.3) for value in (1.3, 0.6, 0.7, 0.8)))
    assert results.to_frame()["responders"].tolist() == [2, 1, 1, 1]
    assert results.combined["responders"].tolist() == [1]


def test_a_wrong_sign_is_left_out_and_an_interval_that_holds_zero_is_not(paper):
    results = with_estimates(paper, Estimate(-1, -2, 0.5), Estimate(2, -1, 5), Estimate(6, 5, 7), Estimate(8, 7, 9))
    assert results.combined.loc[0, ["used", "least", "most"]].tolist() == [3, 2, 8]
    assert "we left out the anchor “Global change” at “3 months”" in mc.report_text(results)


def test_a_combined_interval_that_holds_zero_gives_no_threshold(paper):
    combined = with_estimates(paper, *[Estimate(2, -1, 5)] * 4).combined.iloc[0]
    assert combined["estimate"] == pytest.approx(2) and np.isnan(combined["responders"])


def test_results_that_share_no_method_combine_their_ranges():
    results = mc.run([spec.replace(model_based=False) for spec in SPECS[:2]], TABLE)
    weights = [result.anchor_correlation.estimate for result in results]
    expected = np.average([result.plausible_range for result in results], axis=0, weights=weights)
    assert results.combined.loc[0, ["range_low", "range_high"]].tolist() == pytest.approx(list(expected))


def test_a_chosen_threshold_is_its_scores_alone_and_gives_no_label():
    worse = {"changed": ["A little worse", "Much worse"], "unchanged": ["No change", "A little better", "Much better"]}
    specs = [SPECS[0], SPECS[1].replace(threshold=-15), SPECS[4], SPECS[0].replace(direction="deterioration", **worse)]
    combined = mc.run(specs, TABLE).combined
    usual = mc.run([spec.replace(threshold=None) for spec in specs], TABLE).combined
    assert combined["label"].tolist() == [""] * 3 and combined["used"][0] == 2
    np.testing.assert_equal(combined["responders"].tolist(), [-15, *usual["responders"][1:]])


def test_two_chosen_thresholds_for_one_score_give_none():
    results = mc.run([SPECS[0].replace(threshold=-10), SPECS[1].replace(threshold=-15)], TABLE)
    assert results.combined["responders"].isna().all()
    assert "it was 15 or 10, depending on the result" in mc.report_text(results)


def test_version_1_keeps_its_conclusions_where_its_rule_gave_two_methods():
    saved = json.loads(mc.save_specs(SPECS[:2]))
    saved["version"] = 1
    for spec in saved["specs"]:
        del spec["lead"]
    # Under 50 patients, the model did not lead.
    few = TABLE.assign(success_3m=TABLE["success_3m"].where(TABLE.index < 48))
    results = mc.run(mc.load_specs(json.dumps(saved)), few)
    assert [result.spec.lead for result in results] == ["model_based", "adjusted"]
    assert results.combined[["label", "used"]].to_numpy().tolist() == [["", 2]]
    assert "by the model-based method and the adjusted method together" in mc.report_text(results)


def test_no_finding_is_lost_from_the_report(paper):
    text = mc.report_text(paper)
    assert "smaller than the smallest detectable change" in text and "is under 0.30" in text
    tables = Section("", report_of(paper).further_tables())
    sheet = pd.read_excel(io.BytesIO(workbook([tables])), "Findings", engine="openpyxl")
    assert sheet["finding"].tolist() == [note.title for result in paper for note in mc.explain(result)]


def test_a_trial_may_differ_in_its_visit_and_its_threshold_alone():
    later = TRIAL.replace(follow_up="pain_12m")
    results = mc.run([TRIAL, later, TRIAL.replace(threshold=-20), later.replace(threshold=-20)], TABLE)
    falls = [TABLE["pain_baseline"] - TABLE[visit] for visit in ("pain_3m", "pain_12m")]
    assert results.to_frame()["responders"].tolist() == [(fall >= size).sum() for size in (10, 20) for fall in falls]
    for other in ({"where": {"success_3m": ["Yes"]}}, {"arm": "success_3m"}, {"scale": (0, 100)}):
        with pytest.raises(mc.InputError, match=f"differ in more than .* in {next(iter(other))}"):
            mc.run([TRIAL, later.replace(**other)], TABLE)
    with pytest.raises(mc.InputError, match="each threshold is counted at each visit"):
        mc.run([TRIAL, later.replace(threshold=-20)], TABLE)


@pytest.mark.parametrize("specs", [[], [TRIAL, SPECS[0]], ["a"], [SPECS[0]] * 101])
def test_a_list_that_is_no_set_of_results_is_refused(specs):
    with pytest.raises(mc.InputError):
        mc.run(specs, TABLE)


def test_an_error_names_its_result_and_progress_reaches_the_end():
    shares = []
    mc.run(SPECS[:3], examples.PAPER.data, shares.append)
    assert shares == sorted(shares) and shares[-1] == 1
    with pytest.raises(mc.InputError, match="by “absent”: "):
        mc.run([SPECS[0], SPECS[1].replace(anchor="absent")], TABLE)


@pytest.mark.skipif(not KNEE.exists(), reason="the outside data are absent")
def test_the_knee_against_the_prototype():
    baseline, follow_up = (f"Knee Replacement {visit}-Op Q Score" for visit in ("Pre", "Post"))
    score = {"baseline": baseline, "follow_up": follow_up, "higher_is_better": True, "score_reliability": 0.885}
    specs = [
        mc.StudySpec(**score, anchor="Post-Op Q Sucess", changed=[1, 2], unchanged=[3, 4, 5]),
        mc.StudySpec(**score, anchor="Post-Op Q Satisfaction", changed=[1, 2, 3], unchanged=[4, 5]),
    ]
    combined = mc.run(specs, pd.read_csv(KNEE, low_memory=False)).combined
    found = combined.loc[0, ["estimate", "least", "most", "responders"]].tolist()
    assert found == pytest.approx([8.7520, 7.9972, 9.5056, 9], abs=5e-5)
