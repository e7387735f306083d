"""Long files as trial units export them. Expected values are counted straight from the wide table they are made of."""

import numpy as np
import pandas as pd
import pytest

import mic_core as mc
from tests.tables.people import question

RNG = np.random.default_rng(8)
WIDE = pd.DataFrame({"subject": [f"X{n}" for n in range(60)], "group": ["Sham", "Laser", "Laser"] * 20})
WIDE["itch 1"], WIDE["sleep 1"] = RNG.integers(30, 70, 60), RNG.integers(0, 5, 60)
WIDE["itch 9"], WIDE["sleep 9"] = WIDE["itch 1"] - RNG.integers(-5, 20, 60), RNG.integers(0, 5, 60)
STAYED = WIDE.index % 7 > 0
RESPONDED = (WIDE["itch 9"] - WIDE["itch 1"] <= -8) & STAYED
VISITS = {"id": "subject", "visit": "day", "baseline": 1, "follow_up": 9}
ITCH = {"baseline": "itch (1)", "follow_up": "itch (9)", "threshold": -8, "higher_is_better": False}


def per_visit():
    parts = (
        WIDE[["subject", "group"]].assign(day=day, itch=WIDE[f"itch {day}"], sleep=WIDE[f"sleep {day}"])[rows]
        for day, rows in ((1, WIDE.index >= 0), (9, STAYED))
    )
    return pd.concat(parts, ignore_index=True)


def per_measure():
    observed = per_visit().melt(["subject", "group", "day"], var_name="scale", value_name="result")
    carried = observed[observed["subject"].isin(WIDE["subject"][~STAYED])].assign(day=9, derived="LOCF")
    return pd.concat([observed, carried], ignore_index=True).sample(frac=1, random_state=0)


def assert_counts(result):
    for tally, rows in ((result.complete, STAYED), (result.missing_as_no_response, WIDE.index >= 0)):
        expected = RESPONDED[rows].groupby(WIDE["group"]).agg(["sum", "size"]).loc[["Sham", "Laser"]]
        assert tally.arms[["responders", "n"]].to_numpy().tolist() == expected.to_numpy().tolist()


@pytest.mark.parametrize("arm", ["group (1)", "group (9)"])
def test_a_row_per_measure_with_carried_forward_rows(arm):
    choices = VISITS | {"measure": "scale", "value": "result", "where": {"derived": [None]}}
    wide = mc.to_wide(per_measure(), **choices).set_index("subject").loc[WIDE["subject"]]
    np.testing.assert_array_equal(wide["sleep (9)"], WIDE["sleep 9"].where(STAYED))
    spec = mc.TrialSpec(**ITCH, arm=arm, reshaping=choices)
    assert_counts(mc.run(mc.load_specs(mc.save_specs([spec]))[0], per_measure()))


@pytest.mark.parametrize("repeated_visits", [None, "last"])
def test_measures_are_never_taken_for_a_repeated_visit(repeated_visits):
    answers = question("differ in “scale”", mc.to_wide, per_measure(), **VISITS, repeated_visits=repeated_visits)
    assert answers["“scale” names the measure in “result”"] == {"reshaping": {"measure": "scale", "value": "result"}}
    assert "Use the first" not in answers
    assert_counts(
        mc.count_responders(
            mc.to_wide(per_measure(), **VISITS, where={"scale": "itch", "derived": None}),
            **ITCH | {"baseline": "result (1)", "follow_up": "result (9)"},
            arm="group (9)",
        )
    )


@pytest.mark.parametrize("arm", ["group (1)", "group (9)"])
@pytest.mark.parametrize("recorded", ["in every row", "at baseline", "at screening"])
def test_a_dropout_keeps_their_arm(arm, recorded):
    long = per_visit()
    if recorded == "at baseline":
        long["group"] = long["group"].where(long["day"] == 1)
    elif recorded == "at screening":
        long = pd.concat([WIDE[["subject", "group"]].assign(day=-7), long.drop(columns="group")], ignore_index=True)
    assert_counts(mc.count_responders(mc.to_wide(long, **VISITS), **ITCH, arm=arm))


def test_a_score_or_an_anchor_of_one_visit_is_not_copied_to_another():
    middle = WIDE[["subject"]].assign(day=4, rating=["Better", "Same"] * 30)
    long = pd.concat([per_visit(), middle], ignore_index=True)
    wide = mc.to_wide(long.assign(itch=long["itch"].where(long["day"] == 1)), **VISITS)
    assert wide[["itch (9)", "rating (9)", "rating (1)"]].isna().all(axis=None)


def test_a_filter_on_the_visit_hides_no_dropout_and_one_on_the_patient_does_exclude():
    long = per_visit().assign(change=lambda rows: rows["itch"] - rows.groupby("subject")["itch"].transform("first"))
    choices = {"change": "change", "threshold": -8, "higher_is_better": False, "arm": "group"}
    assert_counts(mc.count_responders(long, **choices, where={"day": [9]}))
    assert_counts(mc.count_responders(long, **choices, where={"day": [9]}, id_column="subject"))
    lasers = mc.count_responders(long, **choices, where={"day": [9], "group": ["Laser"]})
    assert lasers.dropouts["patients"].tolist() == [40]
    assert len(mc.to_wide(long, **VISITS, where={"group": ["Laser"]})) == 40


def test_visits_are_joined_only_if_each_patient_has_one_of_them():
    long = per_visit()
    with pytest.raises(mc.InputError, match="more than one of “9” and “4”"):
        mc.to_wide(pd.concat([long, long[long["day"] == 9].assign(day=4)]), **VISITS | {"follow_up": [9, 4]})
    renamed = long.assign(day=long["day"].mask((long["day"] == 9) & (long["group"] == "Sham"), 10))
    assert_counts(mc.count_responders(mc.to_wide(renamed, **VISITS | {"follow_up": [9, 10]}), **ITCH, arm="group (9)"))


@pytest.mark.parametrize("measures", [2, 13, 60])
def test_ids_are_checked_however_many_rows_each_has(measures):
    long = per_visit().assign(change=lambda rows: rows["itch"] - rows.groupby("subject")["itch"].transform("first"))
    many = pd.concat([long.assign(studyid="T1", test=f"t{number}") for number in range(measures)], ignore_index=True)
    choices = {"change": "change", "threshold": -8, "higher_is_better": False, "arm": "group"}
    question("Rows that repeat an earlier id", mc.count_responders, many, **choices)
    assert_counts(mc.count_responders(many, **choices, where={"day": [9], "test": ["t0"]}))


def numbered_by_site(rows, site):
    """The first 25 patients are one site's, and the other 35 are numbered from 0 again."""
    number = rows["subject"].str[1:].astype(int)
    places = np.where(number < 25, "North", "South")
    return rows.assign(**{site: places}, subject=number.where(number < 25, number - 25))


@pytest.mark.parametrize("site", ["centre", "Ort"])
def test_several_columns_name_a_patient_in_a_long_file(site):
    long = numbered_by_site(per_visit(), site)
    for where in (None, {site: ["North"]}):
        answers = question("may start again", mc.to_wide, long, **VISITS, where=where)
        assert answers[f"The ids start again at each “{site}”"] == {"reshaping": {"id": [site, "subject"]}}
    both = VISITS | {"id": [site, "subject"]}
    assert_counts(mc.count_responders(mc.to_wide(long, **both), **ITCH, arm="group (1)"))
    assert_counts(
        mc.run(mc.load_specs(mc.save_specs([mc.TrialSpec(**ITCH, arm="group (1)", reshaping=both)]))[0], long)
    )
    assert len(mc.to_wide(long, **both, where={site: ["North"]})) == 25


@pytest.mark.parametrize("site", ["centre", "Ort"])
def test_a_filter_on_the_site_invents_no_dropouts_where_ids_start_again(site):
    wide, answer = numbered_by_site(WIDE, site), f"The ids start again at each “{site}”"
    choices = ITCH | {"baseline": "itch 1", "follow_up": "itch 9"}
    unfiltered = question("repeat an earlier id", mc.count_responders, wide, **choices)
    assert mc.count_responders(wide, **choices, **unfiltered[answer]).n == 60
    choices["where"] = {site: ["North"]}
    for repeated_ids in (None, "all"):
        answers = question("may start again", mc.count_responders, wide, **choices, repeated_ids=repeated_ids)
    assert mc.count_responders(wide, **choices, **answers[answer]).dropouts["patients"].tolist() == [25]


def test_sites_are_asked_about_after_the_measures():
    long = numbered_by_site(per_measure().query("derived != 'LOCF'"), "Ort")
    measures = VISITS | {"measure": "scale", "value": "result"}
    (sites, *_) = question("differ in “Ort”", mc.to_wide, long, **measures).values()
    assert_counts(mc.count_responders(mc.to_wide(long, **measures | sites["reshaping"]), **ITCH, arm="group (1)"))


FOLLOW_UPS = VISITS | {"baseline": None}


def per_follow_up():
    """Everyone has day 4, and the dropouts lack day 9."""
    early = WIDE[["subject", "group"]].assign(day=4, itch=WIDE["itch 1"] - 3)
    later = per_visit().query("day == 9").drop(columns="sleep")
    rows = pd.concat([early, later], ignore_index=True)
    return rows.assign(itch_base=rows["subject"].map(WIDE.set_index("subject")["itch 1"]))


@pytest.mark.parametrize("recorded", ["in every row", "in the first row"])
def test_a_baseline_in_a_column_keeps_the_dropouts(recorded):
    long = per_follow_up()
    if recorded == "in the first row":
        long[["itch_base", "group"]] = long[["itch_base", "group"]].where(long["day"] == 4)
    spec = mc.TrialSpec(**ITCH | {"baseline": "itch_base"}, arm="group", reshaping=FOLLOW_UPS)
    result = mc.run(mc.load_specs(mc.save_specs([spec]))[0], long.sample(frac=1, random_state=1))
    assert_counts(result)
    assert result.dropouts[["no_follow_up", "no_baseline"]].sum().tolist() == [(~STAYED).sum(), 0]


def test_each_measure_has_its_own_baseline_in_a_column():
    itch = per_follow_up().rename(columns={"itch": "AVAL", "itch_base": "BASE"})
    long = pd.concat([itch.assign(PARAMCD="ITCH"), itch.assign(PARAMCD="SLEEP", AVAL=1, BASE=2)], ignore_index=True)
    by_measure = mc.to_wide(long, **FOLLOW_UPS, measure="PARAMCD", value="AVAL")
    filtered = mc.to_wide(long, **FOLLOW_UPS, where={"PARAMCD": ["ITCH"]})
    for wide, first, second in ((by_measure, "ITCH (BASE)", "ITCH (9)"), (filtered, "BASE", "AVAL (9)")):
        assert_counts(mc.count_responders(wide, **ITCH | {"baseline": first, "follow_up": second}, arm="group"))


def test_a_baseline_that_differs_between_a_patients_rows_is_asked_about():
    long = per_follow_up()
    long.loc[long.index[-1], "itch_base"] += 30
    choices = ITCH | {"baseline": "itch_base", "arm": "group"}
    question(
        "“X59” has more than one value of “itch_base”", mc.count_responders, mc.to_wide(long, **FOLLOW_UPS), **choices
    )
    assert_counts(mc.count_responders(mc.to_wide(long, **FOLLOW_UPS, repeated_visits="first"), **choices))
