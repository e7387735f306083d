"""A distinctive score is planted in a group of one or two, and looked for in all that a report is rendered from."""

import re

import numpy as np
import pandas as pd
import pytest

import mic_core as mc
from mic_core.reports.blocks import Chart, TableBlock
from mic_core.reports.mic.sections import results_frame
from mic_core.reports.small_groups import NOT_DESCRIBED
from mic_core.reports.text import plain_text, report_of

# The other scores are even, and so large that no count and no rounded figure equals one of these by chance.
BASELINE, CHANGE = 412_345, 73_571
PLANTED = [BASELINE, CHANGE, BASELINE + CHANGE]
SCORES = {"baseline": "pre", "follow_up": "post", "higher_is_better": True, "scale": (-1e6, 2e6)}
ANSWERS = ["Worse", "No change", "A little better", "Much better"]


def patients(n=120):
    rng = np.random.default_rng(5)
    baseline, change = (2 * rng.normal(mean, 30_000, n).round() for mean in (200_000, 30_000))
    rating = np.array(["Worse", "No change", "Much better"])[np.digitize(rng.normal(change, 30_000), [0, 60_000])]
    groups = {"rating": rating, "arm": np.resize(["Placebo", "Drug"], n), "site": np.resize(["East"] * 2 + ["West"], n)}
    return pd.DataFrame({"pre": baseline, "post": baseline + change, **groups})


def with_planted(table, size, change=CHANGE, **cells):
    planted = {"pre": BASELINE, "post": BASELINE + change, "site": "West", **cells}
    table = pd.concat([table, pd.DataFrame([planted] * size)], ignore_index=True)
    return table.assign(later=table["post"])


def contents(result, *, with_curves=True):
    """The text of the page and the Word report, and every unrounded number of the workbook, the CSV and the charts."""
    report = report_of(result)
    sections = [*report.sections, *report.document()]
    unrounded = [results_frame(result).to_csv()] if isinstance(result, mc.MicResult) else []
    for block in (block for section in sections for block in section.blocks):
        if isinstance(block, TableBlock) and block.values is not None:
            unrounded.append(block.values.to_csv())
        elif isinstance(block, Chart) and (with_curves or block.name != "cumulative"):
            unrounded.append(str(block.figure.layout.to_plotly_json()))
            unrounded += [str(np.asarray(trace[axis]).tolist()) for trace in block.figure.data for axis in "xy"]
    return plain_text(sections), " ".join(unrounded)


def found(result, wanted=PLANTED, **options):
    text, unrounded = contents(result, **options)
    assert not re.search(r"\bnan\b", text)
    numbers = np.array(re.findall(r"\d+(?:\.\d+)?", f"{text.replace(',', '')} {unrounded}"), float)
    return [value for value in wanted if np.isclose(numbers, value, rtol=0, atol=0.01).any()]


def count(table, **choices):
    return mc.count_responders(table, **SCORES | {"arm": "arm", "reference": "Placebo", "threshold": 50_000} | choices)


def analyse(table, **choices):
    groups = {"anchor": "rating", "changed": ANSWERS[2:], "unchanged": ANSWERS[:2], "order": ANSWERS}
    return mc.estimate_mic(table, **SCORES | groups | choices, n_resamples=200, entry_rule=False)


TRIALS = {
    "another arm": lambda table: count(table, score_reliability=0.8, threshold_interval=(40_000, 90_000)),
    "the reference": lambda table: count(table, reference="Tiny", between_groups=20_000),
    "a state": lambda table: count(
        table.drop(columns="pre"), baseline=(), follow_up=(), score="post", threshold=450_000
    ),
    "several visits": lambda table: [count(table), count(table, follow_up="later")],
    "nobody responds": lambda table: count(table, threshold=900_000),
    "the only patients": lambda table: count(table, where={"arm": ["Tiny"]}, arm=None, reference=None),
}


@pytest.mark.parametrize("name", TRIALS)
def test_a_small_arms_scores_are_nowhere_in_a_trials_report(name):
    assert found(TRIALS[name](with_planted(patients(), 2, arm="Tiny"))) == []
    assert BASELINE + CHANGE in found(TRIALS[name](with_planted(patients(), 3, arm="Tiny")))


@pytest.mark.parametrize("name", TRIALS)
def test_nothing_in_a_trials_report_moves_with_the_follow_up_of_an_arm_of_one(name):
    one, other = (TRIALS[name](with_planted(patients(), 1, change, arm="Tiny")) for change in (400_001, 480_001))
    (text, unrounded), (other_text, other_unrounded) = contents(one), contents(other)
    assert text == other_text and NOT_DESCRIBED in text
    numbers, others = (np.array(re.findall(r"\d+(?:\.\d+)?", part), float) for part in (unrounded, other_unrounded))
    assert numbers == pytest.approx(others)


def test_an_arm_is_small_if_few_of_its_patients_have_a_result():
    dropouts = pd.DataFrame({"pre": [380_000, 396_000, 450_000], "arm": "Tiny"})
    assert found(count(with_planted(pd.concat([patients(), dropouts]), 1, arm="Tiny"))) == []


def test_two_patients_get_no_cutoff_from_their_own_baselines():
    table = pd.DataFrame({"pre": [BASELINE - 9000, BASELINE + 9000], "post": [500_000, 430_000]})
    result = count(table, arm=None, reference=None, score_reliability=0.8, threshold_interval=(40_000, 90_000))
    assert found(result) == []


STUDIES = {
    "one result": analyse,
    "led by the minimal answer": lambda table: analyse(table, lead="minimal_change"),
    "subgroups": lambda table: analyse(table, lead="minimal_change", subgroup="site"),
    "several results": lambda table: [analyse(table, lead="minimal_change"), analyse(table, follow_up="later")],
    "the whole changed group": lambda table: analyse(table[table["rating"] != "Much better"]),
}


@pytest.mark.parametrize(("size", "expected"), [(1, []), (2, []), (3, [CHANGE])])
@pytest.mark.parametrize("name", STUDIES)
def test_a_minimal_answer_is_described_only_if_three_gave_it(name, size, expected):
    assert found(STUDIES[name](with_planted(patients(), size, rating="A little better"))) == expected


def test_an_answer_that_is_small_only_within_a_subgroup_is_not_described_there():
    table = patients()
    table.loc[(table["site"] == "East") & (table["rating"] == "Much better") & (table.index < 60), "rating"] = ANSWERS[
        2
    ]
    # In the whole study the answer is large, and its curve has a step for each of its patients.
    assert found(analyse(with_planted(table, 1, rating=ANSWERS[2]), subgroup="site"), with_curves=False) == []


def test_the_strictest_cut_does_not_describe_the_one_patient_beyond_it():
    table = patients().replace("Much better", "A little better")
    assert found(analyse(with_planted(table, 1, rating="Much better"))) == []


def test_a_subgroups_failure_does_not_quote_the_mean_of_one_patient():
    table = patients()
    north = pd.DataFrame(
        {"pre": 400_000, "post": np.arange(560_000, 580_000, 2000), "rating": "Worse", "site": "North"}
    )
    result = analyse(with_planted(pd.concat([table, north]), 1, rating="Much better", site="North"), subgroup="site")
    assert "73,571" in result.subgroups.failures["North"]
    assert found(result, with_curves=False) == []


def test_a_lone_changed_patient_has_no_cutoff_beside_them():
    table = with_planted(patients().query("rating != 'Much better' and post - pre < 73_000"), 1, rating=ANSWERS[2])
    cutoff = (CHANGE + (table["post"] - table["pre"]).iloc[:-1].max()) / 2
    result = analyse(table)
    assert result.estimates["roc"].estimate == cutoff
    assert found(result, [cutoff, CHANGE]) == []


def test_the_changed_groups_mean_is_withheld_if_a_small_answers_mean_follows_from_it():
    table = with_planted(patients(), 1, rating="A little better")
    mean = table.query("rating in @ANSWERS[2:]").eval("post - pre").mean()
    assert found(analyse(table), [mean]) == []


def test_the_results_themselves_keep_every_figure():
    trial, study = (
        count(with_planted(patients(), 1, arm="Tiny")),
        analyse(with_planted(patients(), 1, rating=ANSWERS[2])),
    )
    contents(trial), contents(study)
    assert trial.means.at["Tiny", "change"] == study.estimates["minimal_change"].estimate == CHANGE
    assert CHANGE in trial.curve["threshold"].to_numpy()
