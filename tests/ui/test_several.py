"""A whole paper on the page, and a trial at several thresholds."""

import math
from unittest.mock import patch

import pytest

import mic_core as mc
from mic_core import examples
from mic_core.ui.mic import overview, running
from tests.downloaded_scripts import run_script
from tests.ui.analysing import csv
from tests.ui.papers import drop, open_part, saved_specs, show_all

TABLE = mc.read_table(examples.PAPER.data).drop(columns="synthetic_id")


@pytest.fixture
def pain(visit):
    page = visit("analyse").upload(csv(TABLE)).set("Baseline score", "pain_baseline").set("Follow-up score", "pain_3m")
    return page.set("Anchor", "change_3m").set("Which way is better", False).tick("A little better", "Much better")


def add_function(page):
    page.click("Add a score").set("Baseline score", "function_baseline").set("Follow-up score", "function_3m")
    return page.set("Which way is better", True)


def test_each_score_anchor_and_visit_is_described_once(pain):
    add_function(pain).click("Add an anchor").set("Anchor", "success_3m").tick("Yes")
    pain.click("Add a follow-up").set("pain at New follow-up", "pain_12m")
    assert pain.widget("success at 12m").value == "success_12m"
    specs = saved_specs(pain)
    expected = {(spec.follow_up, spec.anchor, spec.higher_is_better) for spec in examples.PAPER.several[:8]}
    assert {(spec.follow_up, spec.anchor, spec.higher_is_better) for spec in specs} == expected and len(specs) == 8
    assert f"{abs(mc.run(specs, TABLE).combined['estimate'][0]):.1f} points" in pain.answer
    assert len(saved_specs(pain.set("success at 12m", None))) == 6


def test_a_change_of_mind_while_adding_leaves_nothing_behind(pain):
    pain.click("Add a score").set("Baseline score", "sleep_baseline").set("Follow-up score", "sleep_3m")
    pain.set("Which way is better", True).set("Baseline score", "function_baseline")
    pain.set("Follow-up score", "function_3m").set("Which way is better", True)
    specs = saved_specs(show_all(pain.enter("Score reliability", "0.8")))
    assert [(*spec.follow_up, spec.score_reliability) for spec in specs] == [("pain_3m", None), ("function_3m", 0.8)]
    assert not pain.click("Add an anchor").answer
    assert saved_specs(open_part(pain, "Anchor", "change_3m")) == specs


def test_a_name_or_a_column_for_table_1_reaches_every_result_and_splits_none(pain):
    pain.click("Add an anchor").set("Anchor", "success_3m").tick("Yes")
    pain.set("Name of the instrument", "Ache").set("Score reliability", "0.8")
    pain.set("Describe the patients by", ["sleep_baseline"])
    combined = mc.run(saved_specs(pain), TABLE).combined
    assert list(combined[["score", "label", "used"]].itertuples(index=False, name=None)) == [("Ache", "", 2)]


def test_emptying_a_scores_only_column_makes_the_form_ask_for_it(pain):
    pain.click("Add a follow-up").set("pain at 3m", None)
    assert not pain.answer and pain.widget("Follow-up score").value is None
    assert pain.set("Follow-up score", "pain_3m").answer


def test_one_part_cannot_be_added_twice(pain):
    pain.click("Add an anchor").set("Anchor", "change_3m").tick("Much better")
    assert "already has this anchor" in pain.text and not pain.answer


def test_a_paper_past_the_limit_gets_no_report_until_some_are_dropped(pain, monkeypatch):
    monkeypatch.setattr(overview, "MOST_SPECS", 3)
    show_all(add_function(pain).click("Add an anchor").set("Anchor", "success_3m").tick("Yes"))
    assert "4 results, and one report holds at most 3" in pain.text and not pain.answer
    assert drop(pain, "“pain” by “success_3m”").answer


def test_an_answer_that_is_left_out_stays_out(pain):
    pain.set("Answers to leave out", ["Much worse"]).click("Add the other direction").tick("A little worse")
    corrected = TABLE.assign(pain_3m=TABLE["pain_3m"].mask(TABLE.index == 0, 50))
    specs = saved_specs(show_all(pain).upload(csv(corrected)))
    assert [spec.direction for spec in specs] == ["improvement", "deterioration"] and "lack" not in pain.text
    assert not any("Much worse" in (*spec.changed, *spec.unchanged) for spec in specs)


def test_an_edit_is_computed_only_for_the_results_that_it_reaches(visit):
    page = visit("analyse").click("Whole-paper example")
    with patch.object(running, "run", wraps=running.run) as run:
        specs = saved_specs(open_part(page.set("Score reliability", "0.8"), "Score", "Sleep"))
    assert [spec.score_reliability for spec in specs] == [0.8] * 4 + [0.9] * 8
    assert run.call_count == 4


def test_a_report_and_its_script_say_which_results_they_lack(visit, tmp_path):
    page = drop(visit("analyse").click("Whole-paper example"), "“Pain” by “Global change” at “12 months”")
    sentence = "This report lacks the result for “Pain” by “Global change” at “12 months”."
    printed = run_script(page.files("Python script"), tmp_path)
    whole = mc.report_text(mc.run(saved_specs(page), examples.PAPER.data)) + "\n"
    assert printed.replace(f"{sentence}\n\n", "") == whole != printed
    assert "This report lacks the result for" in page.text


def test_a_new_answer_at_another_visit_holds_back_only_its_results(pain):
    odd = TABLE.assign(change_12m=TABLE["change_12m"].mask(TABLE.index < 5, "Cured"))
    pain.upload(csv(odd)).click("Add a follow-up").set("pain at New follow-up", "pain_12m")
    assert "Neither of its groups has the answer" in pain.text and "This report lacks" in pain.text
    show_all(pain.click("Open it").click("Yes, "))
    assert "lack" not in pain.text and all("Cured" in spec.changed for spec in saved_specs(pain))


def test_a_new_answer_is_placed_in_each_direction(pain):
    pain.click("Add the other direction").tick("A little worse", "Much worse")
    odd = TABLE.assign(change_3m=TABLE["change_3m"].mask(TABLE.index < 5, "Cured"))
    show_all(pain.upload(csv(odd)).click("No, "))
    assert "(improvement) is lacking" in pain.text
    assert "lack" not in show_all(pain.click("Open it").click("Yes, ")).text


def test_loading_replaces_the_paper_and_undo_brings_it_back(pain):
    one = pain.offered_file("Save choices")
    two = saved_specs(add_function(pain))
    assert saved_specs(pain.load(one)) == mc.load_specs(one)
    assert saved_specs(pain.click("Back to my earlier choices")) == two


def test_a_plan_is_not_carried_to_another_score(pain):
    assert "Back to the result" in add_function(pain).click("Plan a larger study").widget("←").label
    assert open_part(pain, "Score", "pain").answer.startswith("The minimal important improvement")


def test_a_scores_threshold_goes_to_a_trial_with_that_of_its_sensitivity_analysis(visit):
    page = visit("analyse").click("Whole-paper example")
    pain = mc.run(saved_specs(page), examples.PAPER.data).combined.iloc[0]
    sent = saved_specs(page.click("Count responders: ").click("Use the study's own file"))
    assert [spec.threshold for spec in sent] == [math.floor(pain["estimate"]), math.floor(pain["model_based"])]
    assert sent[0].threshold_source.startswith("Adjusted (2017) estimate, combined, for Pain in ")


def test_the_users_own_threshold_reaches_one_score_and_goes_to_a_trial(visit):
    page = visit("analyse").click("Whole-paper example")
    assert "cannot be 0" in page.set("Your threshold for Pain", "0").text
    page.set("Your threshold for Pain", "12,5")
    assert [spec.threshold for spec in saved_specs(page)] == [-12.5] * 4 + [None] * 8
    assert "we chose a fall of 12.5 points or more" in page.text
    sent = saved_specs(page.click("Count responders: ").click("Use the study's own file"))
    assert sent[0].threshold == -12.5 and "own choice" in sent[0].threshold_source


def test_one_results_threshold_goes_to_a_trial_with_that_of_its_sensitivity_analysis(pain):
    (spec,) = mc.load_specs(pain.offered_file("Save choices"))
    estimates = mc.run(spec, TABLE).estimates
    sent = saved_specs(pain.click("Count responders").click("Use the study's own file"))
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
    assert saved_specs(again) == mc.load_specs(saved)
