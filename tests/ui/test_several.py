"""A whole paper on the page, and a trial at several thresholds."""

import math
from unittest.mock import patch

import pytest

import mic_core as mc
from mic_core import examples
from mic_core.ui.mic import adding, running
from tests.downloaded_scripts import run_script
from tests.ui.analysing import csv

TABLE = mc.read_table(examples.PAPER.data).drop(columns="synthetic_id")


def show_all(page):
    page.app.segmented_control[0].set_value(True)
    return page.run()


def listed(page):
    return mc.load_specs(page.offered_file("Save choices"))


@pytest.fixture
def pain(visit):
    page = visit("analyse").upload(csv(TABLE)).set("Baseline score", "pain_baseline").set("Follow-up score", "pain_3m")
    return page.set("Anchor", "change_3m").set("Which way is better", False).tick("A little better", "Much better")


def test_each_score_anchor_and_visit_is_described_once(pain):
    assert "Choose the next score" in pain.click("Add a score").text
    pain.set("Baseline score", "function_baseline").set("Follow-up score", "function_3m")
    pain.set("Which way is better", True).click("Add an anchor").set("Anchor", "success_3m").tick("Yes")
    pain.click("Add a follow-up").set("Follow-up score", "function_12m").set("Anchor", "success_12m")
    specs = listed(show_all(pain))
    expected = {(spec.follow_up, spec.anchor, spec.higher_is_better) for spec in examples.PAPER.several[:8]}
    assert {(spec.follow_up, spec.anchor, spec.higher_is_better) for spec in specs} == expected and len(specs) == 8
    assert f"{abs(mc.run(specs, TABLE).combined['estimate'][0]):.1f} points" in pain.answer


def test_a_change_of_mind_while_adding_leaves_nothing_behind(pain):
    pain.click("Add a score").set("Baseline score", "sleep_baseline").set("Follow-up score", "sleep_3m")
    pain.set("Which way is better", True).set("Baseline score", "function_baseline")
    pain.set("Follow-up score", "function_3m").set("Which way is better", True)
    pain.widget("Score reliability").set_value("0.8")  # Typed, and not yet sent when the view is switched.
    specs = listed(show_all(pain))
    assert [(*spec.follow_up, spec.score_reliability) for spec in specs] == [("pain_3m", None), ("function_3m", 0.8)]


def test_an_addition_that_would_pass_the_limit_is_refused_whole(pain, monkeypatch):
    monkeypatch.setattr(adding, "MOST_SPECS", 3)
    pain.click("Add a score").set("Baseline score", "function_baseline").set("Follow-up score", "function_3m")
    pain.set("Which way is better", True).click("Add an anchor").set("Anchor", "success_3m").tick("Yes")
    assert "it would make 4 results, and one report holds at most 3" in pain.text and not pain.answer
    assert [spec.anchor for spec in listed(show_all(pain))] == ["change_3m", "change_3m"]


def test_the_other_direction(pain):
    specs = listed(show_all(pain.click("Add the other direction").tick("A little worse", "Much worse")))
    assert [spec.direction for spec in specs] == ["improvement", "deterioration"]


def test_a_correction_is_computed_only_for_the_results_that_it_reaches(visit):
    page = visit("analyse").click("Whole-paper example")
    assert listed(page) == list(examples.PAPER.several)
    with patch.object(running, "run", wraps=running.run) as run:
        page.click("Global change, 3 months").set("Score reliability", "0.8").click("Correct 4 results")
        specs = listed(show_all(page))
    assert [spec.score_reliability for spec in specs] == [0.8] * 4 + [0.9] * 8
    assert run.call_count == 4


def test_the_script_of_several_results_prints_their_report(visit, tmp_path):
    page = visit("analyse").click("Whole-paper example")
    printed = run_script(page.files("Python script"), tmp_path)
    assert printed == mc.report_text(mc.run(listed(page), examples.PAPER.data)) + "\n"


def test_a_scores_threshold_goes_to_a_trial_with_that_of_its_sensitivity_analysis(visit):
    page = visit("analyse").click("Whole-paper example")
    pain = mc.run(listed(page), examples.PAPER.data).combined.iloc[0]
    sent = listed(page.click("Count responders: ").click("Use the study's own file"))
    assert [spec.threshold for spec in sent] == [math.floor(pain["estimate"]), math.floor(pain["model_based"])]
    assert sent[0].threshold_source.startswith("Adjusted (2017) estimate, combined, for Pain in ")


def test_the_users_own_threshold_reaches_one_score_and_goes_to_a_trial(visit):
    page = visit("analyse").click("Whole-paper example")
    assert "must be a fall" in page.set("Your threshold for Pain", "0").text
    page.set("Your threshold for Pain", "12,5")
    assert [spec.threshold for spec in listed(page)] == [-12.5] * 4 + [None] * 8
    assert "we chose a fall of 12.5 points or more" in page.text
    sent = listed(page.click("Count responders: ").click("Use the study's own file"))
    assert sent[0].threshold == -12.5 and "own choice" in sent[0].threshold_source


def test_one_results_threshold_goes_to_a_trial_with_that_of_its_sensitivity_analysis(pain):
    (spec,) = mc.load_specs(pain.offered_file("Save choices"))
    estimates = mc.run(spec, TABLE).estimates
    sent = listed(pain.click("Count responders").click("Use the study's own file"))
    expected = [math.floor(estimates[key].estimate) for key in ("adjusted", "model_based")]
    assert [spec.threshold for spec in sent] == expected
    assert [bool(spec.threshold_interval) for spec in sent] == [True, False]


def test_several_thresholds_are_counted_saved_and_loaded(visit):
    page = visit("responders").click("Example trial").set("Measured in", "percent").set("Threshold", "30")
    saved = page.set("Other thresholds", ["50"]).download("Save choices")
    assert [spec.threshold for spec in mc.load_specs(saved)] == [-30, -50]
    trial = mc.read_table(examples.TRIAL.data).query("arm == 'Exercise'").dropna()
    halved = (2 * trial["disability_follow_up"] <= trial["disability_baseline"]).sum()
    assert f"{halved} of {len(trial)}" in page.text
    again = visit("responders").upload(examples.TRIAL.data).load(saved)
    assert listed(again) == mc.load_specs(saved)
