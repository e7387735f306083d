import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import mic_core as mc
from mic_core.examples import REVIEW
from mic_core.reports.review.sections import review_report, table_file
from mic_core.reports.review.sentences import answer, basis, paper_answer
from mic_core.reports.text import plain_text
from mic_core.review.adjust import correlation_from_auc, correlation_from_means
from mic_core.review.pipeline import adjust_review
from mic_core.review.table import MOST_PAPERS, paper_table
from scripts import make_review

GOOD = {"paper": "Good", "mic": "15.6", "sd_change": "19.3", "proportion": "82.5%", "correlation": "0.36"}


def review_of(*rows, **options):
    return adjust_review(pd.DataFrame([GOOD | row for row in rows]), **{"higher_is_better": True, **options})


@given(st.integers(0, 1000), st.integers(10, 60))
def test_group_means_give_the_point_biserial_correlation(seed, n):
    rng = np.random.default_rng(seed)
    changed = np.arange(n) < rng.integers(1, n)
    change = rng.normal(changed, 1)
    derived = correlation_from_means(
        change[changed].mean(), change[~changed].mean(), change.std(ddof=1), changed.mean()
    )
    assert derived * np.sqrt(n / (n - 1)) == pytest.approx(stats.pointbiserialr(changed, change).statistic)


@pytest.mark.parametrize(("gap", "changed"), [(0.5, 1000), (1.2, 3200), (2.5, 600)])
def test_an_auc_gives_the_correlation_of_normal_groups(gap, changed):
    one, other = (stats.norm.ppf((np.arange(n) + 0.5) / n) for n in (changed, 4000 - changed))
    auc = stats.mannwhitneyu(one + gap, other).statistic / len(one) / len(other)
    expected = np.corrcoef(np.arange(4000) < changed, np.append(one + gap, other))[0, 1]
    assert correlation_from_auc(auc, changed / 4000) == pytest.approx(expected, abs=1e-3)


def test_table_5_of_the_2017_paper():
    review = review_of({}, {"mic": "9,0", "sd_change": "16", "proportion": "0.538"}, {"mic": "30"})
    assert list(review.papers["adjusted"].round(1)) == [11.8, 8.7, 26.2]
    assert list(review.papers["log_odds"].round(2)) == [1.55, 0.15, 1.55]
    assert list(review.summary["published"]) == [15.6, 9, 30]
    assert list(review.summary["adjusted"].round(1)) == [11.8, 8.7, 26.2]


def test_a_fall_and_its_range_are_told_as_sizes():
    review = review_of({}, {"mic": "9", "sd_change": "16", "proportion": "0.538"}, higher_is_better=False)
    assert "the median is a fall of 12.3 points (range 9.0 to 15.6)" in plain_text(review_report(review).sections)


@pytest.mark.parametrize("row", [{}, {"anchor_reliability": "0.8"}, {"correlation": "0.2"}, {"mic": "2"}])
def test_a_review_of_one_paper_has_that_papers_answer(row):
    review = review_of(row)
    assert answer(review) == paper_answer(review.estimates[1])[0]


def test_a_review_says_which_papers_give_no_mic():
    weak, wrong_sign = {"correlation": "0.2"}, {"mic": "2"}
    assert answer(review_of(weak, wrong_sign)).startswith("These 2 papers give no MIC")
    assert answer(review_of({}, wrong_sign, wrong_sign)).endswith("has the wrong sign.")
    assert "include rows 2 and 4, which alone would give no MIC" in basis(review_of({}, weak, {}, wrong_sign))


def test_a_stated_reliability_replaces_the_range():
    row = review_of({"anchor_reliability": "50%"}).papers.loc[1]
    assert [row["low"], row["high"]] == pytest.approx([15.6 - 1.1 * 0.36 * 19.3 * np.log(0.825 / 0.175)] * 2)


@pytest.mark.parametrize("options", [{"higher_is_better": False}, {"direction": "deterioration"}])
def test_a_fall_gives_the_same_result_however_a_paper_signs_it(options):
    gap = 0.36 * 19.3 / np.sqrt(0.825 * 0.175)
    means = [{"correlation": "", "mean_changed": sign * (5 + gap), "mean_others": sign * 5} for sign in (1, -1)]
    review = review_of({}, {"mic": "−15.6", "correlation": "-0.36"}, {"mic": "-15.6"}, *means, **options)
    assert list(review.papers["adjusted"].round(1)) == [-11.8] * 5
    assert "In rows 1, 4 and 5, the MIC was taken as the size of a fall" in plain_text(review_report(review).sections)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"mic": "5 (3-7)"}, "MIC is “5 (3-7)”, which is not a number"),
        ({"mic": "", "correlation": ""}, "Still needed: MIC; a correlation"),
        ({"mic": "-4"}, "improvement is a rise"),
        ({"correlation": "-0.4"}, "improvement is a rise"),
        ({"correlation": "0"}, "above 0"),
        ({"proportion": "1.5"}, "below 1"),
        ({"proportion": "100%"}, "below 1"),
        ({"sd_change": "0"}, "SD of change must be above 0"),
        ({"method": "mean change"}, "Only a predictive or an ROC MIC"),
        ({"method": "adjusted predictive"}, "not yet adjusted"),
        ({"correlation": "", "auc": "0.4"}, "AUC must be above 0.5"),
        ({"correlation": "", "mean_changed": "70", "mean_others": "2"}, "too far apart"),
        ({"correlation": "", "mean_changed": "2", "mean_others": "9"}, "order of the two means"),
        ({"correlation": "", "mean_changed": "2", "mean_others": "2"}, "same mean"),
        ({"anchor_reliability": "0"}, "anchor reliability must be above 0"),
    ],
)
def test_a_bad_row_is_named_and_the_others_stand(row, cause):
    review = review_of({}, dict.fromkeys(GOOD, ""), {"paper": "Bad", **row}, {"mic": "14"})
    assert list(review.papers.index) == [1, 4] and list(review.problems) == [3]
    assert review.problems[3][0] == "Bad" and cause in review.problems[3][1]


def test_headings_as_people_write_them():
    data = (
        b"Author,Study,ROC MIC,MIC (predictive),SD change,Improved (%),p,Adjusted MIC,Mean improved,Mean not improved\n"
        b"A,x,17.5,15.6,19.3,82.5,0.01,11.8,25,7\nB,y,8.5,,16,0.54,0.02,8.7,15,4\n"
    )
    review = adjust_review(mc.read_table(data), higher_is_better=True)
    found = review.papers[["paper", "method", "published", "proportion"]].to_numpy().tolist()
    assert found == [["A", "predictive", 15.6, 0.825], ["B", "roc", 8.5, 0.54]]
    assert review.unused_columns == ["Study", "ROC MIC", "p", "Adjusted MIC"]


def test_a_bare_number_is_a_percentage_only_where_it_cannot_be_a_count():
    def read(heading, cell):
        return adjust_review(mc.read_table(f"MIC,SD,r,{heading}\n5,9,0.4,{cell}\n".encode()), higher_is_better=True)

    for heading, cell in (("Proportion improved", "68"), ("Improved", "68%"), ("% improved", "0.68")):
        assert list(read(heading, cell).papers["proportion"]) == [0.68]
    assert "a number of patients or a percentage" in read("Improved", "68").problems[1][1]


def test_a_saved_table_loads_as_it_was_typed():
    rows = [
        {"paper": "=1+1", "mic": "-2.5"},
        {"paper": "Odd", "mic": "oops", "proportion": "0.5"},
        {"paper": "Müller; 2"},
    ]
    typed = paper_table(pd.DataFrame([GOOD | row for row in rows]))[0]
    saved = table_file(typed)
    assert b"'=1+1" in saved and b",-2.5," in saved
    assert paper_table(mc.read_table(saved))[0].to_numpy().tolist() == typed.to_numpy().tolist()


def test_the_example_shows_the_bias_and_its_correction():
    assert REVIEW.data.decode().splitlines() == make_review.review_text().splitlines()
    review = adjust_review(mc.read_table(REVIEW.data), higher_is_better=True)
    predictive = review.papers[review.papers["method"] == "predictive"]
    assert np.ptp(predictive["published"]) > 5
    assert list(predictive["adjusted"]) == pytest.approx([make_review.GENUINE_MIC] * 6, abs=0.6)
    line = stats.linregress(review.papers["log_odds"], review.papers["published"])
    assert review.trends["published"] == pytest.approx((line.slope, line.intercept))
    text = plain_text(review_report(review).sections)
    assert "In rows 2 and 5, the correlation was derived from the two group means" in text
    assert "In rows 3 and 6, the correlation was derived from the AUC" in text


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (pd.DataFrame([GOOD] * (MOST_PAPERS + 1)), "at most 200 papers"),
        (pd.DataFrame({"MIC": [1], "MCID": [2]}), "mean the same"),
        (pd.DataFrame({"x": [1]}), "No column is named MIC"),
        ([GOOD], "must be a pandas DataFrame"),
    ],
)
def test_a_table_that_cannot_be_used_is_refused(table, message):
    with pytest.raises(mc.InputError, match=message):
        adjust_review(table, higher_is_better=True)


@pytest.mark.parametrize(
    ("changed", "others", "options"),
    [
        (-15, -3, {"higher_is_better": False}),
        (15, 3, {"higher_is_better": False}),
        (-15, 2, {"higher_is_better": False}),
        (-15, -3, {"direction": "deterioration"}),
        (15, 3, {"higher_is_better": False, "direction": "deterioration"}),
    ],
)
def test_swapped_means_are_refused_whichever_way_is_better(changed, others, options):
    right = {"correlation": "", "mean_changed": changed, "mean_others": others}
    swapped = right | {"mean_changed": others, "mean_others": changed}
    review = review_of(right, swapped, **options)
    assert list(review.papers.index) == [1] and "order of the two means" in review.problems[2][1]


def test_the_others_may_have_improved_by_more_than_the_deteriorated_fell():
    means = {"correlation": "", "mean_changed": -5, "mean_others": 8}
    assert not review_of(means, direction="deterioration").problems
