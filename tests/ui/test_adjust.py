import io

import pandas as pd
import pytest

from mic_core.examples import REVIEW
from mic_core.reports.glossary import ANCHOR
from tests.support import word_text
from tests.tables.test_as_the_sheet_shows import review_with_a_mic_in_percent
from tests.ui.walks import Typist

TABLE_5 = b"""Study;MIC;SD;% improved;r;Country
Acute;15,6;19,3;82,5;0,36;NL
Chronic;9,0;16,0;53,8;0,36;NL
Odd;5;-1;50;0,4;NL
"""


def test_a_published_mic_is_adjusted(visit, saved_charts):
    page = visit("adjust")
    assert page.answer.startswith("The minimal important improvement is a rise of 11.8 points by the adjusted method")
    assert "from a fall of 7.7 points to a rise of 12.4 points after allowing" in page.answer
    assert "Terluin 2017" in page.text
    assert "runs against the direction" in page.set("Which way is better", False).text and not page.answer
    assert "a fall of 11.8 points" in page.click("Change its sign").answer
    assert "a fall of 11.8 points" in page.set("Correlation", "-0.36").answer
    assert "enter 0.83" in page.set("Proportion changed", "83").click("Keep them").errors
    assert "a fall of 15.6 points" in page.set("Proportion changed", "0,5").answer
    assert "a fall of 11.8 points" in page.set("Proportion changed", "82.5%").answer
    assert list(saved_charts) == ["mic-by-anchor-reliability"]


def test_no_answer_mixes_a_paper_with_the_example_unasked(visit):
    page = visit("adjust").set("Published MIC", "8")
    assert not page.answer
    assert "still the example's: SD of change 19.3, Correlation with anchor 0.36 and Proportion" in page.text
    assert "4.2" in page.click("Keep them").answer and "As you chose" in page.text
    page.set("SD of change", "10").set("Proportion changed", "50%").set("Correlation", "0.5")
    assert "Terluin" not in page.text and "a rise of 8.0 points" in page.answer

    page = visit("adjust").set("Published MIC", "8").click("Clear them")
    assert "Still needed: SD of change, Proportion changed and Correlation" in page.text


def test_one_paper_may_give_group_means_and_outlives_a_change_of_view(visit):
    page = visit("adjust").set("Published MIC", "8").set("SD of change", "10").set("Proportion changed", "0.8")
    page.set("The paper gives", "means").set("Mean of changed", "12").set("Mean of others", "2").set(
        "Its method", "roc"
    )
    page.tab("papers", "A whole review").go("home").go("adjust").tab("papers", "One paper")
    assert "The correlation, 0.40, was derived from the two group means" in page.text and "less precise" in page.text


@pytest.fixture
def review(visit):
    return Typist("adjust", papers="A whole review")


def test_the_example_review_is_marked_and_gives_way(review, saved_charts):
    assert review.run().answer.startswith("The median MIC of 8 papers")
    assert list(saved_charts) == ["forest", "mic-by-log-odds"]
    report = word_text(review.download("Word report"))
    assert REVIEW.about in report and report.count(ANCHOR.definition) == 1
    assert not review.upload(TABLE_5).answer and "Say whether higher" in review.text
    review.set("Which way is better", True)
    assert (
        "of 2 papers" in review.answer
        and "a rise of 8.7 to 11.8 points" in review.text
        and "synthetic" not in review.text
    )
    assert "Not used: row 3, “Odd”" in review.text and "some rows or all: “Country”" in review.text


def test_a_mic_that_excel_shows_in_percent_is_refused(review):
    assert "3 rows added" in review.upload(review_with_a_mic_in_percent(), "review.xlsx").text
    assert "a percentage. Only figures in the score's points" in review.set("Which way is better", True).text


def test_rows_are_added_saved_and_never_lost(review):
    review.upload(TABLE_5).set("Which way is better", True)
    review.widget("Rows with their headings").set_value("Paper\tMIC\tSD\tProportion\tAUC\nOdd\t5\t10\t50%\t0.8")
    assert "of 3 papers" in review.click("Add to the table").answer and "replaces 1 earlier row" in review.text
    answer, saved = review.answer, review.download("Save table")
    assert "of 8 papers" in review.click("Clear the table").answer
    assert review.click("Bring back").answer == answer
    assert "of 2 papers" in review.click("Bring back").answer
    assert review.upload(saved).go("home").go("adjust").answer == answer
    assert "No column is named MIC" in review.upload(b"a,b\n1,2\n").text and review.answer == answer


def test_a_reviews_sensitivity_analysis_is_a_range_until_every_anchor_reliability_is_known(review):
    """By hand, from the 2022 formula: -7.7 at a reliability of 0.3, 12.4 at 1, and 10.2 at 0.8."""
    rows = b"Paper,MIC,SD,Proportion,r,Anchor reliability\nA,15.6,19.3,0.825,0.36,%b\nB,15.6,19.3,0.825,0.36,%b\n"
    review.upload(rows % (b"", b"")).set("Which way is better", True)
    primary = "is a rise of 11.8 points by the adjusted method, or"
    assert f"{primary} anywhere from a fall of 7.7 points to a rise of 12.4 points after allowing" in review.answer
    assert "anywhere from" in review.upload(rows % (b"0.8", b"")).answer and "unknown in 1 paper," in review.text
    assert f"{primary} 10.2 after allowing" in review.upload(rows % (b"0.8", b"0.8")).answer


def test_the_user_says_what_a_heading_holds(review):
    review.upload(b"Author,Year,N,Improved,MIC,SD,r\nSmith,2011,240,198,15.6,19.3,0.36\n").set(
        "Which way is better", True
    )
    assert "a number of patients or a percentage" in review.text and not review.answer
    assert "is a rise of 11.8 points" in review.set("“Improved”", "count").answer
    review.upload(b"Author,Year,Proportion,MIC,SD,r\nSmith,2020,0.538,9,16,0.36\n")
    assert "a rise of 8.7 to 11.8 points" in review.text


def test_undo_never_brings_back_the_mic_of_the_paper_before(visit):
    page = visit("adjust").set("Published MIC", "8").click("Keep them").set("Which way is better", False)
    assert "Change its sign" in page.click("Change its sign").text
    assert "Change its sign" not in page.set("Published MIC", "-5").text
    assert page.click("Undo").widget("Published MIC").value == "-5"


def saved_rows(page):
    table = pd.read_csv(io.BytesIO(page.download("Save table")), dtype=str)
    return table[["Paper", "MIC", "Proportion changed"]].fillna("").to_numpy().tolist()


@pytest.fixture
def typist(visit):
    return Typist("adjust", papers="A whole review")


BOTH_WAYS = b"Author,Year,MIC,SD,% improved,% deteriorated,r\nSmith,2011,51,19,28,10,0.4\nJones,2014,9,16,54,20,0.4\n"


def test_corrections_outlast_a_change_of_direction_or_heading(typist):
    typist.upload(BOTH_WAYS).type_in({0: {"paper": "Smith et al.", "mic": "15", "proportion": "82%"}})
    typist.set("The MICs are for", "deterioration")
    assert saved_rows(typist) == [["Smith et al.", "15", "10%"], ["Jones 2014", "9", "20%"]]
    typist.delete_row(1).set("“Year”", None).set("“MIC”", None).set("“MIC”", "mic").set(
        "The MICs are for", "improvement"
    )
    assert saved_rows(typist) == [["Smith et al.", "15", "82%"]]


def test_a_renamed_paper_is_counted_once_when_its_file_is_loaded_again(typist):
    typist.upload(BOTH_WAYS).type_in({0: {"paper": "Smith et al."}}).upload(BOTH_WAYS.replace(b"51", b"15"))
    assert saved_rows(typist) == [["Smith 2011", "15", "28%"], ["Jones 2014", "9", "54%"]]


def test_a_count_of_the_improved_is_never_taken_for_the_deteriorated(typist):
    typist.upload(b"Author,N,Improved,MIC,SD,r\nSmith,240,198,15.6,19.3,0.36\n").set("“Improved”", "count")
    assert saved_rows(typist.set("The MICs are for", "deterioration")) == [["Smith", "15.6", ""]]
    assert saved_rows(typist.set("The MICs are for", "improvement")) == [["Smith", "15.6", "198/240"]]


def test_which_way_is_better_ends_with_its_review(review):
    review.upload(TABLE_5).set("Which way is better", False).click("Clear the table").upload(BOTH_WAYS)
    assert not review.answer and "Say whether higher" in review.text
    assert "a fall of" in review.click("Bring back").answer


def test_a_file_with_too_many_papers_leaves_the_table_as_it_is(review):
    rows = "".join(f"Paper {number},5,10,0.5,0.4\n" for number in range(199))
    review.upload(BOTH_WAYS).set("Which way is better", True).upload(f"Paper,MIC,SD,Proportion,r\n{rows}".encode())
    assert "this table has 201 rows" in review.text and "of 2 papers" in review.answer
