import numpy as np
import pytest

import mic_core as mc
from mic_core.mic.methods import METHODS
from mic_core.mic.totals import Problem
from mic_core.reports.mic.answer import rule
from mic_core.reports.mic.findings import MODEL_PROBLEMS
from mic_core.reports.mic.presentation import PRESENTATION
from mic_core.reports.numbers import Scale, fixed, own_words, percent
from tests.support import (
    BACK_PAIN,
    BINARY,
    FIRST,
    IMPROVED,
    ITEMS,
    MIDDLE,
    SECOND,
    SIMULATED,
    WORSE,
    codes,
    from_changes,
    simulated,
)


def test_rounding_suits_the_scale():
    assert [Scale.of(sd)(-0.13401 * sd / 0.33) for sd in (0.33, 9.8, 19, 250)] == ["−0.134", "−3.98", "−7.7", "−102"]
    assert [fixed(-0.001), fixed(np.nan)] == ["0.00", "–"]
    shares = (0, 0.0001, 0.00854, 0.40925, 0.9999)
    assert list(map(percent, shares)) == ["0%", "under 0.1%", "0.9%", "41%", "over 99.9%"]


def test_a_name_that_could_be_markup_is_marked():
    assert [own_words(name) for name in (" Knee  score", "mm", "**x**", "a.b")] == [
        "Knee score",
        "mm",
        "“**x**”",
        "“a.b”",
    ]


@pytest.mark.parametrize(
    ("mic", "higher", "direction", "sentence"),
    [
        (2.3, True, "improvement", "improvement is a rise of 2.30 points"),
        (-2.3, False, "improvement", "improvement is a fall of 2.30 points"),
        (-2.3, True, "deterioration", "deterioration is a fall of 2.30 points"),
        (2.3, False, "deterioration", "deterioration is a rise of 2.30 points"),
        (2.3, False, "improvement", "gives no MIC"),
    ],
)
def test_the_rule_is_in_the_users_direction(mic, higher, direction, sentence):
    figures = {"sd_change": 5, "correlation": 0.4, "proportion": 0.5, "anchor_reliability": 0.6}
    assert sentence in rule(mc.adjust_published(mic, **figures, higher_is_better=higher, direction=direction))


def test_every_method_is_presented_in_its_own_colour():
    assert list(PRESENTATION) == list(METHODS)
    assert len({shown.colour for shown in PRESENTATION.values()}) == len(METHODS)


def test_every_finding_arises_in_some_study_and_has_words(back_pain, items):
    quick = {"n_resamples": 0}
    troubled = simulated(n=400, gmic=-3, proportion=0.85, skew=2, present_state_bias=0.7)
    slipped = {"changed": [IMPROVED[0], "Cured"], "unchanged": [IMPROVED[1], *MIDDLE, WORSE[0]]}
    slipped |= {"follow_up": "disability_12m", "anchor": "gpe_3m"}
    renamed = back_pain.assign(disability_12m=back_pain["disability_follow_up"], gpe_3m=back_pain["global_rating"])
    renamed.loc[renamed["gpe_3m"].isin(MIDDLE), "disability_12m"] += 15
    opposed = items.assign(**{name: 4 - items[name] for name in FIRST[:4] + SECOND[:3]})
    opposed[FIRST[:4]] = 4 - items[FIRST[4:]].to_numpy()
    opposed.loc[::7, FIRST[0]] = 2
    results = [
        mc.estimate_mic(troubled, **SIMULATED, **quick, anchor_reliability=0.05, subgroup="baseline"),
        mc.estimate_mic(simulated(floor=35, ceiling=55, sd_change=2, gmic=8), **SIMULATED, score_reliability=0.5),
        mc.estimate_mic(renamed, **BACK_PAIN | slipped, **quick),
        mc.estimate_mic(opposed, **ITEMS | {"follow_up": SECOND[::-1]}, **quick, item_level=True),
        mc.estimate_mic(back_pain.replace("No change", "Meh"), **BACK_PAIN | {"unchanged": ["Meh", *WORSE]}, **quick),
        mc.estimate_mic(simulated(gmic=8), **SIMULATED, **quick, score_reliability=0.8),
        mc.estimate_mic(simulated().query("baseline < 40"), **SIMULATED | {"entry_rule": True}, change_as="percent"),
        mc.estimate_mic(simulated(proportion=0.8, anchor_reliability=0.5), **SIMULATED, score_reliability=0.8),
        mc.estimate_mic(simulated().query("baseline < 40"), **SIMULATED | {"entry_rule": None}, **quick, threshold=1),
        from_changes([1, 2, 3], [4, 5, 6], lead="adjusted"),
        from_changes([1, 3, 5], [2, 4, 6], n_resamples=100),
        mc.estimate_mic(simulated(n=12, proportion=0.8), **SIMULATED | BINARY, **quick),
    ]
    titles = {f.code: words.title for r in results for f, words in zip(r.findings, mc.explain(r), strict=True)}
    assert set(titles) == set(mc.FindingCode)
    assert len(set(titles.values())) == len(titles)
    assert set(MODEL_PROBLEMS) == set(Problem)


def test_the_words_promise_only_what_was_computed():
    table = simulated(ceiling=60)
    points, percentage = (
        mc.estimate_mic(table, **SIMULATED, change_as=unit, n_resamples=0) for unit in ("points", "percent")
    )
    assert "The model-based MIC allows for it" in mc.report_text(points)
    assert "ceiling" in codes(percentage) and "allows for it" not in mc.report_text(percentage)
    assert "its interval allows" not in mc.report_text(points)
