"""The files in ../shared, where that folder exists. Their README states the expected results."""

import pytest

import mic_core as mc
from mic_core.tables.matrix import matrix_from_frame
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
