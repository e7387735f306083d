"""Analyse a study: the primary method, the user's own threshold, and choices of format version 1."""

import json

import pytest

import mic_core as mc
from mic_core.ui.mic import running, threshold
from tests.support import SIMULATED
from tests.ui.analysing import STUDY, chosen, csv, shows

SPEC = mc.StudySpec(**SIMULATED, n_resamples=200)


@pytest.fixture
def page(visit):
    return visit("analyse").upload(csv(STUDY))


@pytest.fixture
def control(monkeypatch):
    """What the page last sent to the slider."""
    sent = {}
    monkeypatch.setattr(
        threshold,
        "stepped_slider",
        lambda *parts: sent.update(zip(("key", "slider", "value", "frames"), parts, strict=True)),
    )
    return sent


def move(page, control, value):
    page.app.session_state[control["key"]] = {"move": {"id": str(value), "values": {"value": value}}}
    return page.run()


def in_version_1(*specs, lead=None):
    saved = json.loads(mc.save_specs(specs, as_list=len(specs) > 1))
    newer = ("lead_is_unsettled", "lead_may_give_way", "model_based", "threshold")
    old = [{name: value for name, value in spec.items() if name not in newer} for spec in saved["specs"]]
    return json.dumps(saved | {"version": 1, "specs": [spec | {"lead": lead} for spec in old]})


def test_the_primary_method_and_its_sensitivity_analysis_are_chosen_in_plain_view(page):
    page.set("Which way is better", True)
    assert page.widget("Primary method").value == "adjusted" and page.widget("Model-based sensitivity").value
    assert not any(box.label == "Primary method" for expander in page.app.expander for box in expander.selectbox)
    assert shows(page.set("Primary method", "model_based"), STUDY, lead="model_based")
    assert shows(page.set("Model-based sensitivity", False), STUDY, model_based=False)
    assert page.widget("Primary method").value == "adjusted"


def test_each_step_has_the_figures_of_a_count_by_hand(page, control):
    page.set("Which way is better", True)
    change, improved = STUDY["follow_up"] - STUDY["baseline"], STUDY["improved"] == 1
    (frame,) = [frame for frame in control["frames"] if frame["value"] == 10]
    reached, others = (change[improved] >= 10).mean(), (change[~improved] >= 10).mean()
    accuracy = f"Sensitivity {reached:.1%}, specificity {1 - others:.1%}"
    assert list(frame["texts"].values()) == [[f"{reached:.0%}", f"{others:.0%}", accuracy]]


def test_a_move_is_saved_and_sent_on_without_a_new_fit(page, control, monkeypatch):
    page.set("Which way is better", True)
    start = control["value"]
    monkeypatch.delattr(running, "run")
    assert chosen(move(page, control, 9)).threshold == 9
    assert "threshold=9" in page.offered_file("Python script")
    assert chosen(page.click("Back to")).threshold is None and control["value"] == start
    assert "a rise of 11 points or more" in move(page, control, 11).click("Count responders").text


def test_a_fall_is_moved_by_its_size(visit, control):
    page = visit("analyse").click("Back pain example")
    assert control["slider"].stops[-2:] == (2, 1)
    assert chosen(move(page, control, 20)).threshold == -20


def test_a_threshold_does_not_pass_to_another_unit_or_goal(page, control):
    page.load(mc.save_specs([SPEC.replace(threshold=9)]))
    assert control["value"] == 9
    assert chosen(page.set("Change in", "percent")).threshold is None
    assert chosen(page.set("Change in", "points")).threshold == 9
    page.set("Find the threshold for", "state").set("Anchor", "improved")
    assert chosen(page).threshold is None
    assert chosen(move(page, control, 60)).threshold == 60


def test_without_an_interval_a_threshold_is_typed(page, control):
    page.load(mc.save_specs([SPEC.replace(n_resamples=0)]))
    assert control["value"] is None and "Threshold for responders: None" in page.text
    assert "A rise of 7.5 points or more" in move(page, control, 7.5).text
    assert "Threshold for responders: None" in page.click("Use no threshold").text


def test_choices_of_version_1_keep_their_method_until_one_click(page):
    page.load(in_version_1(SPEC))
    assert "keep the method that led then: the model-based MIC" in page.text
    assert (chosen(page).lead, chosen(page).lead_is_unsettled) == ("model_based", False)
    assert shows(page.click("Use the adjusted MIC"), STUDY, n_resamples=200)
    assert "led then" not in page.text


def test_a_method_that_version_1_named_stays_without_a_notice(page):
    page.load(in_version_1(SPEC, lead="roc"))
    assert (chosen(page).lead, chosen(page).lead_may_give_way) == ("roc", False)
    assert "led then" not in page.text


def test_a_small_study_of_version_1_was_led_by_the_formula(visit):
    page = visit("analyse").upload(csv(STUDY[:45])).load(in_version_1(SPEC))
    assert (chosen(page).lead, chosen(page).lead_is_unsettled) == ("adjusted", False)
    assert page.widget("Primary method").value == "adjusted" and "led then" not in page.text


def test_a_list_of_version_1_takes_the_default_in_one_click(page):
    def leads():
        return [(spec.lead, spec.lead_is_unsettled) for spec in mc.load_specs(page.offered_file("Save choices"))]

    page.load(in_version_1(SPEC, SPEC.replace(score_reliability=0.8)))
    assert [lead for lead, _ in leads()] == ["model_based"] * 2 and "led then" in page.text
    assert "led then" not in page.click("Use the adjusted MIC").text
    assert leads() == [("adjusted", False)] * 2
