"""The files in ../shared, where that folder exists. Their README states the expected results."""

import pytest

import mic_core as mc
from mic_core.battery.matrix import matrix_from_frame
from tests.support import ROOT
from tests.tables.people import estimate, question

SHARED = ROOT.parent / "shared"
pytestmark = pytest.mark.skipif(not (SHARED / "cases").is_dir(), reason="the outside files are absent")

LONG = {"baseline": "score (pre)", "follow_up": "score (post)", "anchor": "rating (post)"}
VISITS = {"id": "id", "visit": "visit", "baseline": "pre", "follow_up": "post"}
ITEMS = {"baseline": [f"q{i}_pre" for i in range(1, 5)], "follow_up": [f"q{i}_post" for i in range(1, 5)]}


def read(name, **options):
    return mc.read_table(SHARED / "cases" / name, **options)


def assert_same(frame, **choices):
    result = estimate(frame, **choices)
    assert result.n == 60
    values = result.to_frame().loc[["roc", "predictive", "adjusted"], "estimate"]
    assert list(values) == pytest.approx([11.5, 10.248625, 11.373744], abs=1e-6)


@pytest.mark.parametrize(
    "name",
    [
        *("clean.csv", "totals_english.csv", "totals_other_language.csv", "totals_unlabelled.xlsx", "yes_no_first.csv"),
        *("last_name.csv", "merged_rating.xlsx", "percent_signs.csv", "pipes.txt", "r_write_table.txt", "bad_date.dta"),
    ],
)
def test_read_without_a_question(name):
    assert len(read(name)) == 60
    assert_same(read(name))


@pytest.mark.parametrize(
    ("name", "message"), [("stray_quotes.csv", "Row 11"), ("week_row.csv", "Row 2"), ("bad_byte.sav", "encoding")]
)
def test_read_after_one_answer(name, message):
    answer, *_ = question(message, read, name).values()
    assert_same(read(name, **answer["reading"]))


def test_the_other_layouts():
    assert_same(
        read("two_row_header.xlsx"), baseline="Baseline Function", follow_up="Follow-up Function", anchor="Rating"
    )
    for name in ("merged_id_long.xlsx", "dotted_ids_long.csv"):
        assert_same(mc.to_wide(read(name), **VISITS), **LONG)
    baseline, follow_up = ([f"{event}_arm_1", f"{event}_arm_2"] for event in ("baseline", "month_3"))
    wide = mc.to_wide(
        read("redcap_arms.csv"), id="record_id", visit="redcap_event_name", baseline=baseline, follow_up=follow_up
    )
    assert_same(
        wide, baseline="score (baseline_arm_1)", follow_up="score (month_3_arm_1)", anchor="rating (month_3_arm_1)"
    )
    assert_same(read("error_cells.ods"))
    assert read("error_cells.ods")["post"].isna().sum() == 4
    matrix = matrix_from_frame(mc.read_file(SHARED / "cases" / "journal_matrix.tsv", header=False).frame)
    assert matrix.tolist() == [[1, 0.42, 0.18], [0.42, 1, 0.31], [0.18, 0.31, 1]]


def test_the_questions():
    question("decimal mark", estimate, read("thousands_beside_month.csv"))
    assert_same(read("thousands_beside_month.csv", decimal=","))
    question("repeat an earlier id", estimate, read("pasted_twice.csv"))
    assert_same(read("pasted_twice.csv"), repeated_ids="first")
    with pytest.raises(mc.InputError, match="more cells"):
        read("far_cell.xlsx")


def test_items_in_words():
    points = {"Never": 0, "Rarely": 1, "Sometimes": 2, "Often": 3, "Always": 4}
    for name, choices in (("items", {}), ("items_numbered_words", {}), ("items_as_words", {"points": points})):
        result = estimate(read(f"{name}.csv"), **ITEMS, **choices)
        assert result.to_frame().loc["adjusted", "estimate"] == pytest.approx(3.629055, abs=1e-6)


def test_the_knee_total_among_its_twelve_items():
    frame = mc.read_table(SHARED / "data" / "nhs_knee_2018_19.csv")
    first, second = ([name for name in frame if name.startswith(f"Knee Replacement {v}-Op Q")] for v in ("Pre", "Post"))
    missing = {name: [9] for name in first[:-1] + second[:-1]}
    choices = {"anchor": "Post-Op Q Sucess", "changed": [1], "unchanged": [2, 3, 4, 5], "missing": missing}
    question("Pre-Op Q Score” follows from", estimate, frame, baseline=first, follow_up=second, **choices)
    assert estimate(frame, baseline=first[:-1], follow_up=second[:-1], **choices).n > 40_000


TRIAL = {"baseline": "pre", "follow_up": "post", "arm": "arm", "threshold": -10, "higher_is_better": False}


def counts(tally):
    return tally.arms[["responders", "n"]].to_numpy().tolist()


def answered(message, table, **choices):
    answer, *_ = question(message, mc.count_responders, table, **choices).values()
    return mc.count_responders(table, **choices, **answer)


def test_the_exports_of_trials():
    assert counts(mc.count_responders(read("transport.xpt").rename(columns=str.lower), **TRIAL)) == [[17, 40], [29, 40]]
    assert mc.count_responders(read("add_on_arms.csv"), **TRIAL).arms.index[0] == "Usual care"
    assert counts(answered("looks like a code", read("five_missing_codes.csv"), **TRIAL)) == [[17, 33], [29, 37]]
    assert counts(answered("blank form", read("zero_totals.csv"), **TRIAL | {"threshold": -4})) == [[18, 35], [8, 32]]
    rises = {"baseline": "pre", "follow_up": "post", "higher_is_better": True}
    for threshold, count in ((25, 25), (100 / 6, 37)):
        assert counts(mc.count_responders(read("single_precision.dta"), **rises, threshold=threshold)) == [[count, 80]]


def test_the_items_of_trials():
    table = read("unused_end.sav")
    items = [name for name in table if name.startswith("q")]
    result = mc.count_responders(table, score=items, reverse=items[:2], threshold=30, higher_is_better=True)
    assert counts(result) == [[34, 80]]
    table = read("one_item_recoded.csv")
    visits = {key: [name for name in table if name.endswith(TRIAL[key])] for key in ("baseline", "follow_up")}
    question("“q3", mc.count_responders, table, **TRIAL | visits)


def test_the_long_files_of_trials():
    wide = mc.to_wide(read("dropouts_long.csv"), id="id", visit="week", baseline=0, follow_up=6)
    for arm in ("arm (0)", "arm (6)"):
        result = mc.count_responders(wide, **TRIAL | {"baseline": "score (0)", "follow_up": "score (6)", "arm": arm})
        assert counts(result.missing_as_no_response) == [[16, 40], [24, 40]]
    visits = {"id": "USUBJID", "visit": "AVISIT", "baseline": "Baseline", "follow_up": "Week 12"}
    wide = mc.to_wide(read("row_per_measure.csv"), **visits, measure="PARAMCD", value="AVAL", where={"DTYPE": [None]})
    pain = {"baseline": "PAINTOT (Baseline)", "follow_up": "PAINTOT (Week 12)", "higher_is_better": False}
    assert counts(mc.count_responders(wide, **pain, arm="TRT01P (Week 12)", threshold=-10)) == [[16, 35], [24, 32]]
    anchor = {"anchor": "PGIS (Week 12)", "anchor_baseline": "PGIS (Baseline)"}
    result = mc.estimate_mic(wide, **pain, **anchor, changed=[-3, -2, -1], unchanged=[0, 1, 2, 3], entry_rule=False)
    assert (result.n, result.study.changed.sum()) == (67, 22)
    assert result.estimates["mean_change"].estimate == pytest.approx(-17.4545, abs=1e-4)


def test_a_transport_file_with_two_datasets():
    first, _ = question("Several datasets", read, "two_datasets.xpt").values()
    assert len(read("two_datasets.xpt", **first["reading"])) == 200


@pytest.mark.parametrize("as_text", [False, True])
def test_a_review_with_a_mic_in_percent(as_text):
    review = mc.adjust_review(read("percent_cell.xlsx", as_text=as_text), higher_is_better=True)
    assert (len(review.papers), review.papers["published"].median()) == (3, 11)


def test_dropouts_under_a_first_column_of_text():
    assert len(read("text_column_first.csv")) == 600


def test_a_code_in_one_item():
    visits = {key: [f"q{i}_{TRIAL[key]}" for i in range(1, 8)] for key in ("baseline", "follow_up")}
    question("^“q3_post” runs from 0", estimate, read("code_in_one_item.csv"), **visits)


def test_rounded_steps():
    thirds = {"baseline": "Insomnia before", "follow_up": "Insomnia after", "arm": "Arm", "threshold": -33.33}
    assert counts(mc.count_responders(read("thirds.csv"), **TRIAL | thirds)) == [[16, 60], [37, 60]]
    role = {"baseline": "Role before", "follow_up": "Role after", "arm": "Programme", "reference": "Coaching"}
    result = answered("only be rounding", read("sixths_as_percent.xlsx"), **role, threshold=17, higher_is_better=True)
    assert counts(result) == [[34, 49], [29, 54]]
    rises = {"baseline": "rf_pre", "follow_up": "rf_post", "higher_is_better": True}
    for name, threshold in (("sixths.csv", 16.67), ("sixths_rounded.csv", 16.7)):
        assert counts(mc.count_responders(read(name), **rises, threshold=threshold)) == [[215, 400]]


def test_workbooks_whose_parts_have_other_names():
    assert len(read("parts_at_root.xlsx")) == 160
    assert len(read("backslash_parts.xlsx")) == 4
    assert list(read("styles_in_capitals.xlsx")["p"]) == [10, 20, 30, 40]


def test_real_zeros_percent_sections_and_seconds():
    assert list(read("real_zero_results.xlsx").iloc[:, -1]) == [5, 0, 5, 0, -5]
    assert read("percent_sections.ods").drop(columns="id").T.to_numpy().tolist() == [[45, 60, 0, -20]] * 6
    assert list(read("seconds.ods").loc[2, ["a", "b", "c"]]) == ["00:01:15.500000"] * 3
