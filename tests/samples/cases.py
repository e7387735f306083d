"""The synthetic studies behind the sample reports. Each function gives one result, or a list for one report."""

import numpy as np
import pandas as pd

import mic_core as mc
from mic_core import examples
from tests.samples.battery_cases import BATTERY_CASES
from tests.support import BINARY

CASES = {function.__name__: function for function in BATTERY_CASES}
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
def study_with_patients_past_its_entry_limit():
    table = study(1200, gain=5)
    admitted = (table["function_pre"] <= 42) | (table.index < 8)
    return mic(table[admitted], score_reliability=0.86, entry_limit=42)


@case
def study_whose_methods_disagree():
    """As after a joint replacement: most improve, ratings lean on the present state, and scores reach a ceiling."""
    table = study(5000, mic=4, gain=16, noise=8, present_state=0.4)
    table[["function_pre", "function_post"]] = table[["function_pre", "function_post"]].clip(0, 70)
    return mic(table, score_reliability=0.86, instrument="Knee function", scale=(0, 70))


@case
def study_on_a_short_scale():
    table = study(300, mic=13.5, gain=16, noise=4)
    pain = {name: (12.5 - table[f"function_{name}"] / 7).round().clip(0, 10) for name in ("pre", "post")}
    choices = {"baseline": "pre", "follow_up": "post", "higher_is_better": False, "scale": (0, 10)}
    return mic(table.assign(**pain), **choices, instrument="Pain", score_reliability=0.82, entry_rule=False)


@case
def study_led_by_the_items():
    settings = mc.Settings(n=1000, items=8, skew=2, anchor_reliability=0.8, gmic=3)
    table = mc.simulate(settings).to_frame()
    visits = {visit: list(table.filter(regex=f"item_.*_{visit}")) for visit in ("baseline", "follow_up")}
    return mc.estimate_mic(table, **visits, **BINARY, item_level=True, lead="latent", labels={1: "Yes", 0: "No"})


@case
def study_rated_twice_in_a_long_file():
    """Severity is rated 1 to 5 at both visits."""
    rng, table = np.random.default_rng(3), study(1000, gain=8)
    visits = []
    for visit, score in (("v1", "function_pre"), ("v5", "function_post")):
        severity = 3.6 - (table[score] - 40) / 11 + rng.normal(0, 0.55, 1000)
        columns = {"fx": table[score], "pgis": severity.round().clip(1, 5), "gender": (table["sex"] == "Male") + 1}
        visits.append(pd.DataFrame({"id": range(1000), "visit": visit, **columns}))
    return mc.estimate_mic(
        pd.concat([visits[0], visits[1][30:]]),
        reshaping={"id": "id", "visit": "visit", "baseline": "v1", "follow_up": "v5"},
        baseline="fx (v1)",
        follow_up="fx (v5)",
        higher_is_better=True,
        scale=(-50, 150),
        anchor="pgis (v5)",
        anchor_baseline="pgis (v1)",
        changed=[-4, -3, -2, -1],
        unchanged=[0, 1, 2],
        characteristics=["gender (v1)"],
        instrument="Function",
        visit_names={"v1": "the day of enrolment", "v5": "week 12"},
        column_names={"pgis (v5)": "the patient's global impression of severity", "gender (v1)": "Sex"},
        value_names={"gender (v1)": {"1": "Female", "2": "Male"}},
    )


@case
def study_in_percent():
    return mic(study(), change_as="percent", anchor_reliability=0.7)


@case
def study_led_by_the_model():
    return mic(study(mic=6, gain=15, noise=9), lead="model_based")


@case
def study_by_published_methods_with_its_own_threshold():
    choices = {"model_based": False, "threshold": 2, "anchor_respondent": "A psychiatrist"}
    return mic(study(mic=6, gain=15, noise=9), **choices, score_reliability=0.86)


@case
def study_whose_baselines_look_cut_off():
    return mic(study(1200, gain=5).query("function_pre <= 42"))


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
def doubt_weak_anchor():
    return mic(study(1500, mic=10, noise=28))


@case
def doubt_wrong_sign():
    return mic(study(1000, mic=-7, gain=-4))


@case
def doubt_holds_zero():
    return mic(study(120, mic=1.5, gain=3))


@case
def doubt_separated_groups():
    table = study(80)
    return mic(table.assign(rating=np.where(table.eval("function_post - function_pre > 9"), *RATINGS[3:1:-1])))


@case
def doubt_too_few():
    return mic(study(40, gain=19))


@case
def study_of_only_a_change():
    return mic(study().eval("gain = function_post - function_pre"), baseline=(), follow_up=(), change="gain")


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
def several_scores_anchors_and_visits():
    return mc.run(list(examples.PAPER.several), examples.PAPER.data)


@case
def trial_at_two_thresholds():
    spec = examples.TRIAL.spec.replace(change_as="percent", threshold=-30, score_reliability=None, healthy=())
    return mc.run([spec, spec.replace(threshold=-50)], examples.TRIAL.data)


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
