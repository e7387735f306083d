import dataclasses
import io

import pandas as pd
import pytest

import mic_core as mc
from mic_core import examples
from mic_core.examples import TRIAL
from tests.downloaded_scripts import run_script_in_new_python
from tests.support import FIRST, SECOND, word_text
from tests.trial.support import FROM_R
from tests.trial.test_means import THREE_ARMS
from tests.ui.analysing import chosen, csv


def counts(case):
    """The treated arm's, as the page prints them."""
    return f"{FROM_R[case]['responders'][0]} of {FROM_R[case]['n'][0]}"


@pytest.fixture
def example(visit):
    return visit("responders").click("Example trial")


@pytest.fixture
def own(visit):
    page = visit("responders").upload(TRIAL.data, "trial.csv")
    return page.enter("Which way is better", False).set("Threshold", "10")


def test_the_example_gives_an_answer_in_one_click(example, saved_charts):
    assert example.answer.startswith("A fall of 10 points or more was reached by 62.8% in “Exercise” and 44.8%")
    assert counts("complete") in example.text and counts("everyone") in example.text
    assert f"cutoff of {FROM_R['cutoff']:.1f}" in example.tab("result tab", "Clinical significance").text
    example.tab("result tab", "Responders and dropouts")
    assert len(saved_charts) == 4


def test_an_uploaded_trial_needs_only_a_direction_and_a_threshold(example):
    page = example.upload(TRIAL.data, "trial.csv")
    assert not page.answer and "Say whether higher or lower" in page.text
    assert "Type the threshold" in page.set("Which way is better", False).text
    assert counts("complete") in page.set("Threshold", "10").text
    assert page.widget("Reference arm").value == "Usual care" and not page.widget("Score reliability").value


def test_a_threshold_is_a_size(own):
    answer = own.answer
    assert own.set("Threshold", "-10").answer == answer
    assert own.set("Which way is better", True).answer.startswith("A rise of 10 points or more")
    assert "minus sign is ignored" in own.text
    assert (
        own.set("Threshold", "7,5")
        .set("Count those who", "deterioration")
        .set("Threshold", "3")
        .answer.startswith("A fall of 3 points")
    )


def test_a_threshold_stays_when_its_unit_changes_and_a_state_has_its_own(own):
    answer = own.answer
    assert own.set("Measured in", "percent").answer.startswith("A fall of 10%")
    assert counts("percent") in own.set("Threshold", "30%").text
    assert not own.set("A response is", True).answer
    assert counts("state") in own.set("Threshold", "20").text and own.answer.startswith("A score of 20 or less")
    assert own.set("A response is", False).set("Measured in", "points").set("Threshold", "10").answer == answer


def test_an_interval_and_a_source_belong_to_their_threshold(own):
    own.set("Its interval from", "8").set("Its interval to", "12").set("Its source", "A paper")
    assert "own interval, −12 to −8" in own.text and "“A paper”" in own.text
    assert "own interval" not in own.set("Threshold", "9").text and "A paper" not in own.text


def test_a_reference_belongs_to_its_column(own):
    assert "difference of −18.0" in own.set("Reference arm", "Exercise").answer
    assert "54.0% of patients" in own.set("Arm", None).answer
    assert "260 different values" in own.set("Arm", "patient").errors


def test_a_corrected_file_keeps_the_choices_and_names_a_lost_reference(own):
    answer = own.answer
    assert own.upload(TRIAL.data.replace(b"patient,", b"id,"), "corrected.csv").answer == answer
    assert "no patient has “Usual care”" in own.upload(TRIAL.data.replace(b"Usual care", b"Control")).errors


def test_saved_choices_restore_the_whole_result(own, visit):
    own.set("Measured in", "percent").set("Threshold", "30").set("Its interval from", "25").set("Its interval to", "40")
    own.set("Score reliability", "85%").set("Healthy mean", "12").set("Healthy SD", "10").set("Confidence level", 0.9)
    saved = own.set("Reference arm", "Exercise").download("Save choices")
    page = visit("responders").load(saved).upload(TRIAL.data, "trial.csv")
    assert (page.answer, page.download("Save choices")) == (own.answer, saved)
    assert "90% CI" in page.answer and "−40% to −25% of baseline" in page.text


def test_every_field_of_a_spec_survives_the_form(visit):
    """So a new field without a widget fails here."""
    items = mc.read_table(examples.ITEMS.data)
    wide = items.assign(site=["A", "B"] * 400, change=items[FIRST[1]] - items[SECOND[1]])
    long = wide.reset_index().melt(["index"], [FIRST[1], SECOND[1]], "visit", "score")
    plain = mc.TrialSpec(baseline=FIRST, follow_up=SECOND, threshold=3, higher_is_better=True)
    alone = {"baseline": (), "follow_up": ()}
    names = {"column_names": {"site": "Centre"}, "value_names": {"site": {"A": "North"}}}
    cases = [
        (wide, plain.replace(arm="site", reference="B", between_groups=2, confidence_level=0.9, instrument="Mobility")),
        (wide, plain.replace(characteristics=["site"], **names)),
        (wide, plain.replace(combine="mean", prorate=0.75, reverse=FIRST[0], scale=(0, 4), points={"Never": 0})),
        (wide, plain.replace(threshold_interval=(2, 4), threshold_source="A paper", unit="steps", change_as="percent")),
        (wide, plain.replace(score_reliability=0.8, healthy=(28, 3), id_column="site", characteristics=["site"])),
        (wide, plain.replace(missing={FIRST[1]: [9]}, real={FIRST[2]: [7]}, confirmed=["scales"], where={"site": "A"})),
        (wide, plain.replace(**alone, change="change", change_reversed=True, threshold=-1, direction="deterioration")),
        (wide, plain.replace(**alone, score=SECOND, patient_id="site", repeated_ids="all", reading={"decimal": "."})),
        (
            long,
            plain.replace(
                baseline=f"score ({FIRST[1]})",
                follow_up=f"score ({SECOND[1]})",
                reshaping={"id": "index", "visit": "visit", "baseline": FIRST[1], "follow_up": SECOND[1]},
                visit_names={SECOND[1]: "Week 12"},
            ),
        ),
    ]
    covered = {name for _, spec in cases for name in spec.arguments()}
    assert covered | {"digest"} == {field.name for field in dataclasses.fields(mc.TrialSpec)}
    page = visit("responders")
    for table, spec in cases:
        assert chosen(page.upload(csv(table)).load(mc.save_specs([spec]))) == spec


def test_the_downloads_and_the_script_give_the_page_s_answer(own, tmp_path):
    finding = own.answer.partition(" The number needed")[0]
    assert finding in word_text(own.download("Word report"))
    listed = pd.read_csv(io.BytesIO(own.download("List of patients")))
    assert (listed["responder"] == "yes").sum() == sum(FROM_R["complete"]["responders"])
    assert "holds patient data" in own.widget("List of patients").help
    assert finding in run_script_in_new_python(own.files("Python script") | {"trial.csv": TRIAL.data}, tmp_path)


def test_a_file_with_a_row_per_visit_keeps_its_dropouts(visit):
    wide = pd.read_csv(io.BytesIO(TRIAL.data)).set_axis(["patient", "arm", 0, 12], axis=1)
    long = wide.melt(["patient", "arm"], var_name="week", value_name="disability").dropna()
    page = visit("responders").upload(long.to_csv(index=False).encode()).set("The file has a row per visit", True)
    page.set("Baseline visit", [0]).set("Follow-up visit", [12]).set("Which way is better", False)
    assert counts("complete") in page.set("Threshold", "10").text and counts("everyone") in page.text
    assert list(pd.read_csv(io.BytesIO(page.download("List of patients")))["patient"]) == list(wide["patient"])


@pytest.fixture
def sent(visit):
    page = visit("analyse").click("Back pain example").click("Count responders")
    return page.go("responders")


def test_a_study_s_threshold_arrives_with_its_interval(sent):
    assert "Your threshold is ready: a fall in Disability of" in sent.text
    sent.upload(TRIAL.data, "trial.csv")
    assert "threshold is not used" in sent.set("Which way is better", True).text and not sent.answer
    answer = sent.set("Which way is better", False).answer
    assert "own interval" in sent.text and "synthetic_back_pain.csv" in sent.text
    assert "synthetic_back_pain.csv" not in sent.set("Threshold", "3").text
    assert sent.click("Use the study's threshold").answer == answer


def test_a_study_s_threshold_names_its_score_and_follows_the_trial_s_columns(sent):
    trial = pd.read_csv(io.BytesIO(TRIAL.data)).set_axis(["patient", "arm", "first", "second"], axis=1)
    trial = trial.assign(sleep_baseline=trial["first"] % 7, sleep_follow_up=trial["second"] % 7)
    trial = trial.assign(a=trial["first"], b=trial["second"])
    sent.upload(csv(trial), "trial.csv").set("Which way is better", False)
    threshold = sent.widget("Threshold").value
    assert threshold and "This threshold is for “Disability”" in sent.text

    sent.set("Baseline", "first").set("Follow-up", "second").set("Which way is better", False)
    assert sent.widget("Threshold").value == threshold
    assert "estimate for Disability in synthetic_back_pain.csv" in word_text(sent.download("Word report"))

    sent.set("Threshold", "3").set("Baseline", "a").set("Follow-up", "b").set("Which way is better", False)
    assert "This threshold is for" not in sent.text


def test_a_study_s_threshold_fills_one_form_only(sent):
    assert "own interval" in sent.click("Example trial").text
    assert not sent.upload(TRIAL.data, "trial.csv").set("Which way is better", False).answer


def test_a_study_s_own_patients_can_be_counted(sent):
    assert "of patients (95% CI" in sent.click("Use the study's own file").answer


def test_a_browser_that_missed_a_run_still_draws_every_choice(own):
    """It would otherwise draw each field's default, and send that back with the next click."""
    own.set("Reference arm", "Exercise").set("Score reliability", "0.85").run()
    for field in (*own.app.selectbox, *own.app.radio):
        default = field.proto.default if field.proto.HasField("default") else None
        assert field.proto.set_value or default == field.index, field.label
    for field in (*own.app.text_input, *own.app.toggle):
        assert field.proto.set_value or field.proto.default == field.value, field.label


@pytest.mark.parametrize("ids", [["007", "008", "010"], ["1.1", "1.10", "1.20"], ["101", "102", ""]])
def test_the_list_of_patients_has_the_ids_as_they_were_typed(own, ids):
    trial = pd.read_csv(io.BytesIO(TRIAL.data)).iloc[:, 1:]
    trial.insert(0, "id", [*map(str, range(500, 520)), *ids, *map(str, range(600, 577 + len(trial)))])
    own.upload(trial.to_csv(index=False).encode(), "trial.csv").click("It is the same study")
    listed = pd.read_csv(io.BytesIO(own.download("List of patients")), dtype=str, keep_default_na=False)
    assert listed["id"].tolist() == trial["id"].tolist()


def test_a_percent_sign_is_asked_about(own):
    in_points = own.answer
    assert not own.set("Threshold", "10%").answer and "Does" in own.text
    assert own.click("Points on the score").answer == in_points
    own.set("Threshold", "30 %").set("Other thresholds", ["50%"]).click("Percent of baseline")
    assert counts("percent") in own.text and own.widget("Measured in").value == "percent"
    assert own.widget("Other thresholds").value == ["50"]


def test_a_change_within_rounding_of_the_threshold_is_asked_about(visit):
    sixths = pd.DataFrame({"pre": [0, 1, 2, 3] * 10, "post": [1, 1, 4, 4] * 10}) * 100 / 6
    page = visit("responders").upload(sixths.to_csv(index=False).encode())
    page.enter("Which way is better", True).set("Threshold", "17")
    assert not page.answer and "20 patients have a change of 16.667" in page.text
    assert "75.0%" in page.click("Count them as reaching 17").answer
    assert "25.0%" in page.click("Undo").click("They fall short of 17").answer


def test_a_reliability_opens_the_categories(own):
    assert "A change was reliable if" in own.set("Score reliability", "0.85").text


def test_several_visits_of_a_wide_file_share_a_page_a_script_and_a_list(visit):
    frame = THREE_ARMS.rename(columns={"pre": "pain_week0", "post": "pain_week6"})
    frame = frame.assign(pain_week12=frame["pain_week6"] - 3, code=[f"S{n}" for n in range(45)])
    page = visit("responders").upload(frame.to_csv(index=False).encode()).set("Follow-up score", "pain_week12")
    page.set("Which way is better", False)
    page.set("Threshold", "7").set("Other follow-up visits", ["pain_week6"]).set("Id in the list", "code")
    assert "pain_week12" in page.answer and "−2.91 (−5.49 to −0.32)" in page.text
    listed = pd.read_csv(io.BytesIO(page.download("List of patients")))
    assert listed.groupby("visit")["code"].nunique().to_dict() == {"pain_week12": 45, "pain_week6": 45}
    assert page.download("Python script").count("mc.TrialSpec(") == 2
    assert len(pd.read_excel(io.BytesIO(page.download("Workbook")), None, engine="openpyxl")) > 14
