"""Answers in words, repeated ids, long files, and columns that do not belong together."""

import numpy as np
import pandas as pd
import pytest

import mic_core as mc
from mic_core.patients.numbers import number_column
from mic_core.patients.questions import TotalError, WordsError
from mic_core.patients.scoring import compute_scores
from mic_core.specs.base import Scoring
from mic_core.tables.columns import natural_order
from mic_core.tables.typed import typed_number, typed_share
from tests.tables.people import CODES, STUDY, assert_everyone, estimate, question, rows_of, sheet_of, text_of

WORDS = ["Never", "Rarely", "Sometimes", "Often", "Always"]
POINTS = dict(zip(WORDS, range(5), strict=True))
FIRST, SECOND = ([f"q{item}_{visit}" for item in range(5)] for visit in ("pre", "post"))
_rng = np.random.default_rng(1)
ITEMS = pd.DataFrame(
    (2 + _rng.normal(0, 1, (80, 1)) + _rng.normal(0, 0.6, (80, 10))).round().clip(0, 4).astype(int),
    columns=FIRST + SECOND,
)
CHANGE = ITEMS[SECOND].sum(axis=1) - ITEMS[FIRST].sum(axis=1)


def change(frame, **choices):
    return compute_scores(frame, Scoring(**{"baseline": FIRST, "follow_up": SECOND, **choices})).value


def worded(form):
    return mc.read_table(text_of(rows_of(ITEMS.map(lambda n: form.format(n=n, word=WORDS[n])))))


@pytest.mark.parametrize(
    "form", ["{n} - {word}", "{n}={word}", "{n}. {word}", "({n}) {word}", "{word} ({n})", "{n}-{word}"]
)
def test_answers_that_carry_their_points(form):
    np.testing.assert_array_equal(change(worded(form)), CHANGE)


def test_plain_words_need_their_points_once():
    with pytest.raises(WordsError) as asked:
        change(worded("{word}"))
    assert asked.value.words == WORDS
    points = {word.upper(): number for word, number in POINTS.items()}
    np.testing.assert_array_equal(change(worded("{word}"), points=points), CHANGE)


def test_a_word_without_points_is_never_a_silent_gap():
    frame = worded("{word}")
    frame.loc[0, FIRST[0]] = "Unsure"
    remedies = question("“Unsure”", change, frame, points=POINTS)
    for answer in (remedies["Treat as missing"] | {"points": POINTS}, {"points": POINTS | {"Unsure": None}}):
        np.testing.assert_array_equal(change(frame, **answer), [np.nan, *CHANGE[1:]])


def test_a_leading_number_without_a_mark_is_only_offered():
    remedies = question("has no points", change, worded("{n} {word}"))
    np.testing.assert_array_equal(change(worded("{n} {word}"), **remedies["Use the number in each answer"]), CHANGE)


@pytest.mark.parametrize("text", ["3-May", "3. Mai", "2 weeks", "1 - 2 times"])
def test_text_that_starts_with_a_number_is_no_score(text):
    with pytest.raises(mc.InputError, match="which is text"):
        number_column(pd.DataFrame({"x": [1, 2, text]}), "x")


def test_a_reversed_item_turns_on_the_whole_scale_of_points():
    frame = pd.DataFrame({"a": ["Rarely", "Often"], "b": ["Rarely", "Sometimes"]})
    scoring = Scoring(score=["a", "b"], reverse=["b"], points=POINTS | {"Always": 10})
    assert list(compute_scores(frame, scoring).value) == [1 + 9, 3 + 8]


@pytest.mark.parametrize(
    "total",
    [
        lambda items: items.sum(axis=1),
        lambda items: items.mean(axis=1),
        lambda items: 100 - 5 * items.sum(axis=1),
        lambda items: items.iloc[:, :3].sum(axis=1),
    ],
    ids=["sum", "mean", "rescaled", "subscale"],
)
def test_a_total_among_its_items_is_a_question(total):
    frame = ITEMS.assign(a=total(ITEMS[FIRST]), b=total(ITEMS[SECOND]))
    columns = {"baseline": [*FIRST, "a"], "follow_up": [*SECOND, "b"], "missing": {"a": [], "b": []}}
    with pytest.raises(TotalError, match="“a” follows from") as asked:
        change(frame, **columns)
    assert asked.value.columns == ["a", "b"]
    dismissed = asked.value.remedies[0].changes
    np.testing.assert_allclose(change(frame, **columns, **dismissed), CHANGE + frame["b"] - frame["a"], atol=1e-6)
    with pytest.raises(TotalError):
        change(frame, baseline=[], follow_up=[], score=[*FIRST, "a"], missing={"a": []}, **dismissed)


@pytest.mark.parametrize("change_as", ["points", "percent"])
def test_visits_on_different_scales_are_a_question(change_as):
    frame = STUDY.assign(pre=STUDY["pre"] / 100, other=STUDY["pre"] / 90)
    choices = {"baseline": "pre", "follow_up": "post", "change_as": change_as}
    dismissed = question("different scales", change, frame, **choices)["They are on the same scale"]
    assert len(change(frame, **choices, **dismissed)) == 60
    question("different scales", change, frame, **{**choices, "baseline": "other"}, **dismissed)


def test_a_recovery_to_almost_nothing_is_no_other_scale():
    frame = STUDY.assign(post=[0] * 40 + [2] * 15 + [10, 12, 20, 25, 30])
    assert change(frame, baseline="pre", follow_up="post").mean() < -30


@pytest.mark.parametrize("code", [999, -9])
def test_codes_beside_one_other_value(code):
    frame = pd.DataFrame({"pre": range(33), "post": [0] * 30 + [code] * 3})
    remedies = question("other values are all 0", change, frame, baseline="pre", follow_up="post")
    assert remedies["Treat as missing"] == {"missing": {"post": [code]}}


@pytest.mark.parametrize(("name", "ids"), [("id", range(60)), ("Record ID", CODES), ("Proband", range(60))])
def test_a_repeated_id_is_a_question(name, ids):
    once = STUDY.assign(id=ids).rename(columns={"id": name})
    twice = pd.concat([once, once])
    remedies = question("data row 1 and data row 61.*60 of 120", estimate, twice)
    assert estimate(twice, **remedies["Keep the first row of each id"]).to_frame().equals(estimate(once).to_frame())
    assert estimate(twice, **remedies["Keep all rows"]).n == 120


def test_what_is_no_repeated_id():
    without_score = pd.concat([STUDY[:3].assign(pre=np.nan, post=np.nan), STUDY])
    by_age = STUDY.assign(id=np.arange(60) % 45 + 30).rename(columns={"id": "age"})
    for frame in (without_score, by_age, STUDY.assign(surgeon_id=np.arange(60) // 3), STUDY.drop(columns="id")):
        assert estimate(frame).n == 60


def long_rows():
    rows = [["record_id", "event", "form", "score", "rating", "drug", "site"]]
    for who, pre, post, rating in rows_of(STUDY)[1:]:
        rows += [[who, f"start_{who % 2}", "drugs", None, None, drug, "A"] for drug in ("x", "y")[: who % 7 == 0 and 2]]
        rows += [
            [who, f"start_{who % 2}", None, pre, None, None, "A"],
            [who, f"end_{who % 2}", None, post, rating, None, "A"],
        ]
    return rows


EVENTS = {"id": "record_id", "visit": "event", "baseline": ["start_0", "start_1"], "follow_up": ("end_0", "end_1")}
WIDE = ["score (start_0)", "score (end_0)", "rating (end_0)"]


def test_several_events_are_one_visit_and_a_repeating_form_is_no_duplicate():
    wide = mc.to_wide(mc.read_table(text_of(long_rows())), **EVENTS)
    assert_everyone(wide, WIDE)
    question("“7” has the visit “start_0” more than once", number_column, wide, "drug (start_0)")


def test_two_scores_at_one_visit_are_a_question():
    long = mc.read_table(text_of([*long_rows(), [60, "end_0", None, 1, None, None, "A"]]))
    remedies = question("“60” has the visit", lambda: number_column(mc.to_wide(long, **EVENTS), WIDE[1]))
    assert_everyone(mc.to_wide(long, **EVENTS, **remedies["Use the first"]["reshaping"]), WIDE)
    assert mc.to_wide(long, **EVENTS, **remedies["Use the last"]["reshaping"])[WIDE[1]].iloc[-1] == 1


def test_an_id_merged_over_its_visits():
    rows = [["id", "week", "x"], [1, 0, 5], [None, 12, 6], [2, 0, 7], [None, 12, 9]]
    wide = mc.to_wide(mc.read_table(sheet_of(rows, "A2:A3", "A4:A5")), id="id", visit="week", baseline=0, follow_up=12)
    assert wide.to_numpy().tolist() == [[1, 5, 6], [2, 7, 9]]


@pytest.mark.parametrize(("first", "second"), [("001", "1"), ("P01", "p1"), ("1.10", "1.1")])
def test_ids_that_differ_in_zeros_are_a_question(first, second):
    long = mc.read_table(f"id,week,x\n{first},0,5\n7,0,2\n7,12,3\n{second},12,8\n".encode(), keep_rows=[2, 5])
    visits = {"id": "id", "visit": "week", "baseline": 0, "follow_up": 12}
    remedies = question(f"“{first}” has only a baseline", mc.to_wide, long, **visits)
    joined = mc.to_wide(long, **visits, **remedies["They are the same person"]["reshaping"])
    assert joined.to_numpy().tolist() == [[first, 5, 8], ["7", 2, 3]]
    assert len(mc.to_wide(long, **visits, **remedies["They are different people"]["reshaping"])) == 3


def test_natural_order():
    expected = ["9 weeks", "10 weeks", "<40", "40 to 49", "90 to 120", "over 120", "Week 9", "Week 10"]
    assert [sorted(expected)[position] for position in natural_order(sorted(expected))] == expected


def test_a_share_may_be_a_percentage_but_a_number_may_not():
    assert {typed_share(text, "It") for text in ("68%", "68 %", "0.68", "0,680")} == {0.68}
    with pytest.raises(mc.InputError, match="not a number"):
        typed_number("68%", "It")


@pytest.mark.parametrize("levels", [4, 60])
@pytest.mark.parametrize("fractions", [["0.45", "0.5"], [0.45, 0.5]], ids=["as text", "as a workbook's numbers"])
def test_the_few_fractions_among_percentages_are_named(levels, fractions):
    later = [f"{20 + number % levels}%" for number in range(58)] + fractions
    table = pd.DataFrame({"pre": range(20, 80), "post": later})
    with pytest.raises(mc.InputError, match=r"2 cells have a fraction such as “0.45” .*: data row 59 and data row 60"):
        mc.count_responders(table, baseline="pre", follow_up="post", threshold=5, higher_is_better=True)
