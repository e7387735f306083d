"""The synthetic studies behind the sample reports. Each function gives one result, or a list for one report."""

import numpy as np
import pandas as pd

import mic_core as mc
from mic_core import examples
from tests.support import BACK_PAIN

CASES = {}
RATINGS = ["Much worse", "A little worse", "No change", "A little better", "Much better"]
BETTER = {"anchor": "rating", "changed": RATINGS[3:], "unchanged": RATINGS[:3]}
FUNCTION = {"baseline": "function_pre", "follow_up": "function_post", "higher_is_better": True, "scale": (-50, 150)}


def case(function):
    CASES[function.__name__] = function
    return function


def study(n=400, *, seed=1, mic=8, gain=11, noise=6, present_state=0):
    """Patients whose rating follows their true change, with this much noise. The score's reliability is 0.86."""
    rng = np.random.default_rng(seed)
    level, change = rng.normal(40, 10, n), rng.normal(gain, 10, n)
    felt = change + present_state * (level - 40) + rng.normal(0, noise, n) - mic
    table = {
        "function_pre": (level + rng.normal(0, 4, n)).round(),
        "function_post": (level + change + rng.normal(0, 4, n)).round(),
        "rating": np.array(RATINGS)[np.digitize(felt, [-22, -14, 0, 9])],
        "age": rng.integers(35, 80, n),
        "sex": rng.choice(["Female", "Male"], n),
    }
    return pd.DataFrame(table)


def mic(table, **choices):
    return mc.estimate_mic(table, **FUNCTION | BETTER | choices)


def back_pain(**choices):
    return mc.estimate_mic(mc.read_table(examples.BACK_PAIN.data), **BACK_PAIN | choices)


@case
def study_that_went_well():
    table = study(600)
    table.loc[:24, "function_post"] = np.nan
    facts = {"anchor_wording": "How is your knee now?", "anchor_respondent": "The patient", "time_between": "12 weeks"}
    return mic(table, **facts, instrument="Knee function", score_reliability=0.86, characteristics=["age", "sex"])


@case
def study_with_subgroups():
    return mc.run(examples.BACK_PAIN.spec, examples.BACK_PAIN.data)


@case
def study_with_subgroups_that_cannot_be_compared():
    return mic(study(200).assign(site=["East"] * 186 + ["West"] * 14), subgroup="site", score_reliability=0.86)


@case
def study_of_items():
    return mc.run(examples.ITEMS.spec, examples.ITEMS.data)


@case
def study_of_deterioration():
    table = study(600, gain=-2)
    return mic(table, changed=RATINGS[:2], unchanged=RATINGS[2:], direction="deterioration", score_reliability=0.86)


@case
def study_of_a_state():
    table = study()
    table["satisfied"] = np.where(table["function_post"] + np.random.default_rng(2).normal(0, 9, 400) > 46, "Yes", "No")
    groups = {"anchor": "satisfied", "acceptable": ["Yes"], "unacceptable": ["No"]}
    return mc.estimate_threshold(table, score="function_post", **groups, higher_is_better=True)


@case
def study_with_an_entry_rule():
    return mic(study(1200, gain=5).query("function_pre <= 42"), score_reliability=0.86, entry_rule=True)


@case
def study_in_percent():
    return mic(study(), change_as="percent", anchor_reliability=0.7)


@case
def study_led_by_the_published_method():
    return back_pain(lead="adjusted")


@case
def study_led_by_the_2022_formula():
    return mic(study(), lead="reliability_adjusted", anchor_reliability=0.7)


@case
def study_led_by_the_roc_cutoff():
    return mic(study(), lead="roc")


@case
def study_led_by_the_predictive_method():
    return mic(study(), lead="predictive")


@case
def study_led_by_the_minimal_answer():
    return mic(study(), lead="minimal_change")


@case
def doubt_unrelated_anchor():
    return mic(study(150, noise=200))


@case
def doubt_weak_anchor():
    return mic(study(1500, mic=10, noise=28))


@case
def doubt_wrong_sign():
    return mic(study(1000, mic=-5, gain=2))


@case
def doubt_holds_zero():
    return mic(study(120, mic=2))


@case
def doubt_off_the_scale():
    return mic(study(900, mic=30, gain=0, noise=14), lead="reliability_adjusted", anchor_reliability=0.05)


@case
def doubt_separated_groups():
    table = study(80)
    return mic(table.assign(rating=np.where(table.eval("function_post - function_pre > 9"), *RATINGS[3:1:-1])))


@case
def doubt_too_few():
    return mic(study(40, gain=19))


@case
def doubt_only_a_change():
    return mic(study().eval("gain = function_post - function_pre"), baseline=(), follow_up=(), change="gain")


@case
def doubt_unknown_anchor_reliability():
    return mic(study(45, gain=12, mic=12, noise=3))


@case
def several_results():
    table = study(500)
    state = {"score": "function_post", "acceptable": RATINGS[4:], "unacceptable": RATINGS[:4]}
    return [
        mic(table, instrument="Function", score_reliability=0.86),
        mic(table, instrument="Function", score_reliability=0.86, changed=RATINGS[4:], unchanged=RATINGS[:4]),
        mc.estimate_threshold(table, **state, anchor="rating", higher_is_better=True, instrument="Function"),
    ]


@case
def trial():
    choices = {"between_groups": 5, "threshold_interval": (-12, -8), "threshold_source": "a validation study"}
    return mc.run(examples.TRIAL.spec.replace(**choices), examples.TRIAL.data)


@case
def trial_with_three_arms_and_two_visits():
    rng, arms = np.random.default_rng(4), np.resize(["Placebo", "Low dose", "High dose"], 180)
    effect, level = pd.Series(arms).map({"Placebo": 0.5, "Low dose": 1, "High dose": 2}), rng.normal(6.5, 1.2, 180)
    visits = [
        pd.DataFrame({"id": range(180), "arm": arms, "visit": visit, "pain": level - share * effect})
        for visit, share in (("Baseline", 0), ("Week 6", 0.7), ("Month 6", 1))
    ]
    long = pd.concat([visits[0], visits[1][6:], visits[2][20:]])
    long["pain"] = (long["pain"] + rng.normal(0, 0.9, len(long))).round().clip(0, 10)
    choices = {"arm": "arm (Baseline)", "threshold": -30, "change_as": "percent", "higher_is_better": False}
    return [
        mc.count_responders(
            long,
            baseline="pain (Baseline)",
            follow_up=f"pain ({visit})",
            reshaping={"id": "id", "visit": "visit", "baseline": "Baseline", "follow_up": visit},
            **choices,
        )
        for visit in ("Week 6", "Month 6")
    ]


@case
def trial_of_a_state_without_arms():
    table = mc.read_table(examples.TRIAL.data)
    return mc.count_responders(table, score="disability_follow_up", threshold=20, higher_is_better=False)


@case
def review():
    return mc.adjust_review(mc.read_table(examples.REVIEW.data), higher_is_better=True)
