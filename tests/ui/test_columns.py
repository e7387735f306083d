"""The page fills in only what is certain, offers the rest, and shows who is analysed."""

import json

import numpy as np
import pandas as pd
import pytest

import mic_core as mc
from tests.support import word_text
from tests.ui.analysing import chosen, csv
from tests.ui.test_reliable_change import RECALL, own_table

RNG = np.random.default_rng(39)
PEOPLE = pd.DataFrame({"id": [f"K{number}x" for number in range(60)], "arm": ["Placebo", "Drug"] * 30})
START = RNG.integers(40, 70, 60)
ITCH = {visit: START - visit * RNG.integers(0, 5, 60) for visit in range(5)}
WIDE = PEOPLE.assign(**{f"itch{visit}": scores for visit, scores in ITCH.items()})
STAYED = PEOPLE.index % 6 > 0


def responders(visit, rows=slice(None)):
    """The treated arm's, counted without the product."""
    fell = pd.Series(START - ITCH[visit] >= 6)[rows][PEOPLE["arm"] == "Drug"]
    return f"{fell.sum()} of {len(fell)}"


def count(page):
    return page.set("Which way is better", False).set("Threshold", "6")


def shown_patients(page):
    """The preview, under its headings."""
    (table,) = page.app.dataframe
    headings = json.loads(table.proto.columns)
    return table.value.rename(columns=lambda place: headings[place]["label"])


def per_follow_up():
    rows = [
        PEOPLE.assign(week=visit, baseline=START, itch=ITCH[visit], better=(START - ITCH[visit] > 5) * 1)[stayed]
        for visit, stayed in ((2, PEOPLE.index >= 0), (4, STAYED))
    ]
    return pd.concat(rows)


def test_a_baseline_in_a_column_is_asked_about_and_serves_several_visits(visit):
    page = visit("responders").upload(csv(per_follow_up()))
    assert "Where is the baseline score?" in page.text
    count(page.click("In a column").set("Follow-up visit", [2]).click("“` itch"))
    assert responders(2) in page.text
    page.set("Follow-up visit", [4])
    assert responders(4, STAYED) in page.text and "Another 10 patients have no result" in page.text
    saved = page.set("Other follow-up visits", [2]).download("Save choices")
    assert visit("responders").load(saved).upload(csv(per_follow_up())).text.count("“baseline”") > 0
    assert [result.n for result in mc.run(mc.load_specs(saved), per_follow_up())] == [60, 50]


def test_the_visit_column_is_offered_where_it_cannot_be_told_from_the_site(visit):
    people = PEOPLE[["arm"]].assign(Ort=np.repeat(["Nord", "Ost", "West"], 20), id=np.tile(range(20), 3))
    page = visit("responders").upload(csv(pd.concat(people.assign(Termin=when, itch=ITCH[when]) for when in (0, 4))))
    page.click("“Termin”").set("Baseline visit", [0]).set("Follow-up visit", [4]).click("The ids start again")
    assert responders(4) in count(page).text


def test_a_study_with_its_baseline_in_a_column(visit):
    table = per_follow_up()
    table["better"] = np.where(RNG.random(len(table)) < 0.15, 1 - table["better"], table["better"])
    page = visit("analyse").upload(csv(table)).click("In a column").set("Follow-up visit", [4]).click("“` itch")
    spec = chosen(page.set("Which way is better", False).set("Entry rule", False))
    assert (spec.baseline, spec.follow_up, spec.anchor) == (("baseline",), ("itch (4)",), "better (4)")
    assert (spec.anchor_baseline, mc.run(spec, table).study.flow.no_score) == (None, 10)


def test_several_follow_ups_are_offered_and_a_correction_keeps_the_threshold(visit):
    page = visit("responders").upload(csv(WIDE))
    assert (page.widget("Baseline score").value, page.widget("Follow-up score").value) == ("itch0", None)
    assert responders(2) in count(page.click("“itch2”")).text
    assert responders(4) in page.set("Follow-up score", "itch4").text
    assert "Not used: “itch1”, “itch2” and “itch3”." in page.tab("result tab", "Who is analysed").text


def test_a_follow_up_with_an_unrelated_name_keeps_the_threshold(visit):
    page = count(visit("responders").upload(csv(PEOPLE.assign(itch_pre=START, itch_post=ITCH[2], einde=ITCH[4]))))
    assert responders(4) in page.set("Follow-up score", "einde").text


@pytest.mark.parametrize("pattern", ["itch{}", "s{}itch"])
@pytest.mark.parametrize("loaded", [False, True])
def test_a_visit_that_a_later_file_adds_is_not_passed_over(visit, pattern, loaded):
    first, second, third = map(pattern.format, range(3))
    table = PEOPLE.assign(**{first: START, second: ITCH[2]})
    page = count(visit("responders").upload(csv(table)).set("Baseline score", first).set("Follow-up score", second))
    if loaded:
        page = visit("responders").load(page.download("Save choices"))
    page.upload(csv(table.assign(**{third: ITCH[4]})))
    assert not page.answer
    button = next(button for button in page.app.button if third in button.label)
    assert responders(4) in page.click(button.label).text


@pytest.mark.parametrize(
    "names",
    [
        ("Recall_1", "Recall_2", "Recall_3"),
        ("Recall_baseline", "Recall_retest", "Recall_retest2"),
        ("s1 Recall", "s2 Recall", "s3 Recall"),
    ],
)
def test_next_weeks_battery_file_asks_which_retest(visit, names):
    page = own_table(visit("reliable_change"), RECALL).set("Assess", "A group")
    table = pd.DataFrame({"id": range(12), names[0]: np.arange(45, 57), names[1]: np.arange(46, 58)})
    page.upload(csv(table), place=1).set("Recall, baseline", names[0]).set("Recall, retest", names[1])
    assert page.answer.startswith("0 of 12")
    assert not page.upload(csv(table.assign(**{names[2]: np.arange(20, 32)})), place=1).answer
    if "Choose one" in page.text:
        page.widget("Which retest").set_value("3" if names[2].endswith("3") else "retest2")
        page.run()
    else:
        page.click("Use “")
    assert page.answer.startswith("12 of 12"), page.text


def test_an_arm_that_is_not_named_as_one_is_asked_for(visit):
    table = PEOPLE.rename(columns={"arm": "Behandeling"}).assign(pre=START, post=ITCH[4])
    page = count(visit("responders").upload(csv(table)))
    assert not page.answer and responders(4) in page.click("“Behandeling”").text


def test_repeated_ids_lead_to_the_form_for_visits(visit):
    table = per_follow_up().rename(columns={"week": "Termin", "itch": "post"})
    page = visit("responders").upload(csv(table))
    assert "Where is the baseline score?" in page.click("Each row is a visit").set("Visit column", "Termin").text


def test_the_first_and_last_patients_are_shown_and_stay_out_of_the_report(visit):
    page = (
        visit("responders")
        .upload(csv(per_follow_up()))
        .click("In a column")
        .set("Follow-up visit", [4])
        .click("“` itch")
    )
    patients = shown_patients(page)
    assert list(patients) == ["id", "arm", "baseline", "itch (4)", "Change"]
    assert patients.iloc[0].tolist() == ["K0x", "Placebo", str(START[0]), "", ""]
    last = [str(number) for number in (START[59], ITCH[4][59], ITCH[4][59] - START[59])]
    assert patients.iloc[-1].tolist() == ["K59x", "Drug", *last]
    assert not count(page).app.dataframe
    assert shown_patients(page.tab("result tab", "Who is analysed")).equals(patients)
    assert "K59x" not in word_text(page.download("Word report"))
