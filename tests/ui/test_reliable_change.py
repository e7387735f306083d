"""AppTest cannot type in a table, so these put the text where the editor would. The browser tests type it."""

import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import mic_core as mc
from mic_core import examples
from mic_core.ui.battery.sheet import Sheet, as_row
from tests.battery.test_score_files import two_sites
from tests.downloaded_scripts import run_script, run_script_in_new_python
from tests.support import FIXTURES, word_text

SYNTHETIC = "Do not use this result for a real person"
NORMS = b"test,better,mean_1,sd_1,reliability\nmemory,higher,50,10,0.5\nRavens,higher,50,10,0.5\n"
RECALL = {"test": "Recall", "better": "higher", "baseline": 50, "retest 1": 30, "sd_1": 10, "reliability": 0.5}


@pytest.fixture
def page(visit):
    return visit("reliable_change")


def rows(page, table="typed"):
    return page.app.session_state["desks"][table].sheet.rows


def type_in(page, row, cells, table="typed"):
    edited = [as_row({**old, **cells}) if place == row else old for place, old in enumerate(rows(page, table))]
    page.app.session_state["desks"][table].change(lambda sheet: replace(sheet, rows=edited))
    return page.run()


def own_table(page, *tests):
    page.app.session_state["desks"]["typed"].change(lambda _: Sheet([as_row(test) for test in tests]))
    return page.run()


def edited(example, change):
    frame = pd.read_csv(io.BytesIO(example.data)).rename(columns={"synthetic_id": "id"})
    change(frame)
    return frame.to_csv(index=False).encode()


def with_controls(page, data):
    page.set("Norms", "From controls").upload(data)
    assert "say which way is better" in page.text
    page.set("Better on “Reaction time", "lower").set("Better on “Balance", "lower")
    return page.click("Higher is better on the rest")


def test_one_athlete(page, saved_charts):
    page.set("Interval", 1.282)
    assert page.answer == "2 of 5 scores declined; 8% to 11% of healthy people show at least that many."
    assert "not medical clearance" in page.text and SYNTHETIC in page.text
    assert list(saved_charts) == ["reliable-change"]
    assert "z = 1.645" in page.set("Interval", 0.0).set("z", "1,645").tab("result tab", "Base rates").text


def test_seconds_against_milliseconds_stop_the_answer_and_a_confirmation_holds_for_those_scores(page):
    norms = {"better": "lower", "mean_1": 430, "sd_1": 62, "baseline": 0.412, "retest 1": 0.65}
    own_table(page, RECALL | norms | {"test": "Speed"}, RECALL)
    assert not page.answer and "0.412 and 0.65 on “Speed”, as if in another unit" in page.text
    assert "confirmed as real: 0.412 and 0.65" in page.click("These scores are real").text
    assert type_in(page, 1, {"retest 1": 31}).answer
    assert not type_in(page, 0, {"retest 1": 0.7}).answer


@pytest.mark.parametrize("button", ["Start empty", "Show the example", "Next person"])
def test_a_replaced_table_comes_back(page, button):
    own_table(page, RECALL).set("Name or id", "A-17").click(button)
    assert "A-17" not in page.text and page.widget("Name or id").value == ""
    page.click("Start empty").click("Show the example").click("Bring back my table")
    if button == "Next person":
        page.click("Bring back my table")
    assert page.answer.startswith("1 of 1 score declined") and "A-17" in page.text


def test_going_back_keeps_what_was_typed_since(page):
    own_table(page, RECALL).click("Start empty")
    type_in(page, 0, RECALL | {"test": "Naming"}).click("Bring back my table")
    assert rows(page)[0]["test"] == "Recall"
    assert rows(page.click("Bring back my table"))[0]["test"] == "Naming"


def test_a_cleared_or_unfinished_row_does_not_block_the_others(page):
    own_table(page, {}, RECALL | {"test": ""}, {"test": "Naming", "baseline": 4, "retest 1": 1}, {"baseline": 3})
    assert page.answer.startswith("1 of 1 score declined") and not page.errors
    assert "Not assessed: “Naming” lacks “Better”, “Baseline SD” and “Reliability”" in page.text
    assert "“Naming” lacks" in word_text(page.download("Word report"))


def test_loaded_norms_replace_the_example_and_its_scores(page):
    page.upload(b"test,better,sd_1,reliability\nRecall,higher,10,83\n")
    assert "Test “Recall”" in page.errors and "enter 0.83" in page.errors and page.answer
    page.upload(b"Test,Better,Baseline SD,Reliability,later mean\nWord memory,higher,10,0.83,4\n")
    assert not page.answer and "Enter a baseline" in page.text and "not used: “later mean”" in page.text


def test_loaded_norms_keep_every_typed_score(page):
    own_table(page, RECALL | {"test": "Memory"}, RECALL).upload(NORMS)
    assert [(row["test"], row["retest 1"]) for row in rows(page)] == [
        ("memory", "30"),
        ("Ravens", ""),
        ("Recall", "30"),
    ]
    assert page.answer.startswith("1 of 1 score declined") and "Not assessed: “Recall”" in page.text
    assert page.click("Bring back my table").answer.startswith("2 of 2 scores declined")


def test_an_examples_baseline_never_passes_as_the_patients(page):
    own = {"retest 1": 60, "mean_1": 80, "sd_1": 9, "reliability": 0.7, "mean_2": 81, "sd_2": 9, "n": 50}
    type_in(page, 0, own)
    assert "“Word memory” (baseline)" in word_text(page.download("Word report"))
    page.click("Clear them")
    assert [(row["baseline"], row["retest 1"], row["n"]) for row in rows(page)] == [("", "60", "50")]
    page.click("Bring back my table").upload(b"test,better,sd_1,reliability\nWord memory,higher,10,0.8\n")
    assert (rows(page)[0]["baseline"], rows(page)[0]["retest 1"]) == ("", "60")
    assert SYNTHETIC not in type_in(page, 0, {"baseline": 88}).text and page.answer


def test_a_number_that_equals_the_examples_can_be_claimed_but_an_untouched_row_cannot(page):
    type_in(page, 0, {"test": "Recall"}).click("Higher is better").click("They are my own")
    assert "norms of “Design memory”" in page.text and "“Recall” (baseline" not in page.text


def test_saved_synthetic_norms_come_back_with_their_warning(page):
    saved = page.set("Norms", "From controls").click("Example controls").download("Download these norms")
    assert list(pd.read_csv(io.BytesIO(saved))["synthetic"]) == ["yes"] * 5
    page.set("Norms", "Typed in")
    for data in (saved, pd.read_csv(io.BytesIO(saved)).round(2).to_csv(index=False).encode()):
        assert SYNTHETIC in type_in(page.upload(data), 0, {"baseline": 80, "retest 1": 81}).text
    page.upload((FIXTURES / "norms_version_1.csv").read_bytes())
    assert rows(page)[0]["test"] == "Word memory" and not page.errors


def test_several_retests_with_a_name_and_dates(page, saved_charts):
    own_table(page, RECALL | {"reliability": "0,500"}).click("Add a retest")
    assert page.answer.startswith("1 of 1 score declined")
    type_in(page, 0, {"retest 2": 49}).set("Name or id", "A-17").set("Retest 2", "9 May")
    assert page.answer.startswith("Retest 2: 0 of 1 score declined") and "per occasion" in page.text
    report = word_text(page.download("Word report"))
    assert all(text in report for text in ("A-17", "9 May", "0,500", "30 (−2.00) declined"))
    assert not page.app.query_params and b"A-17" not in page.download("Download these norms")


def test_two_peoples_files_have_different_names_that_do_not_name_them(page):
    file_names = set()
    for name in ("Patient Alpha", "Patient Beta"):
        page.set("Name", name)
        file_names |= set(page.offered["download Word report"])
    assert len(file_names) == 2 and not any("patient" in name.lower() for name in file_names)


def test_removing_a_control_test_keeps_the_other_scores(page):
    page.set("Norms", "From controls").click("Example controls")
    for row, cells in enumerate([{"baseline": 88, "retest 1": 60}, {"baseline": 70, "retest 1": 71}]):
        type_in(page, row, cells, "scores")
    columns = page.widget("Baseline columns").value
    assert page.set("Baseline columns", columns[1:]).answer.startswith("0 of 1 score declined")
    assert page.set("Baseline columns", columns).answer.startswith("1 of 2 scores declined")


def test_control_columns_never_pair_by_their_order(page):
    data = edited(examples.CONTROLS, lambda frame: [frame.pop(name) for name in frame.columns[[2, 3]]])
    with_controls(page, data).set("Baseline columns", ["Word memory baseline", "Reaction time baseline"])
    assert page.widget("Retest of “Word").value is None and "controls themselves" not in page.text
    page.upload(edited(examples.CONTROLS, lambda _: None)).set("Retest of “Word", "Design memory retest")
    assert "two different measures" in page.set("Better on “Word", "higher").text


def test_a_slip_in_the_controls_is_shown_and_asked_about_for_each_file(page, saved_charts):
    def slip(value):
        def put(frame):
            frame.loc[4, "Balance errors retest"] = value

        return edited(examples.CONTROLS, put)

    with_controls(page, slip(65))
    assert "then 65, far from the others" in page.text and "row 6" in page.text and "outlier" in saved_charts
    assert "use 119 who took every test twice. Left out for outlying scores: 1" in page.click("Leave this control").text
    assert "then 64" in page.upload(slip(64)).text and "You answered" not in page.text
    assert "use 120 who took every test twice. Kept despite" in page.click("Keep the scores").text


def test_a_squad_against_controls(page, saved_charts):
    with_controls(page, examples.CONTROLS.data).set("Assess", "A group").click("Example squad")
    assert "of 24 people" in page.answer and "improved" in page.answer and "the group's scores" in page.text
    assert "Observed in the controls" in word_text(page.download("Word report"))
    assert "group-changes" in saved_charts


def group(page, size=150, **columns):
    scores = {"pre_memory": 50, "post_memory": np.resize([30, 50, 70], size), "Ravens1": 50, "Ravens2": 51}
    frame = pd.DataFrame({"id": [f"P{number:03}" for number in range(size)]} | scores | columns)
    return page.upload(frame.to_csv(index=False).encode(), place=1)


def test_a_group_is_paired_listed_whole_and_searched(page):
    group(page.upload(NORMS).set("Assess", "A group"))
    assert page.answer.startswith("50 of 150 people (33%) declined and 50 (33%) improved")
    assert len(page.app.dataframe[-1].value) == 150
    assert page.set("Search", "p149").app.dataframe[-1].value.to_numpy().tolist() == [
        ["P149", "0 of 2", "–", "–", "memory"]
    ]
    assert len(pd.read_csv(io.BytesIO(page.download("Results as CSV")))) == 150


def test_ids_stay_whole_numbers_and_a_missing_one_is_its_row(page):
    group(page.upload(NORMS).set("Assess", "A group"), 3, id=pd.array([7, None, 9], "Int64"))
    assert list(pd.read_csv(io.BytesIO(page.download("Results as CSV")))["person"]) == ["7", "row 3", "9"]


def test_a_test_can_be_skipped(page):
    group(page.upload(NORMS + b"Speed,lower,50,10,0.5\n").set("Assess", "A group"))
    assert not page.answer and "column for “Speed”" in page.text
    assert "9% to 10% of healthy" in page.click("Skip the tests without").answer
    assert "(0%) improved; 5% of healthy" in page.set("Skip “memory", True).answer
    assert "Skipped for this group: “memory” and “Speed”" in page.text
    assert "Skipped for this group: “memory”." in group(page, Speed1=50, Speed2=51).text


def test_a_groups_repeated_ids_and_implausible_scores_are_asked_about(page):
    group(page.upload(NORMS).set("Assess", "A group"), 4, id=["a", "b", "c", "a"], Ravens2=[51, 0.52, 51, 51])
    assert "0.52 on “Ravens”" in page.click("Keep the first row").text and "(“b”)" in page.text
    assert page.click("Leave these scores out").answer.startswith("1 of 3 people")
    assert "repeating an id: 1" in page.text and "Left out as implausible: 0.52" in page.text


def test_nothing_is_computed_again_on_a_rerun(page, monkeypatch):
    page.set("Norms", "From controls").click("Example controls").set("Assess", "A group").click("Example squad")
    for name in ("result.run_battery", "result.battery_report", "controls.battery_norms"):
        monkeypatch.setattr(f"mic_core.ui.battery.{name}", None)
    assert "of 24 people" in page.set("Search", "1").answer


def test_one_persons_choices_and_script_hold_no_name_or_score(page, visit, tmp_path):
    own_table(page, RECALL | {"test": "=Recall", "baseline": 5731, "retest 1": 4219, "sd_1": 300})
    page.set("Name or id", "Zq-88").set("Interval", 1.96).click("These scores are real")
    saved, files = page.download("Save choices"), page.files("Python script")
    assert not [secret for secret in ("Zq-88", "5731", "4219") if secret in saved + files["mic_analysis.py"]]
    printed = run_script_in_new_python(files, tmp_path)
    assert page.answer in printed and "Zq-88" in printed and "z = 1.960" in printed
    later = visit("reliable_change").load(saved)
    assert mc.load_specs(later.download("Save choices"))[0] == mc.load_specs(saved)[0].replace(implausible={})


@pytest.mark.parametrize("first", ["choices", "data"])
def test_a_groups_choices_come_back_and_its_script_runs(page, visit, tmp_path, first):
    controls, squad = (
        edited(examples.CONTROLS, lambda _: None),
        edited(examples.SQUAD, lambda rows: rows.iloc.__setitem__((0, 2), 999)),
    )
    with_controls(page, controls).set("Model", "temkin").set("Assess", "A group").upload(squad, "squad.csv", 1)
    saved = page.click("Treat as missing").set("Skip “Balance", True).download("Save choices")
    assert page.answer in run_script(
        page.files("Python script") | {"study.csv": controls, "squad.csv": squad}, tmp_path
    )
    later = visit("reliable_change")
    if first == "choices":
        later.load(saved).upload(controls).upload(squad, "squad.csv", 1)
    else:
        with_controls(later, controls).set("Assess", "A group").upload(squad, "squad.csv", 1).load(saved)
    assert later.answer == page.answer and later.download("Save choices") == saved


def test_a_test_typed_over_the_example_is_asked_its_direction(page):
    symptoms = {"test": "Symptoms", "baseline": 2, "retest 1": 20, "mean_1": 3, "sd_1": 6, "mean_2": 3, "sd_2": 6}
    assert not type_in(page, 0, symptoms).answer and "Which way is better on “Symptoms”" in page.text
    assert "Symptoms,lower,declined" in page.click("Lower is better").text


def test_next_person_clears_both_sources_of_norms(page):
    own_table(page, RECALL).set("Name or id", "A-17").set("Norms", "From controls").click("Example controls")
    page.click("Next person").set("Norms", "Typed in")
    assert not page.answer and page.widget("Name or id").value == "" and rows(page)[0]["sd_1"] == "10"


def test_a_confirmation_ends_with_the_person(page):
    own_table(page, RECALL | {"retest 1": 300}).set("Name or id", "A-17").click("These scores are real")
    assert page.answer and not page.set("Name or id", "B-2").answer


def test_a_group_with_three_visits_is_asked_which_retest(page):
    frame = pd.DataFrame(
        {"id": list("abcd"), "memory_t1": 50, "memory_t2": [30, 30, 50, 50], "memory_t3": [None, None, 51, 52]}
    )
    page.upload(NORMS.rpartition(b"Ravens")[0]).set("Assess", "A group").upload(
        frame.to_csv(index=False).encode(), place=1
    )
    assert not page.answer
    assert page.set("Which retest", "t2").answer.startswith("2 of 4 people")
    assert page.set("Which retest", "t3").answer.startswith("0 of 2 people")


def test_a_groups_file_can_have_a_row_per_visit(page, visit):
    frame = pd.DataFrame({"id": np.repeat(list("abcd"), 2), "visit": ["August", "Day 2"] * 4, "Ravens": 50})
    data = frame.assign(memory=[50, 30, 50, 50, 55, 35, 45, 46]).to_csv(index=False).encode()
    page.upload(NORMS).set("Assess", "A group").upload(data, place=1).set("The file has a row per visit", True)
    assert page.set("Baseline visit", ["August"]).set("Follow-up visit", ["Day 2"]).answer.startswith("2 of 4 people")
    assert visit("reliable_change").load(page.download("Save choices")).upload(data, place=1).answer == page.answer
    assert "Reshaped 8 rows to 4 people" in word_text(page.download("Word report"))


def test_a_group_with_no_baseline_is_assessed_at_one_visit_of_a_long_file(page, visit, tmp_path):
    frame = pd.DataFrame({"Athlete": np.repeat(list("abcd"), 2), "Session": ["Day 2", "Day 14"] * 4})
    data = frame.assign(Recall=[30, 50, 25, 48, 55, 31, 45, 46]).to_csv(index=False).encode()
    own_table(page, RECALL | {"mean_1": 50}).set("They have", "No baseline").set("Assess", "A group")
    assert not page.upload(data, "squad.csv", 1).answer and "Choose the visit to assess" in page.text
    assert page.set("Visit to assess", ["Day 2"]).answer.startswith("2 of 4 people")
    assert page.set("Visit to assess", ["Day 14"]).answer.startswith("1 of 4 people") and "Other rows: 4" in page.text
    (tmp_path / "squad.csv").write_bytes(data)
    assert page.answer in " ".join(run_script(page.files("Python script"), tmp_path).split())
    later = visit("reliable_change").load(page.download("Save choices")).upload(data, "squad.csv", 1)
    assert later.answer == page.answer


def test_no_baseline_is_chosen_and_never_assumed(page, visit, tmp_path, saved_charts):
    own_table(page, RECALL | {"baseline": "", "mean_1": 50, "reliability": ""})
    assert not page.answer
    assert (
        page.set("They have", "No baseline").answer
        == "1 of 1 score is worse than the norms; 5% of healthy people have at least that many."
    )
    assert "declin" not in word_text(page.download("Word report")).casefold() and "each-test" in saved_charts
    assert page.answer in run_script(page.files("Python script"), tmp_path)
    assert visit("reliable_change").load(page.download("Save choices")).widget("They have").value == "No baseline"


def test_a_group_with_no_baseline_against_controls_tested_once(page, visit):
    rng = np.random.default_rng(2)
    controls = pd.DataFrame({"memory": rng.normal(50, 10, 60).round(), "speed": rng.normal(400, 40, 60).round()})
    squad = pd.DataFrame({"id": list("abc"), "Memory": [25, 50, 52], "Speed": [400, 520, 390]})
    controls, squad = (frame.to_csv(index=False).encode() for frame in (controls, squad))
    page.set("They have", "No baseline").set("Norms", "From controls").upload(controls).set("Assess", "A group")
    page.set("Score columns", ["memory", "speed"]).set("Better on “speed", "lower").click(
        "Higher is better on the rest"
    )
    assert page.upload(squad, "squad.csv", 1).answer.startswith("2 of 3 people (67%) scored worse than the norms")
    assert b"declin" not in page.download("Results as CSV") and page.download("Workbook")
    later = visit("reliable_change").load(page.download("Save choices")).upload(controls).upload(squad, "squad.csv", 1)
    assert later.answer == page.answer


def weekly(visits):
    """Two of four people are 20 points down at t2, and one at t3. The columns do not have the test's name."""
    scores = {"wm_t1": 50, "wm_t2": [30, 30, 50, 50], "wm_t3": [30, 44, 51, 60]}
    return pd.DataFrame({"id": list("abcd")} | dict(list(scores.items())[:visits])).to_csv(index=False).encode()


@pytest.fixture
def weekly_choices(page):
    own_table(page, RECALL).set("Assess", "A group").upload(weekly(2), place=1)
    return page.set("Recall, baseline", "wm_t1").set("Recall, retest", "wm_t2").download("Save choices")


@pytest.mark.parametrize("first_week_is_opened", [True, False])
def test_loaded_choices_do_not_hide_a_newer_retest(weekly_choices, visit, first_week_is_opened):
    page = visit("reliable_change").load(weekly_choices)
    if first_week_is_opened:
        assert page.upload(weekly(2), place=1).answer.startswith("2 of 4 people")
    assert not page.upload(weekly(3), place=1).answer
    assert page.set("Which retest", "t3").answer.startswith("1 of 4 people")
    later = visit("reliable_change").load(page.download("Save choices")).upload(weekly(3), place=1)
    assert later.answer == page.answer


def test_loaded_choices_wait_for_a_file_that_they_fit(weekly_choices, visit):
    other = b"name,Recall pre,Recall post\nx,50,30\ny,50,51\n"
    page = visit("reliable_change").load(weekly_choices).upload(other, place=1)
    assert page.answer.startswith("1 of 2 people") and "wait for their own file" in page.text
    assert page.upload(weekly(2), place=1).answer.startswith("2 of 4 people")


def test_loaded_controls_do_not_hide_a_newer_retest(page, visit):
    first = np.arange(40, 60)
    frame = pd.DataFrame({"wm_t1": first, "wm_t2": first + np.resize([-3, 5], 20)})
    page.set("Norms", "From controls").upload(frame.to_csv(index=False).encode()).set("Better on", "lower")
    later = visit("reliable_change").load(page.download("Save choices"))
    later.upload(frame.assign(wm_t3=first + np.resize([0, 8], 20)).to_csv(index=False).encode())
    saved = pd.read_csv(io.BytesIO(later.set("Which retest", "t3").download("Download these norms")))
    assert saved.loc[0, ["better", "mean_1", "mean_2"]].tolist() == ["lower", 49.5, 53.5]


@pytest.mark.parametrize("is_loaded", [True, False])
@pytest.mark.parametrize(("have", "field"), [("A baseline", "Follow-up visit"), ("No baseline", "Visit to assess")])
def test_a_newer_visit_of_a_long_file_is_not_passed_over(page, visit, have, field, is_loaded):
    scores = [50, 50, 50, 50, 30, 30, 50, 50, 30, 44, 51, 60]
    frame = pd.DataFrame(
        {"id": list("abcd") * 3, "visit": np.repeat(["August", "Day 2", "Day 9"], 4), "Recall": scores}
    )
    own_table(page, RECALL | {"mean_1": 50}).set("They have", have).set("Assess", "A group")
    page.upload(frame[:8].to_csv(index=False).encode(), place=1).set("The file has a row per visit", True)
    if have == "A baseline":
        page.set("Baseline visit", ["August"])
    assert page.set(field, ["Day 2"]).answer.startswith("2 of 4 people")
    if is_loaded:
        page = visit("reliable_change").load(page.download("Save choices"))
    assert not page.upload(frame.to_csv(index=False).encode(), place=1).answer
    assert page.set(field, ["Day 9"]).answer.startswith("1 of 4 people")


def test_a_control_is_left_out_only_for_the_retest_with_the_slip(page):
    first = np.arange(40, 60)
    later = first + np.resize([-2, -1, 0, 1, 3], 20)
    frame = pd.DataFrame({"wm_t1": first, "wm_t2": [66, *later[1:]], "wm_t3": later})
    page.set("Norms", "From controls").upload(frame.to_csv(index=False).encode()).set("Which retest", "t2")
    assert "Of 20 controls, the norms use 19" in page.set("Better on", "higher").click("Leave this control").text
    assert "Of 20 controls, the norms use 20" in page.set("Which retest", "t3").text


@pytest.mark.parametrize("have", ["A baseline", "No baseline"])
def test_typed_norms_are_saved_whole_with_or_without_a_baseline(page, have):
    released = (FIXTURES / "norms_version_1.csv").read_bytes()
    one_visit_only = b'"Naming","higher",30.0,4.0,"","","",""\r\n'
    page.upload(released + one_visit_only).set("They have", have)
    saved = page.files("Download these norms")["battery-norms.csv"]
    pd.testing.assert_frame_equal(pd.read_csv(io.BytesIO(saved)), pd.read_csv(io.BytesIO(released + one_visit_only)))


def test_norms_from_one_visit_of_the_controls_have_a_file_name_of_their_own(page):
    page.set("Norms", "From controls").click("Example controls")
    assert list(page.files("Download these norms")) == ["battery-norms.csv"]
    assert list(page.set("They have", "No baseline").files("Download these norms")) == ["battery-norms-no-baseline.csv"]


def test_the_next_persons_score_is_their_own_even_if_the_example_had_it(page):
    type_in(page.click("Next person"), 0, {"baseline": 88, "retest 1": 74})
    page.upload(b"test,better,sd_1,reliability\nWord memory,higher,5,0.8\n")
    assert page.answer.startswith("1 of 1 score declined") and SYNTHETIC not in page.text


@pytest.mark.parametrize("dates", [("2026-05-09", "2026-05-02"), ("9.5.26", "2.5.26"), ("20260509", "20260502")])
def test_the_page_and_its_script_judge_the_retest_that_was_taken_last(page, tmp_path, dates):
    own_table(page, RECALL | {"retest 2": 49}).click("Add a retest").set("Retest 1", dates[0]).set("Retest 2", dates[1])
    assert not page.answer
    assert page.click("Retest 2, then retest 1").answer.startswith("Retest 1: 1 of 1 score declined")
    assert page.answer in run_script(page.files("Python script"), tmp_path)


def as_csv(frame):
    return frame.to_csv(index=False).encode()


def saved_norms(page):
    return pd.read_csv(io.BytesIO(page.download("Download these norms"))).set_index("test")


def test_controls_can_have_a_row_per_visit_and_ids_that_start_again_at_each_site(page, visit, tmp_path):
    data = as_csv(two_sites().assign(age=np.tile(np.arange(20, 40), 2)))
    page.set("Norms", "From controls").upload(data).click("In the rows of one value")
    page.set("Baseline visit", [1]).set("Follow-up visit", [2])
    page.click("The ids start again").set("Better on", "higher")
    assert saved_norms(page)[["mean_1", "mean_2", "n"]].to_dict("index") == {
        "Recall": {"mean_1": 49.5, "mean_2": 50.5, "n": 20}
    }
    type_in(page, 0, {"baseline": 50, "retest 1": 35}, "scores")
    assert page.answer.startswith("1 of 1 score declined")
    assert page.answer in run_script(page.files("Python script") | {"study.csv": data}, tmp_path)
    saved = page.download("Save choices")
    later = visit("reliable_change").load(saved).upload(data)
    assert later.download("Save choices") == saved


def test_a_slip_in_controls_with_a_row_per_visit_is_named_by_its_id(page):
    frame = two_sites().astype({"Recall": float})
    frame.loc[frame.eval("site == 'West' and id == 3 and visit == 2"), "Recall"] = 140.5
    page.set("Norms", "From controls").upload(as_csv(frame)).set("Baseline visit", [1]).set("Follow-up visit", [2])
    assert "site West, id 3" in page.click("The ids start again").set("Better on", "higher").text
    assert saved_norms(page.click("Leave this control")).at["Recall", "n"] == 19


def test_with_no_baseline_a_control_is_left_out_only_for_the_visit_with_the_slip(page, visit):
    frame = two_sites().astype({"Recall": float})
    frame.loc[0, "Recall"] = 140.5
    page.set("They have", "No baseline").set("Norms", "From controls").upload(as_csv(frame))
    page.set("Visit to assess", [1]).set("Score columns", ["Recall"]).set("Better on", "higher")
    assert saved_norms(page.click("The ids start again").click("Leave this control")).at["Recall", "n"] == 19
    later = visit("reliable_change").load(page.download("Save choices")).upload(as_csv(frame))
    assert saved_norms(later).at["Recall", "n"] == 19
    for either in (page, later):
        assert saved_norms(either.set("Visit to assess", [2])).loc["Recall", ["mean_1", "n"]].tolist() == [50.5, 20]


@pytest.mark.parametrize(
    ("have", "visits"),
    [("A baseline", {"Baseline visit": [1], "Follow-up visit": [2]}), ("No baseline", {"Visit to assess": [2]})],
)
def test_a_group_whose_ids_start_again_at_each_site(page, visit, have, visits):
    data = as_csv(two_sites())
    own_table(page, RECALL | {"mean_1": 50}).set("They have", have).set("Assess", "A group").upload(data, place=1)
    for label, chosen in visits.items():
        page.set(label, chosen)
    results = page.click("The ids start again").download("Results as CSV")
    people = pd.read_csv(io.BytesIO(results))["person"]
    assert list(people) == [f"site {site}, id {number}" for site in ("East", "West") for number in range(1, 11)]
    later = visit("reliable_change").load(page.download("Save choices")).upload(data, place=1)
    assert later.download("Results as CSV") == results


@pytest.mark.parametrize("id", ["id", ["site", "id"]])
def test_a_saved_answer_about_repeated_ids_comes_back_with_an_id_of_one_column_or_two(page, id):
    data = b"site,id,pre,post\nEast,1,50,30\nEast,1,50,49\nEast,2,52,53\n"
    file = {
        "columns": {"Recall": ["pre", "post"]},
        "id": id,
        "repeated_ids": "first",
        "digest": mc.read_file(data).digest,
    }
    spec = mc.BatterySpec(tests={"Recall": {"better": "higher", "sd_1": 10, "reliability": 0.5}}, group=file)
    assert page.load(mc.save_specs([spec])).upload(data, place=1).answer.startswith("1 of 2 people")


def test_with_no_baseline_the_examples_hidden_norms_can_be_cleared(page):
    own = {"retest 1": 60, "mean_1": 80, "sd_1": 9, "n": 50}
    type_in(page.set("They have", "No baseline"), 0, own)
    own_table(page, rows(page)[0])
    assert SYNTHETIC in page.text and "only shown with a baseline" in page.text
    page.click("Clear them")
    assert page.answer.startswith("1 of 1 score is worse") and SYNTHETIC not in page.text
