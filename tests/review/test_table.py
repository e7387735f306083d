"""A review's table gives one result, however it arrives."""

import numpy as np
import pandas as pd
import pytest

import mic_core as mc
from mic_core.reports.review.sections import table_file
from mic_core.review.papers import HEADINGS
from mic_core.review.table import paper_table

CELLS = {
    "paper": ["Smith 2011", "O'Neil, 2020", "=Lee", "1.10", "007"],
    "mic": ["15.6", "9", "7,5", "30%", "-4", "NR", "12"],
    "method": ["ROC", "predictive", "", "NR"],
    "sd_change": ["19.3", "16", "12,5", "20", "–"],
    "proportion": ["0.825", "68%", "8%", "0,4", "68", "68/240", "53,8 %", "0.5%"],
    "correlation": ["0.36", "0,45", "NR", "", "-"],
    "mean_changed": ["12", "NR", "", "14.5"],
    "mean_others": ["2", "-1.5", "", "n/a"],
    "auc": ["0.8", "75%", "", "NR", "see text"],
    "anchor_reliability": ["", "", "0.6", "NR", "70%"],
}


def outcome(table, **options):
    review = mc.adjust_review(table, higher_is_better=True, **options)
    return review.papers.to_csv(), sorted(review.problems)


@pytest.mark.parametrize("seed", range(40))
def test_typed_pasted_loaded_and_saved_give_one_result(seed):
    rng = np.random.default_rng(seed)
    size = rng.integers(1, 9)
    typed = pd.DataFrame({name: rng.choice(cells, size).tolist() for name, cells in CELLS.items()})
    headed = typed.rename(columns=HEADINGS)
    files = [headed.to_csv(index=False, sep=mark).encode() for mark in "\t,;"] + [table_file(typed)]
    expected = outcome(typed)
    for data in files:
        in_the_grid = paper_table(mc.read_table(data, as_text=True))[0]
        assert outcome(in_the_grid) == expected
        assert outcome(mc.read_table(table_file(in_the_grid), as_text=True)) == expected


def review_of(text, **options):
    return mc.adjust_review(mc.read_table(text.encode()), higher_is_better=True, **options)


def test_a_percent_sign_stays_with_its_cell():
    review = review_of("Paper,MIC,SD,Improved,r\nA,30%,19,0.6,0.4\nB,9,16,8%,0.4\nC,9,16,68,0.4\n")
    assert review.papers["proportion"].to_dict() == {2: 0.08}
    assert "a percentage" in review.problems[1][1] and "a number of patients" in review.problems[3][1]


def test_a_heading_is_not_taken_for_another():
    text = "Paper,MIC,ROC MIC,SD0,SD change,R2,AUC,% worsened,% improved\nA,9,11,25,16,0.2,0.8,12,60\n"
    review = review_of(text)
    assert review.papers.loc[1, ["sd_change", "proportion", "correlation_from"]].tolist() == [16, 0.6, "auc"]
    assert review.unused_columns == ["MIC", "SD0", "R2", "% worsened"]
    assert review_of(text, direction="deterioration").papers.at[1, "proportion"] == 0.12
    assert review_of(text, columns={"ROC MIC": None}).papers.at[1, "published"] == 9


def test_counts_need_a_heading_that_says_so():
    text = "Author,Year,N,{},MIC,SD,r,AUC\nSmith,2011,240,68,9,16,0.4,NR\n"
    assert review_of(text.format("Improved")).papers.empty
    for review in (
        review_of(text.format("n improved")),
        review_of(text.format("Improved"), columns={"Improved": "count"}),
    ):
        assert review.papers.loc[1, ["paper", "proportion"]].tolist() == ["Smith 2011", 68 / 240]


def test_a_row_of_medians_is_asked_about():
    with pytest.raises(mc.InputError, match=r"Median.*may be a summary"):
        mc.read_table(b"Paper,MIC,SD\nA,9,16\nB,11,18\nMedian,10,17\n", as_text=True)


@pytest.mark.parametrize(
    ("heading", "cell", "proportion"),
    [
        ("Improved", "68 (45%)", 0.45),
        ("n improved", "68 (45,3 %)", 0.453),
        ("% improved", "45% (n = 68)", 0.45),
        ("Proportion", "68/150 (45%)", 68 / 150),
        ("Improved", "45.3% [68 of 150]", 68 / 150),
        ("Improved, n (%)", "68 (45.3)", 0.453),
        ("Improved, n/N (%)", "68/150 (45)", 68 / 150),
        ("Improved", "1 (1%)", 0.01),
    ],
)
def test_a_count_with_its_percentage(heading, cell, proportion):
    review = review_of(f"Paper\tMIC\tSD\t{heading}\tr\nA\t9\t16\t{cell}\t0.2\n")
    assert review.papers.at[1, "proportion"] == pytest.approx(proportion)


@pytest.mark.parametrize(("cell", "message"), [("68/150 (54%)", "disagree"), ("68 (45)", "not a number")])
def test_a_count_with_a_doubtful_percentage_is_refused(cell, message):
    assert message in review_of(f"Paper\tMIC\tSD\tImproved\tr\nA\t9\t16\t{cell}\t0.4\n").problems[1][1]
