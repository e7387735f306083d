"""Studies that admit only patients past a baseline score. The truth is that of the simulation."""

import numpy as np
import pandas as pd
import pytest

import mic_core as mc
from tests.support import ROOT, SIMULATED, codes, simulated

EVERYONE = simulated(n=16_000, gmic=10, proportion=0.3)
ADMITTED = EVERYONE[EVERYONE["baseline"] <= 40]
DATA = ROOT.parent / "shared" / "data"


UNASKED = SIMULATED | {"entry_rule": None, "lead": "model_based"}
LIMITED = UNASKED | {"entry_limit": 40}
DENIED = UNASKED | {"entry_rule": False}


def test_the_model_finds_the_true_mic_where_ignoring_the_rule_does_not():
    with_rule, without = (mc.estimate_mic(ADMITTED, **rule, score_reliability=0.8) for rule in (LIMITED, DENIED))
    assert with_rule.headline.estimate == pytest.approx(10, abs=0.7) and without.headline.estimate > 12.5
    assert with_rule.model_based.admitted == pytest.approx(len(ADMITTED) / len(EVERYONE), abs=0.07)
    assert without.model_based.admitted == 1
    # Measurement error has an SD of 5, whoever is admitted.
    assert with_rule.detectability.sem == pytest.approx(5, rel=0.1)


@pytest.mark.parametrize(("flip", "direction"), [(-1, "improvement"), (-1, "deterioration"), (1, "deterioration")])
def test_mirroring_the_scale_or_the_groups_mirrors_the_estimate(flip, direction):
    table = ADMITTED[:600]
    expected = mc.estimate_mic(table, **LIMITED).headline
    choices = {"higher_is_better": flip > 0, "direction": direction, "entry_limit": flip * 40}
    choices |= {"changed": [0], "unchanged": [1]} if direction == "deterioration" else {}
    mirrored = mc.estimate_mic(
        table.assign(baseline=flip * table["baseline"], follow_up=flip * table["follow_up"]), **LIMITED | choices
    )
    assert sorted(
        flip * np.array([mirrored.headline.low, mirrored.headline.estimate, mirrored.headline.high])
    ) == pytest.approx([expected.low, expected.estimate, expected.high], abs=1e-6)


def test_baselines_that_look_cut_off_are_a_finding_and_the_range_stands_in_for_the_model():
    unasked, *answered = (
        mc.estimate_mic(ADMITTED[:600], **choices | {"lead": None})
        for choices in (UNASKED, LIMITED, UNASKED | {"entry_rule": True}, DENIED)
    )
    assert "baselines_cut_off" in codes(unasked) and unasked.plausible_range and not unasked.sensitivity
    for result in answered:
        assert "baselines_cut_off" not in codes(result) and result.headline == unasked.headline
    limited, unknown_limit, denied = answered
    assert limited.sensitivity == unknown_limit.sensitivity != denied.sensitivity
    # The Methods give a limit only if the user did.
    assert ["40 or less" in mc.report_text(result) for result in answered] == [True, False, False]


def test_an_unselected_study_has_a_rule_only_if_the_user_says_so():
    for seed in range(30):
        result = mc.estimate_mic(simulated(seed, n=300), **UNASKED, n_resamples=0)
        assert result.entry is None and "baselines_cut_off" not in codes(result)
    assert mc.estimate_mic(EVERYONE[:500], **UNASKED | {"entry_rule": True}).model_based.admitted > 0.9


@pytest.mark.parametrize("n_past", [1, 30])
def test_patients_past_the_limit_are_counted_and_do_not_hide_the_rule(n_past):
    table = pd.concat([ADMITTED[:2000], EVERYONE[EVERYONE["baseline"] > 43][:n_past]])
    assert "baselines_cut_off" in codes(mc.estimate_mic(table, **UNASKED))
    result, without_them = (mc.estimate_mic(rows, **LIMITED) for rows in (table, ADMITTED[:2000]))
    assert (result.n, result.model_based.past_limit) == (2000 + n_past, n_past)
    assert result.headline == without_them.headline


def test_a_limit_that_the_baselines_contradict_is_refused():
    with pytest.raises(mc.InputError, match="The entry limit is 40, but"):
        mc.estimate_mic(EVERYONE[:500], **LIMITED)


def test_a_rule_that_cannot_be_allowed_for_is_a_finding():
    assert "entry_rule" in codes(mc.estimate_mic(ADMITTED[:300], **LIMITED | {"lead": None}, change_as="percent"))


@pytest.mark.skipif(not DATA.is_dir(), reason="the outside data are absent")
def test_real_data_against_the_prototype():
    knee, (before, after) = (
        pd.read_csv(DATA / "nhs_knee_2018_19.csv", low_memory=False),
        (f"Knee Replacement {v}-Op Q Score" for v in ("Pre", "Post")),
    )
    groups = {"anchor": "Post-Op Q Sucess", "changed": [1], "unchanged": [2, 3, 4, 5], "higher_is_better": True}
    for cut, expected in ((24, 12.13), (14, 14.33)):
        admitted = knee[knee[before] <= cut]
        result = mc.estimate_mic(
            admitted, baseline=before, follow_up=after, **groups, score_reliability=0.885, entry_limit=cut
        )
        assert result.estimates["model_based"].estimate == pytest.approx(expected, abs=0.3)
    groups |= {"changed": [1, 2], "unchanged": [3, 4, 5]}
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
            entry_limit=cut,
        )
        assert "latent" not in result.sensitivity
        assert result.sensitivity["model_based"].estimate == pytest.approx(expected, abs=0.3)
