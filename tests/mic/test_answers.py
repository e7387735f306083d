"""The anchor's order, its codes, and an anchor that was rated twice."""

import numpy as np
import pandas as pd
import pytest

import mic_core as mc
from mic_core.mic.anchor.answers import read_anchor
from mic_core.mic.details.answers import answers_to_compare
from mic_core.mic.details.cuts import every_cut
from tests.support import codes

ENGLISH = ["Much worse", "A little worse", "No change", "A little better", "Much better"]
GERMAN = ["Viel schlechter", "Etwas schlechter", "Gleich", "Etwas besser", "Viel besser"]
WITH_A_TAIL = [f"{answer} since my operation" for answer in ENGLISH]
# By chance, those who felt a little worse gained more than those who felt the same.
MEANS = [-10, 4, 1, 8, 6]


def rated(answers):
    change = np.add.outer(MEANS, np.arange(-7, 8)).ravel()
    return pd.DataFrame({"change": change, "rating": np.repeat(answers, 15)}).sample(frac=1, random_state=0)


def estimate(table, answers, **choices):
    groups = {"changed": answers[3:][::-1], "unchanged": answers[:3][::-1], **choices}
    return mc.estimate_mic(table, change="change", anchor="rating", higher_is_better=True, n_resamples=0, **groups)


def compared(result):
    """The answer that means no change and the next one, or None."""
    pair, values = answers_to_compare(result.study), result.study.answers.values
    return pair and (values[pair.no_change], values[pair.next])


@pytest.mark.parametrize(
    ("answers", "order"),
    [
        (ENGLISH, ()),
        (GERMAN, GERMAN),
        ([5, 4, 3, 2, 1], ()),
        ([-2, -1, 0, 1, 2], ()),
        ([f"{n} - {word}" for n, word in enumerate(GERMAN)], ()),
        ([2, 9, 3, 5, 1], [2, 9, 3, 5, 1]),
    ],
)
def test_the_order_never_comes_from_the_means(answers, order):
    result = estimate(rated(answers), answers, order=order, no_change=answers[2])
    assert compared(result) == (answers[2], answers[3]) and result.estimates["minimal_change"].estimate == 8
    assert [cut.changed for cut in every_cut(result)] == [answers[place:] for place in range(1, 5)]


def test_labels_go_before_codes_that_are_out_of_order():
    answers = [2, 4, 1, 3, 5]
    result = estimate(rated(answers), answers, labels=dict(zip(answers, ENGLISH, strict=True)))
    assert compared(result) == (1, 3)


def test_an_unknown_order_gives_no_figure_that_depends_on_it():
    result = estimate(rated(GERMAN), GERMAN)
    assert "unknown_order" in codes(result) and every_cut(result) == []
    assert np.isnan(result.estimates["minimal_change"].estimate)
    assert result.estimates["adjusted"].estimate == estimate(rated(ENGLISH), ENGLISH).estimates["adjusted"].estimate
    assert estimate(rated(GERMAN), GERMAN, minimal=GERMAN[3]).estimates["minimal_change"].estimate == 8
    with pytest.raises(mc.InputError, match="lacks “Gleich”"):
        estimate(rated(GERMAN), GERMAN, order=[word for word in GERMAN if word != "Gleich"])


@pytest.mark.parametrize(
    ("values", "left_out", "asked"),
    [
        ([1, 2, 3, 4, 5, 9], [9], []),
        ([0, 1, 99], [99], []),
        ([-9, 1, 2, 3], [-9], []),
        ([1, 2, 3, 4, 5, 88, 99], [88, 99], []),
        (range(1, 16), [], []),
        (["Better", "Same", "Don't know"], ["Don't know"], []),
        ([1, 2, 3, 4, 5, 7], [], [7]),
        ([1, 2, 3, 7], [], [7]),
        ([1, 2, 3, 4, 5, 6, 7, 9], [], [9]),
        ([-1, 0, 1, 2, 3], [], [-1]),
        ([-1, 1, 2, 3, 4], [], [-1]),
        ([-7, -2, -1, 0, 1, 2, 3, 5], [], [-7]),
        (range(-7, 8), [], []),
        ([-7, -1, 0, 1, 2, 7], [], []),
        ([-1, 0, 1], [], []),
        ([1, 3, 4, 5], [], []),
        (range(11), [], []),
        ([*ENGLISH, 999], [], [999]),
        ([*GERMAN, 999, -1], [], [-1, 999]),
        ([*ENGLISH, "Don´t know"], [], ["Don´t know"]),
        ([*WITH_A_TAIL, "Forgot"], [], ["Forgot"]),
        (["Yes", "No", "Maybe"], [], ["Maybe"]),
        ([1, 2, 3, 4, 5, "k. A."], [], ["k. A."]),
        (["1 - Worse", "2 - Same", "3 - Better", "4 - Forgot"], [], ["4 - Forgot"]),
        (["1 - Worse", 2, "3 - Same", 4, "5 - Better"], [], []),
        (["1 - Much worse", 2, 3, 4, "5 - Much better"], [], []),
        (GERMAN, [], []),
    ],
)
def test_an_end_answer_is_asked_about_and_never_starts_left_out(values, left_out, asked):
    anchor = read_anchor(mc.Table(pd.DataFrame({"a": list(values) * 8})), "a")
    named = [[anchor.answers.values[code] for code in sorted(kind)] for kind in (anchor.non_answers, anchor.doubtful)]
    assert named == [left_out, asked]


@pytest.mark.parametrize(("named", "asked"), [(5, [6]), (4, []), (2, [])])
def test_one_code_without_a_label_beyond_labelled_ones_is_asked_about(named, asked):
    table = mc.Table(
        pd.DataFrame({"a": [1, 2, 3, 4, 5, 6] * 8}), value_labels={"a": dict(enumerate(GERMAN[:named], 1))}
    )
    anchor = read_anchor(table, "a")
    assert [anchor.answers.values[code] for code in anchor.doubtful] == asked


@pytest.mark.parametrize(
    ("labels", "asked"),
    [({9: "Keine Angabe"}, [9]), (dict(zip([1, 2, 3, 4, 9], GERMAN, strict=True)), [9]), ({9: "Much better"}, [])],
)
def test_a_labelled_number_beyond_a_gap_is_asked_about_unless_its_label_is_a_rating(labels, asked):
    anchor = read_anchor(mc.Table(pd.DataFrame({"a": [1, 2, 3, 4, 9] * 8}), value_labels={"a": labels}), "a")
    assert [anchor.answers.values[code] for code in anchor.doubtful] == asked and not anchor.non_answers


def test_words_that_the_answers_share_do_not_hide_their_meaning():
    assert compared(estimate(rated(WITH_A_TAIL), WITH_A_TAIL)) == (WITH_A_TAIL[2], WITH_A_TAIL[3])


def test_no_answer_is_taken_for_no_change_by_its_place_in_a_study_or_its_subgroups():
    answers = [1, 2, 3, 4, 5]
    result = estimate(rated(answers).assign(site=["A", "B", "B"] * 25), answers, subgroup="site")
    assert [compared(part) for part in (result, *result.subgroups.results.values())] == [None] * 3


@pytest.mark.parametrize(
    ("answers", "code", "said"),
    [
        (ENGLISH, 999, {}),
        (ENGLISH, 999, {"order": [*ENGLISH, 999]}),
        (ENGLISH, "Don't know", {}),
        (ENGLISH, "Forgot", {"missing": {"rating": ["Forgot"]}}),
        ([1, 2, 3, 4, 5], 9, {"no_change": 3}),
        ([1, 2, 3, 4, 5], 99, {"no_change": 3, "labels": {99: "Keine Angabe"}}),
        ([1, 2, 3, 4, 5], 6, {"no_change": 3, "missing": {"rating": [6]}}),
        ([1, 2, 3, 4, 5], 6, {"no_change": 3, "labels": {6: "Missing"}}),
    ],
)
def test_a_missing_code_gives_the_result_of_an_empty_cell(answers, code, said):
    def with_ten_more(answer):
        more = pd.DataFrame({"change": range(10), "rating": pd.Series([answer] * 10, dtype=object)})
        return estimate(pd.concat([rated(answers), more]), answers, **said)

    coded, empty = with_ten_more(code), with_ten_more(None)
    assert (coded.study.flow.no_anchor, coded.study.flow.left_out) == (10, {})
    assert coded.by_answer.index.tolist() == answers[::-1] and compared(coded) == (answers[2], answers[3])
    assert mc.report_text(coded) == mc.report_text(empty)


@pytest.mark.parametrize(("answers", "said"), [(ENGLISH, {}), ([1, 2, 3, 4, 7], {"real": {"rating": [7]}})])
def test_a_real_answer_that_is_left_out_keeps_its_place(answers, said):
    result = estimate(rated(answers), answers, changed=[answers[3]], unchanged=answers[1:3], **said)
    assert (result.study.flow.no_anchor, result.study.flow.left_out) == (0, {answers[0]: 15, answers[4]: 15})
    assert result.by_answer.index.tolist() == answers[::-1]


def severity():
    rng = np.random.default_rng(3)
    before, steps = rng.integers(2, 4, 120), rng.integers(-2, 2, 120)
    pre = rng.normal(55, 10, 120).round()
    post = (pre + 7 * steps + rng.normal(0, 7, 120)).round()
    return pd.DataFrame({"pre": pre, "post": post, "sev_pre": before, "sev_post": before + steps, "steps": steps})


SCORES = {"baseline": "pre", "follow_up": "post", "higher_is_better": False}
TWICE = {**SCORES, "anchor": "sev_post", "anchor_baseline": "sev_pre"}
FALL = {"changed": [-2, -1], "unchanged": [0, 1]}


def test_an_anchor_rated_twice_is_its_change():
    table = severity()
    expected = mc.estimate_mic(table, **SCORES, anchor="steps", **FALL).to_frame()
    labelled = mc.Table(table, value_labels={"sev_post": {0: "None", 1: "Mild"}})
    result = mc.estimate_mic(labelled, **TWICE, **FALL)
    assert result.to_frame().equals(expected)
    # The labels are those of a rating, and say nothing of a change in it.
    assert "Mild" not in mc.report_text(result).split("Results")[0]

    for words, order in ((["None", "Mild", "Moderate", "Severe", "Very severe"], ()), (list("vwxyz"), list("zyxwv"))):
        worded = table.assign(**{name: np.array(words)[table[name]] for name in ("sev_pre", "sev_post")})
        result = mc.estimate_mic(worded, **TWICE, changed=[1, 2], unchanged=[0, -1], order=order)
        assert result.to_frame().equals(expected)
    with pytest.raises(mc.InputError, match="needs the order of its answers"):
        mc.estimate_mic(worded, **TWICE, changed=[1, 2], unchanged=[0, -1])


def test_a_code_in_either_rating_is_a_question_and_then_a_gap():
    table = severity()
    table.loc[:4, "sev_pre"] = 9
    with pytest.raises(mc.InputError, match="“sev_pre” holds 9"):
        mc.estimate_mic(table, **TWICE, **FALL)
    assert mc.estimate_mic(table, **TWICE, **FALL, missing={"sev_pre": [9]}).study.flow.no_anchor == 5


def test_a_code_among_worded_ratings_is_a_question_and_then_no_step():
    table, words = severity(), np.array(["None", "Mild", "Moderate", "Severe", "Very severe"], object)
    worded = table.assign(**{name: words[table[name]] for name in ("sev_pre", "sev_post")}).astype(object)
    worded.loc[:4, "sev_pre"] = 999
    groups = {"changed": [1, 2], "unchanged": [0, -1]}
    with pytest.raises(mc.InputError, match="needs the order") as asked:
        mc.estimate_mic(worded, **TWICE, **groups)
    (remedy,) = asked.value.remedies
    order = ["Very severe", "Severe", 999, "Moderate", "Mild", "None"]
    result = mc.estimate_mic(worded, **TWICE, **groups, **remedy.changes, order=order)
    assert result.study.flow.no_anchor == 5
    assert result.study.changed.tolist() == (table["steps"][5:] < 0).tolist()
    assert result.by_answer["n"].to_dict() == (-table["steps"][5:]).value_counts().to_dict()


def test_an_unticked_answer_beyond_the_ticked_ones_is_pointed_out():
    table = rated([1, 2, 3, 5, 4])
    assert "groups_out_of_order" in codes(estimate(table, [], changed=[4], unchanged=[1, 2, 3, 5]))
    assert "groups_out_of_order" not in codes(estimate(table, [], changed=[4, 5], unchanged=[1, 2, 3]))
