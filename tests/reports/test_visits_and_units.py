"""The answer and the Methods name the visits, and a change in percent says that it is of baseline."""

import pandas as pd
import pytest

import mic_core as mc
from mic_core.reports.blocks import Text
from mic_core.reports.text import report_of
from tests.samples.cases import BETTER, study

WIDE = study(200).rename(columns={"function_pre": "fx_0", "function_post": "fx_2"}).assign(id=range(200))
WIDE = WIDE.assign(fx_3=WIDE["fx_2"] + WIDE["id"] % 3, gain=WIDE["fx_2"] - WIDE["fx_0"])
WIDE = WIDE.assign(walk_0=WIDE["fx_0"] + WIDE["id"] % 2, walk_2=WIDE["fx_2"] + WIDE["id"] % 4)
LONG = pd.concat(WIDE[["id", "rating"]].assign(week=week, fx=WIDE[f"fx_{week}"]) for week in (0, 2, 3))
COMMON = {"higher_is_better": True, "scale": (-50, 150)}


def wide(week=2, **choices):
    return WIDE, "rating", {"baseline": "fx_0", "follow_up": f"fx_{week}", **choices}


def long(week=2, **choices):
    reshaping = {"id": "id", "visit": "week", "baseline": 0, "follow_up": week}
    columns = {"baseline": "fx (0)", "follow_up": f"fx ({week})"}
    return LONG, f"rating ({week})", {"reshaping": reshaping, **columns, **choices}


def analyse(table, anchor, choices):
    return mc.estimate_mic(table, **COMMON | BETTER | choices | {"anchor": anchor}, n_resamples=200, entry_rule=False)


def count(table, _, choices):
    return mc.count_responders(table, **COMMON | choices, threshold=10)


def texts(section):
    return [block.text for block in section.blocks if isinstance(block, Text)]


def check_named(result, sentence):
    report = report_of(result)
    assert any(text.startswith(sentence) for text in texts(report.sections[0]))
    for sections in (report.sections, report.document()):
        (methods,) = (section for section in sections if section.title == "Methods")
        assert " ".join(texts(methods)).count(sentence) == 1


@pytest.mark.parametrize("page", [analyse, count])
@pytest.mark.parametrize(
    ("layouts", "sentence"),
    [
        ([wide()], "The baseline score came from the column “fx_0”, and the follow-up from “fx_2”."),
        ([wide(visit_names={"fx_2": "Week 2"})], "Change was measured from “fx_0” to “Week 2”."),
        ([long()], "Change was measured from “week 0” to “week 2”."),
        ([long(visit_names={"0": "Entry"})], "Change was measured from “Entry” to “week 2”."),
        (
            [wide(2), wide(3)],
            "The baseline score came from the column “fx_0”, and the follow-up from “fx_2” and “fx_3”.",
        ),
        ([long(2), long(3)], "Change was measured from “week 0” to “week 2” and “week 3”."),
        ([wide(baseline=(), follow_up=(), change="gain")], "Change was taken from “gain”."),
        (
            [wide(baseline=["fx_0", "walk_0"], follow_up=["fx_2", "walk_2"])],
            "Change was measured from “fx_0” to “fx_2”. A visit is named here by its first item.",
        ),
    ],
)
def test_the_answer_and_the_methods_name_the_visits(page, layouts, sentence):
    results = [page(*layout) for layout in layouts]
    check_named(results if len(results) > 1 else results[0], sentence)


@pytest.mark.parametrize(
    ("layout", "score", "sentence"),
    [(wide, "fx_2", "The score was taken from “fx_2”."), (long, "fx (2)", "The score was taken at “week 2”.")],
)
def test_a_state_names_its_one_visit(layout, score, sentence):
    check_named(count(*layout(baseline=(), follow_up=(), score=score)), sentence)


def test_scores_whose_visits_differ_are_each_named():
    results = [analyse(*wide(3)), analyse(*wide(baseline="walk_0", follow_up="walk_2"))]
    assert texts(report_of(results).sections[0])[-1] == (
        "For “fx”, the baseline score came from the column “fx_0”, and the follow-up from “fx_3”. "
        "For “walk”, the baseline score came from the column “walk_0”, and the follow-up from “walk_2”."
    )


@pytest.mark.parametrize("page", [analyse, count])
@pytest.mark.parametrize("weeks", [[2], [2, 3]])
@pytest.mark.parametrize("change_as", ["percent", "points"])
def test_the_answer_says_when_a_change_is_a_percentage_of_baseline(page, weeks, change_as):
    reliability = {"anchor_reliability": 0.7} if page is analyse else {}
    results = [page(*wide(week, change_as=change_as, **reliability)) for week in weeks]
    answer = texts(report_of(results if len(results) > 1 else results[0]).sections[0])[0]
    assert ("% of baseline" in answer) == (change_as == "percent")
