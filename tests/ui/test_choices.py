"""Choices are saved and loaded, last through a corrected file, and end with their reason."""

import json
from dataclasses import fields

import numpy as np
import pandas as pd
import pytest

import mic_core as mc
from mic_core import examples
from mic_core.specs.study import StudySpec
from mic_core.ui import faults
from tests.downloaded_scripts import run_script
from tests.support import BACK_PAIN, FIRST, IMPROVED, ITEMS, MIDDLE, SECOND, SIMULATED, WORSE, word_text, workbook
from tests.ui.analysing import STUDY, chosen, csv, shows
from tests.ui.papers import saved_specs, show_all

RATED = STUDY.assign(improved=STUDY["improved"].map({0: "Same", 1: "Better"}), remark="none", site=["A", "B"] * 100)
CORRECTED = "It is the same study"
LATER = STUDY.assign(follow_up=STUDY["follow_up"] + 4)


def long_form(**visits):
    parts = [
        pd.DataFrame(
            {"id": STUDY.index, "visit": visit, "score": scores, "rating": STUDY["improved"] if place else None}
        )
        for place, (visit, scores) in enumerate(visits.items())
    ]
    return pd.concat(parts)


@pytest.fixture
def page(visit):
    return visit("analyse")


@pytest.fixture
def rated(page):
    return page.upload(csv(RATED)).enter("Which way is better", True).tick("Better")


def test_a_corrected_file_keeps_the_choices(rated):
    rated.set("Score reliability", "0.8")
    corrected = RATED.assign(follow_up=LATER["follow_up"]).rename(columns={"remark": "note"})
    assert shows(rated.upload(csv(corrected)).click(CORRECTED), LATER, score_reliability=0.8)
    assert shows(rated.click("Close file").upload(csv(RATED)).click(CORRECTED), STUDY, score_reliability=0.8)


def test_another_study_starts_afresh_and_the_first_comes_back(rated):
    assert "Say whether higher or lower" in rated.upload(examples.BACK_PAIN.data).text
    assert shows(rated.upload(csv(RATED)), STUDY)
    assert not rated.click("Close file").click("Forget the choices").upload(csv(RATED)).answer


def test_a_column_that_a_corrected_file_lacks_is_named_and_not_dropped(rated):
    rated.set("Only patients where", ["site"]).set("“site” is", ["A"])
    assert "no column “site”" in rated.upload(csv(RATED.rename(columns={"site": "centre"}))).errors
    assert not rated.answer
    assert shows(rated.set("Only patients where", []), STUDY)


@pytest.mark.parametrize(("button", "group"), [("Yes", 1), ("No,", 0), ("Leave out those", None)])
def test_a_new_answer_is_asked_about(rated, button, group):
    new = STUDY.index < 20
    rated.upload(csv(RATED.assign(improved=RATED["improved"].mask(new, "Much better"))))
    assert not rated.answer and "“Much better” of “improved” is in neither" in rated.text
    assert shows(rated.click(button), STUDY.assign(improved=STUDY["improved"].mask(new, group)))
    assert not rated.click("Undo").answer


def test_an_example_has_a_way_back(rated):
    rated.set("Score reliability", "0.8").click("Keep this result").click("Back pain example")
    assert "a fall of" in rated.answer and rated.widget("Score reliability").value == "0.9"
    assert shows(rated.click("Item-level example").click("Back to"), STUDY, score_reliability=0.8)
    assert rated.app.segmented_control[-1].options[-1] == "All results (1)"


def test_a_code_typed_for_the_items_does_not_follow_to_the_totals(page, items):
    totals = {"score_baseline": items[FIRST].sum(axis=1), "score_follow_up": items[SECOND].sum(axis=1)}
    assert (totals["score_baseline"] == 9).any()
    page.upload(csv(items.assign(**totals))).set("The file holds", "items").set("Item-level analysis", False)
    page.set("Which way is better", True).set("Other values that mean missing", ["9"])
    assert chosen(page).missing[FIRST[0]] == ("9",)
    page.set("The file holds", "totals").set("Which way is better", True)
    assert not chosen(page).missing and f"n = {len(items)}" in page.text


def test_another_instrument_is_asked_which_way_is_better(rated):
    rated.set("Score reliability", "0.8")
    rated.upload(csv(RATED.assign(pain_pre=100 - STUDY["baseline"], pain_post=100 - STUDY["follow_up"])))
    assert shows(rated, STUDY, score_reliability=0.8)
    assert not rated.set("Baseline score", "pain_pre").set("Follow-up score", "pain_post").answer
    assert "a fall of" in rated.set("Which way is better", False).answer
    assert chosen(rated).score_reliability is None


def test_the_users_visits_set_the_order_and_another_visit_keeps_the_choices(page):
    long = long_form(**{"6 weeks": STUDY["baseline"], "1 month": STUDY["follow_up"], "B": LATER["follow_up"]})
    page.upload(csv(long)).set("The file has a row per visit", True)
    page.set("Baseline visit", ["6 weeks"]).set("Follow-up visit", ["1 month"])
    page.set("Which way is better", True).set("Anchor reliability", "0.7")
    assert shows(page, STUDY, anchor_reliability=0.7)
    assert shows(page.set("Follow-up visit", []).set("Follow-up visit", ["B"]), LATER, anchor_reliability=0.7)


def test_another_visit_of_a_wide_file_keeps_the_choices_and_takes_its_own_anchor(page):
    columns = {"pain_0w": STUDY["baseline"], "pain_12w": STUDY["follow_up"], "pain_6m": LATER["follow_up"]}
    page.upload(csv(pd.DataFrame(columns | {"gpe_12w": RATED["improved"], "gpe_6m": RATED["improved"]})))
    assert shows(page.set("Follow-up score", "pain_6m").set("Which way is better", True).tick("Better"), LATER)
    assert shows(page.set("Follow-up score", "pain_12w"), STUDY) and chosen(page).anchor == "gpe_12w"


def test_the_suggested_anchor_follows_the_items_until_one_is_chosen(page):
    rng = np.random.default_rng(0)
    names = {(t, mood): [f"T{t}_{mood}{item}" for item in "abc"] for t in (1, 2) for mood in ("PA", "NA")}
    columns = [name for group in names.values() for name in group] + ["globalPA", "globalNA"]
    page.upload(csv(pd.DataFrame(rng.integers(1, 6, (60, len(columns))), columns=columns)))

    def switch(mood):
        page.set("Baseline items", names[1, mood]).set("Follow-up items", names[2, mood])
        return page.widget("Anchor").value

    assert [switch("NA"), switch("PA")] == ["globalNA", "globalPA"]
    page.set("Anchor", "globalNA")
    assert [switch("NA"), switch("PA")] == ["globalNA", "globalNA"] and "“globalPA” is the anchor" in page.text


@pytest.mark.parametrize("first", ["choices", "data"])
def test_saved_choices_restore_the_sheet_the_reshaping_and_the_answers(page, visit, first):
    long = long_form(pre=STUDY["baseline"], post=STUDY["follow_up"].mask(STUDY.index < 10, 999))
    data = workbook(Notes=[["a", "b"], [1, 2]], Data=[list(long), *long.to_numpy().tolist()])
    page.upload(data, "study.xlsx").set("Several sheets", "Data").set("The file has a row per visit", True)
    page.set("Baseline visit", ["pre"]).set("Follow-up visit", ["post"]).click("Treat as missing")
    saved = page.set("Which way is better", True).download("Save choices")

    later = visit("analyse")
    later.load(saved).upload(data, "a.xlsx") if first == "choices" else later.upload(data, "a.xlsx").load(saved)
    assert shows(later, STUDY[10:]) and "This is the file that they were saved with" in later.text
    assert later.download("Save choices") == saved
    assert not later.click("Undo").answer


def test_loaded_choices_name_what_a_file_lacks_and_wait_for_theirs(rated, visit):
    later = visit("analyse").load(rated.download("Save choices"))
    later.upload(csv(RATED.rename(columns={"improved": "rating"})))
    assert "not the file that they were saved with. It lacks “improved”" in later.text and not later.answer
    assert shows(later.upload(csv(RATED)), STUDY)


def test_a_file_that_holds_no_choices_changes_nothing(rated):
    assert "not a file of saved choices" in rated.load("{}").errors and shows(rated, STUDY)


def test_every_field_of_a_spec_survives_the_form(page, items, back_pain):
    """So a new field without a widget fails here."""
    data = items.assign(
        change=items[FIRST].sum(axis=1) - items[SECOND].sum(axis=1),
        site=["A", "B", "C", "D"] * 200,
        **{name: 4 - items[name] for name in (FIRST[0], SECOND[0])},
    )
    groups = {name: ITEMS[name] for name in ("anchor", "changed", "unchanged", "higher_is_better")}
    plain = StudySpec(**ITEMS, reverse=FIRST[0], n_resamples=0)
    long = long_form(pre=STUDY["baseline"], post=STUDY["follow_up"])
    twice = {"anchor": "after", "anchor_baseline": "before", "changed": [-1]}
    cases = [
        (
            data,
            plain.replace(item_level=True, item_resamples=3, combine="mean", prorate=0.6, where={"site": ["A", "B"]}),
        ),
        (data, plain.replace(subgroup="site", leave_out=["D"], reference="B", labels={1: "yes"}, points={"Never": 0})),
        (data, plain.replace(change_as="percent", missing={FIRST[1]: [9]}, real={FIRST[2]: [7]}, confirmed=["scales"])),
        (data, plain.replace(score_reliability=0.9, anchor_reliability=0.6, lead="roc", confidence_level=0.8, seed=3)),
        (
            data,
            plain.replace(
                entry_rule=False,
                characteristics=["site"],
                anchor_wording="Better?",
                anchor_respondent="Parent",
                time_between="1 year",
            ),
        ),
        (data, StudySpec(change="change", change_reversed=True, **groups, instrument="Mobility", unit="steps")),
        (data, StudySpec(score=SECOND, **groups, patient_id="site", repeated_ids="all", reading={"decimal": "."})),
        (back_pain, StudySpec(**BACK_PAIN, scale=(0, 100), order=[*WORSE[::-1], *MIDDLE[::-1], *IMPROVED])),
        (
            STUDY.assign(before=2, after=2 - STUDY["improved"]),
            StudySpec(baseline="baseline", follow_up="follow_up", **groups | twice),
        ),
        (back_pain, StudySpec(**BACK_PAIN, minimal="Much improved", no_change="No change")),
        (
            back_pain,
            StudySpec(**BACK_PAIN | {"changed": "Much worse", "unchanged": "No change"}, direction="deterioration"),
        ),
        (
            long,
            StudySpec(
                baseline="score (pre)",
                follow_up="score (post)",
                **groups | {"anchor": "rating (post)"},
                reshaping={"id": "id", "visit": "visit", "baseline": "pre", "follow_up": "post"},
                visit_names={"post": "Week 12"},
            ),
        ),
        (data, plain.replace(label="Primary", model_based=False, threshold=2.5)),
        (data, plain.replace(subgroup="site", column_names={"site": "Centre"}, value_names={"site": {"A": "North"}})),
        (STUDY, StudySpec(baseline="baseline", follow_up="follow_up", **groups, entry_rule=True, entry_limit=60)),
        (STUDY, StudySpec(baseline="baseline", follow_up="follow_up", **groups, entry_limit=60)),
    ]
    given = {name for _, spec in cases for name in spec.arguments()}
    assert given | {"digest", "lead_is_unsettled", "lead_may_give_way"} == {field.name for field in fields(StudySpec)}
    for table, spec in cases:
        assert chosen(page.upload(csv(table)).load(mc.save_specs([spec]))) == spec


@pytest.fixture
def two_kept(rated):
    """Once all patients, and once those of one site."""
    rated.set("Name of the instrument", "Walking").set("Only patients where", ["site"]).set("“site” is", ["A"])
    return rated.click("Keep this result").set("Only patients where", [])


def test_a_kept_result_is_frozen_and_can_be_opened_and_removed(two_kept):
    specs = saved_specs(show_all(two_kept.set("Score reliability", "0.8")))
    assert [(spec.score_reliability, bool(spec.where)) for spec in specs] == [(0.8, False), (None, True)]
    assert shows(two_kept.set("Open a result", 0), STUDY[RATED["site"] == "A"], instrument="Walking")
    assert saved_specs(show_all(two_kept).click("Remove it")) == specs[:1]


def test_a_kept_result_has_a_label_to_edit(two_kept):
    assert show_all(two_kept).widget("Label of the kept").value == "site A"
    assert "North" in word_text(two_kept.set("Label of the kept", "North").download("Word report"))
    assert [spec.label for spec in saved_specs(two_kept)] == ["", "North"]


def test_saved_results_run_on_a_corrected_file_and_name_what_fails(two_kept, visit):
    saved = show_all(two_kept).download("Save choices")
    corrected = RATED.assign(follow_up=LATER["follow_up"]).drop(columns="site")
    later = visit("analyse").load(saved).upload(csv(corrected))
    assert "is lacking" in later.text and "no column “site”" in later.text
    adjusted = f"{mc.estimate_mic(LATER, **SIMULATED).estimates['adjusted'].estimate:.1f}"
    report = word_text(later.download("Word report"))
    assert adjusted in later.text and adjusted in report and "This report lacks the result for" in report
    assert len(saved_specs(later)) == 2


def test_a_kept_result_is_held_back_by_a_new_answer(two_kept):
    show_all(two_kept).upload(csv(RATED.assign(improved=RATED["improved"].mask(STUDY.index < 20, "Much better"))))
    assert not two_kept.answer
    assert "Neither of its groups has the answer “Much better”" in two_kept.click("Leave out those").text
    assert list(filter(None, two_kept.tab("result tab", "Every result").app.table[0].value["n"])) == ["180"]


def test_a_loaded_default_answers_no_later_question(rated):
    saved = rated.download("Save choices")
    rated.upload(csv(RATED.assign(delta=STUDY["baseline"] - STUDY["follow_up"]))).load(saved)
    assert "or the reverse" in rated.set("The file holds", "change").text


@pytest.mark.parametrize("end", [3, 5, 7])
def test_every_answer_of_a_signed_anchor_has_its_own_box(visit, end):
    change = STUDY["follow_up"] - STUDY["baseline"]
    noisy = change + 12 * STUDY["improved"]
    table = STUDY.assign(rating=pd.qcut(noisy.rank(method="first"), 2 * end + 1, labels=False) - end)
    page = visit("analyse").upload(csv(table.drop(columns="improved")))
    assert len(page.app.checkbox) == 2 * end + 1
    page.set("Which way is better", True).tick(*(f"{answer}*" for answer in range(1, end + 1)))
    assert list(chosen(page).changed) == list(range(1, end + 1))
    assert list(chosen(page).unchanged) == list(range(-end, 1))


def test_another_study_with_the_same_columns_inherits_nothing(page):
    def study(seed, mark):
        rng = np.random.default_rng(seed)
        scores = {visit: [f"1{mark}{n}" for n in rng.integers(100, 400, 200) + lift] for visit, lift in lifts.items()}
        return pd.DataFrame({"id": range(200), **scores, "improved": STUDY["improved"]}).to_csv(sep=";", index=False)

    lifts = {"pre": 0, "post": 200 * STUDY["improved"].to_numpy()}
    page.upload(study(1, ",").encode()).click("Decimal comma").set("Which way is better", True)
    page.set("Name of the instrument", "Gait").click("Keep this result").upload(study(2, ".").encode())
    assert "Is it the same study?" in page.text and not page.answer
    assert "Say which decimal mark" in page.click("It is another study").text
    spec = chosen(page.click("Decimal point").set("Which way is better", True))
    assert (spec.instrument, spec.reading["decimal"]) == ("", ".") and not page.app.segmented_control
    assert "Gait" in page.upload(study(1, ",").encode()).answer
    assert chosen(page).reading["decimal"] == ","


def test_a_few_corrected_cells_and_new_patients_raise_no_question(rated):
    longer = pd.concat([RATED.assign(baseline=RATED["baseline"].mask(RATED.index < 5)), RATED[:20].assign(baseline=50)])
    assert "n = 215" in rated.upload(csv(longer)).text


def test_choices_that_were_loaded_first_apply_to_an_example(page, visit):
    saved = page.click("Back pain example").set("Score reliability", "0.71").download("Save choices")
    assert chosen(visit("analyse").load(saved).click("Back pain example")).score_reliability == 0.71
    assert "wait for their own file" in visit("analyse").load(saved).click("Item-level example").text


def test_a_kept_result_comes_back_from_saved_choices(rated, visit):
    saved = show_all(rated.click("Keep this result")).download("Save choices")
    assert visit("analyse").load(saved).upload(csv(RATED)).download("Save choices") == saved


def test_kept_results_name_their_sheets_and_what_sets_them_apart(page):
    sheets = {name: [list(table), *table.to_numpy().tolist()] for name, table in (("Hips", STUDY), ("Knees", LATER))}
    page.upload(workbook(**sheets), "joints.xlsx").set("Several sheets", "Hips").set("Which way is better", True)
    page.click("Keep this result").set("Sheet", "Knees").click("Keep this result")
    show_all(page.set("Score reliability", "0.8"))
    assert page.app.table[0].value["Score"].nunique() == 3
    report = word_text(page.download("Word report"))
    assert "joints.xlsx, sheet Hips" in report and "joints.xlsx, sheet Knees" in report


@pytest.mark.parametrize("odd", [None, 1.5, "x", [], [None], [[1]], {"a": {"b": 1}}, {"sheet": [1]}])
def test_an_edited_choices_file_gets_our_own_message(rated, odd):
    saved = json.loads(rated.set("Resamples", 0).download("Save choices"))
    for name in ("anchor", "baseline", "changed", "reading", "reshaping", "labels", "points", "where", "lead", "order"):
        rated.load(json.dumps(saved | {"specs": [saved["specs"][0] | {name: odd}]}))
        assert faults.NO_CHOICES not in rated.errors


def test_an_examples_script_runs_without_its_file(page, tmp_path):
    page.click("Back pain example")
    assert page.answer.partition(" is ")[2] in run_script(page.files("Python script"), tmp_path)
