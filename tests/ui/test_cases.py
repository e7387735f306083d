"""Files as people save them give their stated result on the page. They are outside the project."""

import pytest

import mic_core as mc
from mic_core.mic.details.descriptives import anchor_statistics
from tests.support import ROOT
from tests.ui.analysing import chosen, estimates

CASES = ROOT.parent / "shared" / "cases"
pytestmark = pytest.mark.skipif(not CASES.is_dir(), reason="the outside cases are absent")

SAME = {"roc": 11.5, "predictive": 10.248625, "adjusted": 11.373744}
PRE_POST = [("Baseline visit", ["pre"]), ("Follow-up visit", ["post"])]
ARMS = [
    ("Baseline visit", ["baseline_arm_1", "baseline_arm_2"]),
    ("Follow-up visit", ["month_3_arm_1", "month_3_arm_2"]),
]
POINTS = [(word, str(points)) for points, word in enumerate(["Never", "Rarely", "Sometimes", "Often", "Always"])]
STEPS = {
    "bad_byte.sav": ["Read it as Western European"],
    "bad_date.dta": [],
    "clean.csv": [],
    "dotted_ids_long.csv": PRE_POST,
    "error_cells.ods": [],
    "items.csv": [],
    "items_as_words.csv": POINTS,
    "items_numbered_words.csv": [],
    "last_name.csv": [],
    "merged_id_long.xlsx": PRE_POST,
    "merged_rating.xlsx": [],
    "pasted_twice.csv": ["Keep the first row"],
    "percent_signs.csv": [],
    "pipes.txt": [],
    "r_write_table.txt": [],
    "redcap_arms.csv": ARMS,
    "stray_quotes.csv": ["Every line is a row"],
    "thousands_beside_month.csv": ["Decimal comma"],
    "totals_english.csv": [],
    "totals_other_language.csv": [],
    "totals_unlabelled.xlsx": [],
    "two_row_header.xlsx": [("Baseline score", "Baseline Function"), ("Follow-up score", "Follow-up Function")],
    "week_row.csv": ["Leave it out"],
    "yes_no_first.csv": ["“rating”"],
}


def test_one_patient_past_an_entry_limit_does_not_hide_it(visit):
    page = visit("analyse").upload((CASES / "past_the_limit.csv").read_bytes())
    page.set("Which way is better", True).set("Score reliability", "0.8")
    assert page.answer and "Say under Entry rule" in page.text
    page.set("Entry rule", True).set("Entry limit", "50")
    assert estimates(page)["model_based"] == pytest.approx(9.76, abs=0.3)
    assert "without the 1 patient" in page.tab("result tab", "Methods").text


@pytest.mark.parametrize("name", STEPS)
def test_a_case(visit, name):
    page = visit("analyse").upload((CASES / name).read_bytes(), name)
    for step in STEPS[name]:
        page.click(step) if isinstance(step, str) else page.set(*step)
    page.tick("4", "5").set("Which way is better", True)
    found, expected = estimates(page), {"adjusted": 3.629055} if name.startswith("items") else SAME
    assert {key: found[key] for key in expected} == pytest.approx(expected, abs=1e-6)


def test_a_far_cell_is_refused(visit):
    assert "stray cell" in visit("analyse").upload((CASES / "far_cell.xlsx").read_bytes(), "far_cell.xlsx").errors


FALL = [("Which way is better", False), ("Threshold", "10")]
WEEK_12 = [("Baseline visit", ["Baseline"]), ("Follow-up visit", ["Week 12"])]
SITES = "The ids start again"
TRIALS = {
    "transport.xpt": (FALL, ["29 of 40", "17 of 40"]),
    "add_on_arms.csv": (FALL, ["in favour of “ Exercise + usual care ”"]),
    "five_missing_codes.csv": (["Treat as missing", *FALL], ["29 of 37", "17 of 33"]),
    "zero_totals.csv": (["Treat as missing", FALL[0], ("Threshold", "4")], ["8 of 32", "18 of 35"]),
    "row_per_measure.csv": ([*WEEK_12, "“PARAMCD” names", "“` PAINTOT", *FALL], ["24 of 32", "16 of 35"]),
    "dropouts_long.csv": ([("Baseline visit", [0]), ("Follow-up visit", [6]), *FALL], ["24 of 40", "16 of 40"]),
    "single_precision.dta": ([("Which way is better", True), ("Threshold", "25")], ["25 of 80"]),
    "many_measures.csv": (
        [
            ("Baseline visit", ["Baseline"]),
            ("Follow-up visit", ["Week 24"]),
            "“PARAMCD” names",
            FALL[0],
            ("Threshold", "4"),
        ],
        ["Another 10 patients have no result", "7 of 20, 35.0%", "the difference is 0.0 percentage points"],
    ),
    "ids_per_site.csv": ([("Baseline visit", [0]), ("Follow-up visit", [4]), SITES, *FALL], ["13 of 20", "10 of 24"]),
    "sixths.csv": ([("Arm", None), ("Which way is better", True), ("Threshold", "16.67")], ["215 of 400"]),
    "sixths_rounded.csv": ([("Arm", None), ("Which way is better", True), ("Threshold", "16.7")], ["215 of 400"]),
    "plain_baseline.csv": (
        ["“count12m”", FALL[0], ("Threshold", "30%"), "Percent of baseline"],
        ["14 of 20 in “drug”", "2 of 20 in “placebo”"],
    ),
    "two_instruments.csv": ([("Baseline score", "BL.depth"), FALL[0], ("Threshold", "0.5")], ["9 of 30", "2 of 30"]),
    "baseline_in_a_column.csv": (["In a column", ("Follow-up visit", [12]), *FALL], ["65 of 80", "9 of 80"]),
    "numbered_visits.csv": (["“` pain_6", *FALL], ["70 of 80", "13 of 80"]),
    "row_numbers_long.csv": ([("Baseline visit", [0]), ("Follow-up visit", [12]), *FALL], ["53 of 80", "6 of 80"]),
    "sites_as_location.csv": (
        [*WEEK_12, SITES, FALL[0], ("Threshold", "30%"), "Percent of baseline", "“Dummy pill”"],
        ["160 people", "49 of 66", "24 of 72"],
    ),
    "visits_sorted_by_name.csv": (
        [
            "In the rows",
            ("Baseline visit", ["Inclusion"]),
            ("Follow-up visit", ["Post-treatment"]),
            *FALL,
            "“` Liste",
            ("Other follow-up visits", ["12-month follow-up", "Semaine 6"]),
        ],
        ["Which came first?"],
    ),
    "thirds.csv": ([FALL[0], ("Threshold", "33.33")], ["37 of 60", "16 of 60"]),
    "sixths_as_percent.xlsx": (
        [("Which way is better", True), ("Threshold", "17"), "“Programme”", "“Coaching”", "Count them"],
        ["34 of 49", "29 of 54"],
    ),
    "partly_percent.xlsx": ([("Baseline score", "pre"), ("Follow-up score", "post")], ["10 cells have", "row 192"]),
    "code_in_one_item.csv": ([], ["q3_post ” runs from 0"]),
    "text_column_first.csv": ([], ["600 rows", "Which is the score at baseline?"]),
    "inverted_baseline.csv": ([], ["scored the other way round"]),
    "visit_names.csv": (
        [
            ("Baseline visit", ["Baseline"]),
            ("Follow-up visit", ["3-month follow-up"]),
            *FALL,
            ("Other follow-up visits", ["12-month follow-up", "Post-treatment"]),
            "“Post-treatment”",
            "“3-month",
        ],
        ["At “12-month follow-up”, a fall", "26 of 30", "1 of 30", "0,Post-treatment,"],
    ),
}


@pytest.mark.parametrize("name", TRIALS)
def test_a_trial(visit, name):
    page, (steps, expected) = visit("responders").upload((CASES / name).read_bytes(), name), TRIALS[name]
    for step in steps:
        page.click(step) if isinstance(step, str) else page.set(*step)
    assert [text for text in expected if text not in page.text.replace("`", "")] == []


def test_an_anchor_rated_twice_in_a_row_per_measure(visit):
    page = visit("analyse").upload((CASES / "row_per_measure.csv").read_bytes())
    for step in WEEK_12:
        page.set(*step)
    page.click("“PARAMCD” names").click("“` PAINTOT").set(*FALL[0]).set("What does the anchor rate", "severity")
    page.tick(*(box.label[2:].partition("**")[0] for box in page.app.checkbox if "-" in box.label[:8]))
    assert estimates(page)["mean_change"] == pytest.approx(-17.4545, abs=1e-4)


def test_a_change_that_is_rated_at_each_visit(visit):
    path = CASES / "change_rated_at_each_visit.csv"
    page = visit("analyse").upload(path.read_bytes()).click("In a column").set("Follow-up visit", [12])
    page.click("“` score").set(*FALL[0]).tick("1", "2", "3")
    assert "n = 300 of 300" in page.text and "separates 206 patients" in page.text
    result = mc.run(chosen(page).replace(n_resamples=0), mc.read_table(path))
    assert anchor_statistics(result)["spearman"].estimate == pytest.approx(0.83, abs=0.005)


def test_a_code_among_words_is_missing_in_both_directions(visit):
    page = visit("analyse").upload((CASES / "code_in_worded_anchor.csv").read_bytes())
    page.set("Baseline visit", ["T0"]).set("Follow-up visit", ["M3"]).click("“` Funktion")
    page.set("Which way is better", True).set("Anchor", "Urteil (M3)").tick("A little better", "Much better")
    assert "n = 231 of 260" in page.click("Treat “999” as missing").text
    page.set("Find the threshold for", "deterioration").tick("A little worse", "Much worse")
    assert "n = 231 of 260" in page.text
