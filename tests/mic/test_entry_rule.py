"""Studies that admit only patients past a baseline score. The truth is that of the simulation."""

import numpy as np
import pandas as pd
import pytest

import mic_core as mc
from tests.support import ROOT, SIMULATED, codes, simulated

EVERYONE = simulated(n=16_000, gmic=10, proportion=0.3)
ADMITTED = EVERYONE[EVERYONE["baseline"] <= 40]
DATA = ROOT.parent / "shared" / "data"


def test_the_model_finds_the_true_mic_where_ignoring_the_rule_does_not():
    with_rule, without = (
        mc.estimate_mic(ADMITTED, **SIMULATED, score_reliability=0.8, entry_rule=rule) for rule in (None, False)
    )
    assert with_rule.headline.estimate == pytest.approx(10, abs=0.7) and without.headline.estimate > 12.5
    assert with_rule.model_based.admitted == pytest.approx(len(ADMITTED) / len(EVERYONE), abs=0.07)
    assert without.model_based.admitted == 1
    assert "admitted only patients with a baseline of 40 or less" in mc.report_text(with_rule)
    # Measurement error has an SD of 5, whoever is admitted.
    assert with_rule.detectability.sem == pytest.approx(5, rel=0.1)


@pytest.mark.parametrize(("flip", "direction"), [(-1, "improvement"), (-1, "deterioration"), (1, "deterioration")])
def test_mirroring_the_scale_or_the_groups_mirrors_the_estimate(flip, direction):
    table = ADMITTED[:600]
    expected = mc.estimate_mic(table, **SIMULATED).headline
    choices = {"higher_is_better": flip > 0, "direction": direction}
    choices |= {"changed": [0], "unchanged": [1]} if direction == "deterioration" else {}
    mirrored = mc.estimate_mic(
        table.assign(baseline=flip * table["baseline"], follow_up=flip * table["follow_up"]), **SIMULATED | choices
    )
    assert sorted(
        flip * np.array([mirrored.headline.low, mirrored.headline.estimate, mirrored.headline.high])
    ) == pytest.approx([expected.low, expected.estimate, expected.high], abs=1e-6)


def test_an_unselected_study_has_no_rule_unless_the_user_says_so():
    assert all(mc.estimate_mic(simulated(seed, n=100), **SIMULATED, n_resamples=0).entry is None for seed in range(30))
    assert mc.estimate_mic(EVERYONE[:500], **SIMULATED, entry_rule=True).model_based.admitted > 0.9


def test_a_rule_that_cannot_be_allowed_for_is_a_finding():
    assert "entry_rule" in codes(mc.estimate_mic(ADMITTED[:300], **SIMULATED, change_as="percent"))


@pytest.mark.skipif(not DATA.is_dir(), reason="the outside data are absent")
def test_real_data_against_the_prototype():
    knee, (before, after) = (
        pd.read_csv(DATA / "nhs_knee_2018_19.csv", low_memory=False),
        (f"Knee Replacement {v}-Op Q Score" for v in ("Pre", "Post")),
    )
    groups = {"anchor": "Post-Op Q Sucess", "changed": [1], "unchanged": [2, 3, 4, 5], "higher_is_better": True}
    for cut, expected in ((24, 12.13), (14, 14.33)):
        result = mc.estimate_mic(
            knee[knee[before] <= cut], baseline=before, follow_up=after, **groups, score_reliability=0.885
        )
        assert result.headline.estimate == pytest.approx(expected, abs=0.3)
    groups |= {"changed": [1, 2], "unchanged": [3, 4, 5]}
    uses = mc.estimate_mic(knee, baseline=before, follow_up=after, **groups, score_reliability=0.885).uses
    assert uses["value"].tolist() == pytest.approx([2, 8, 4.9867], abs=1e-4)
    mood = pd.read_csv(DATA / "panas.csv")
    items = {visit: list(mood.filter(like=f"T{n}_PA")) for n, visit in enumerate(("baseline", "follow_up"), 1)}
    for cut, expected in ((25, -7.07), (30, -7.61)):
        table = mood[mood[items["baseline"]].sum(axis=1) >= cut]
        result = mc.estimate_mic(
            table,
            **items,
            **groups | {"anchor": "globalPA"},
            direction="deterioration",
            score_reliability=0.885,
            item_level=True,
        )
        assert (result.headline_method, result.headline.estimate) == ("model_based", pytest.approx(expected, abs=0.3))
