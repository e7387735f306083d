"""Files as people save them give their stated result on the page. They are outside the project."""

import pytest

from tests.support import ROOT
from tests.ui.analysing import estimates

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
    "yes_no_first.csv": [],
}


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
