"""The page asks about an anchor's answers wherever the file does not say what they mean."""

import numpy as np
import pandas as pd
import pytest

import mic_core as mc
from tests.support import ROOT
from tests.ui.analysing import chosen, csv

WORDS = ["Much worse", "A little worse", "No change", "A little better", "Much better"]
GERMAN = ["Viel schlechter", "Etwas schlechter", "Gleich", "Etwas besser", "Viel besser"]
SEED = np.random.default_rng(4)
LEVEL = np.tile(range(5), 30)
BASELINE = SEED.normal(50, 10, 150).round()
CHANGE = (6 * (LEVEL - 2) + SEED.normal(0, 5, 150)).round()
SCORES = pd.DataFrame({"score_baseline": BASELINE, "score_follow_up": BASELINE + CHANGE})
FIRST_RATING = SEED.integers(1, 4, 150)
RATES = "What does the anchor rate?"
NO_CHANGE = "Which answer means no change?"


def rated(answers, first_twenty=None):
    ratings = np.array(answers, object)[LEVEL]
    if first_twenty is not None:
        ratings[:20] = first_twenty
    return SCORES.assign(rating=ratings)


def opened(visit, table):
    return visit("analyse").upload(csv(table)).set("Which way is better", True)


def result_of(page, table):
    return mc.run(chosen(page).replace(n_resamples=0), table)


def test_a_wide_file_is_asked_what_its_anchor_rates_and_saved_choices_are_not(visit):
    table = SCORES.assign(rating_baseline=FIRST_RATING, rating_follow_up=LEVEL + 1)
    page = visit("analyse").upload(csv(table)).set("Baseline score", "score_baseline")
    page.set("Follow-up score", "score_follow_up").set("Which way is better", True).set("Anchor", "rating_follow_up")
    assert page.widget(RATES).value is None and "at baseline too" in page.text and not page.answer
    of_change = chosen(page.set(RATES, "change").tick("4", "5"))
    assert (of_change.anchor_baseline, result_of(page, table).study.changed.sum()) == (None, 60)
    of_severity = chosen(page.set(RATES, "severity").tick("1", "2", "3", "4"))
    assert result_of(page, table).study.changed.sum() == (LEVEL + 1 > FIRST_RATING).sum()
    assert chosen(page.set(RATES, "change")) == of_change
    for spec in (of_severity, of_change):
        assert chosen(page.load(mc.save_specs([spec]))) == spec


@pytest.mark.parametrize(
    ("at_baseline", "is_asked"),
    [(FIRST_RATING, True), ([2] * 5 + [None] * 145, True), (None, False), (LEVEL + 1, False)],
)
def test_a_long_file_is_asked_if_anybody_gave_a_rating_of_their_own_at_baseline(visit, at_baseline, is_asked):
    first = pd.DataFrame({"id": range(150), "visit": "Baseline", "score": BASELINE, "rating": at_baseline})
    second = pd.DataFrame({"id": range(150), "visit": "Week 12", "score": BASELINE + CHANGE, "rating": LEVEL + 1})
    page = visit("analyse").upload(csv(pd.concat([first, second])))
    page.set("Baseline visit", ["Baseline"]).set("Follow-up visit", ["Week 12"])
    page.set("Baseline score", "score (Baseline)").set("Follow-up score", "score (Week 12)")
    page.set("Anchor", "rating (Week 12)")
    assert ("at baseline too" in page.text) == is_asked


@pytest.mark.parametrize("stray", [999, "Can´t recall"])
def test_an_answer_without_a_place_is_asked_about_once_for_both_directions(visit, stray):
    table = rated(WORDS, stray)
    page = opened(visit, table).tick(*WORDS[3:])
    assert not page.answer and "has no place among the other answers" in page.text
    assert "n = 130 of 150. Left out: 20 with no rating on the anchor" in page.click("Treat").text
    page.set("Find the threshold for", "deterioration").tick(*WORDS[:2])
    result = result_of(page, table)
    assert result.n == 130 and result.by_answer.index.tolist() == WORDS


def test_a_stray_answer_that_is_called_real_needs_its_place_in_the_order(visit):
    table = rated(["Wrecked", *WORDS[1:]])
    page = opened(visit, table).tick(*WORDS[3:]).click("No, ")
    assert "n = 150 of 150" in page.text and result_of(page, table).study.ordered_answers is None
    page.set("Order of the answers", ["Wrecked", *WORDS[1:]])
    assert result_of(page, table).by_answer.index.tolist() == [*WORDS[:0:-1], "Wrecked"]


def test_answers_in_no_known_order_are_confirmed_as_ratings(visit):
    page = opened(visit, rated(GERMAN, "Weiß nicht")).tick(*GERMAN[3:])
    assert not page.answer and "Are these all ratings" in page.text
    (missing,) = [button for button in page.app.button if button.label.startswith("Treat") and "Weiß" in button.label]
    page.click(missing.label)
    assert "n = 130 of 150" in page.click("They are all ratings").text
    assert not page.click("Undo").answer
    assert "n = 130 of 150" in page.set("Order of the answers", GERMAN).text


@pytest.mark.parametrize(
    ("field", "said"), [("Name for the answer “0”", "Not asked"), ("Answers that mean missing", [0])]
)
def test_a_code_that_adjoins_the_scale_is_missing_once_the_user_says_so(visit, field, said):
    page = opened(visit, rated([1, 2, 3, 4, 5], 0)).tick("4", "5").set(field, said)
    assert "n = 130 of 150. Left out: 20 with no rating on the anchor" in page.text


def test_an_answer_that_was_called_missing_can_be_taken_back(visit):
    page = opened(visit, rated([1, 2, 3, 4, 5], 0)).tick("4", "5")
    before = chosen(page)
    assert chosen(page.set("Answers that mean missing", [0]).set("Answers that mean missing", [])) == before


def test_the_question_about_no_change_holds_up_only_the_threshold_between_groups(visit):
    table = rated([1, 2, 3, 4, 5])
    page = opened(visit, table).tick("4", "5")
    assert page.answer and "to get the threshold between groups" in page.text
    assert np.isnan(result_of(page, table).uses.at["between_groups", "value"])
    between = result_of(page.set(NO_CHANGE, 1), table).uses.at["between_groups", "value"]
    assert between == pytest.approx(CHANGE[LEVEL == 1].mean() - CHANGE[LEVEL == 0].mean())
    assert "to get the threshold between groups" not in page.text


def test_an_anchor_with_two_answers_and_a_code_is_not_asked_about_no_change(visit):
    page = opened(visit, rated([0, 0, 0, 1, 1], 99))
    assert "n = 130 of 150" in page.text and NO_CHANGE not in [box.label for box in page.app.selectbox]


CASES = ROOT.parent / "shared" / "cases"
outside = pytest.mark.skipif(not CASES.is_dir(), reason="the outside cases are absent")


def case(visit, name):
    return visit("analyse").upload((CASES / name).read_bytes(), name)


def case_result(page, name):
    return result_of(page, mc.read_table(CASES / name))


@outside
def test_the_case_of_a_one_sided_rating(visit):
    name = "one_sided_rating.csv"
    page = case(visit, name).set("Which way is better", False).tick("5", "6", "7")
    assert np.isnan(case_result(page, name).uses.at["between_groups", "value"])
    between = case_result(page.set(NO_CHANGE, 1), name).uses.at["between_groups", "value"]
    assert between == pytest.approx(-6.8, abs=0.05)


@outside
@pytest.mark.parametrize(
    ("name", "higher_is_better", "between"),
    [("rating_with_a_tail.csv", False, -6.42), ("answers_in_words.csv", True, 6.0)],
)
def test_the_cases_of_answers_in_words(visit, name, higher_is_better, between):
    page = case(visit, name).set("Which way is better", higher_is_better).tick(*WORDS[3:])
    assert case_result(page, name).uses.at["between_groups", "value"] == pytest.approx(between, abs=0.01)


@outside
def test_the_case_of_an_acute_accent(visit):
    page = case(visit, "acute_accent.csv").set("Which way is better", False).tick(*WORDS[3:]).click("Treat")
    assert case_result(page, "acute_accent.csv").n == 270


@outside
def test_the_case_of_a_code_among_words():
    result = mc.run(
        mc.StudySpec(
            reshaping={"id": "PatNr", "visit": "Termin", "baseline": "T0", "follow_up": "M3"},
            baseline="Funktion (T0)",
            follow_up="Funktion (M3)",
            higher_is_better=True,
            anchor="Urteil (M3)",
            changed=WORDS[3:],
            unchanged=WORDS[:3],
            n_resamples=0,
        ),
        mc.read_table(CASES / "code_in_worded_anchor.csv"),
    )
    assert result.n == 231 and result.by_answer.index.tolist() == WORDS[::-1]
    assert f"The {(260 - 231) / 260:.0%} of patients who lacked a score or a rating" in mc.report_text(result)
