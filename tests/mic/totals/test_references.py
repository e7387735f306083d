"""The model of the totals against lavaan on synthetic data, and against item-level results on outside data."""

import numpy as np
import pandas as pd
import pytest

from mic_core.mic.totals import fit_state, fit_totals
from mic_core.mic.totals.model import solve
from mic_core.mic.totals.scale import rise_in_points
from tests.support import FIRST, FIXTURES, IMPROVED, ROOT, SECOND

EXAMPLES, DATA = ROOT / "mic_core" / "examples", ROOT.parent / "shared" / "data"
LAVAAN = pd.read_csv(FIXTURES / "totals_model.csv", index_col=0)


def synthetic(name):
    table = pd.read_csv(EXAMPLES / f"synthetic_{name}.csv").dropna()
    if name == "items":
        return np.c_[table[FIRST].sum(axis=1), table[SECOND].sum(axis=1)], table["improved"].to_numpy() == 1, 0.9
    return -table.filter(like="disability").to_numpy(), table["global_rating"].isin(IMPROVED).to_numpy(), 0.85


@pytest.mark.parametrize("name", LAVAAN.index)
def test_the_normal_model_matches_lavaan(name):
    # lavaan weighs the thresholds by least squares, and we by maximum likelihood.
    visits, changed, reliability = synthetic(name)
    fit, state = fit_totals(visits, changed, reliability, 0, None), fit_state(visits[:, 1], changed, 1, 0, None)
    normal = solve(fit.basis.models.moments[:, 0], reliability)
    found = [normal.latent_mic, normal.present_state_bias, normal.anchor_reliability, state.anchor_reliability**0.5]
    assert found == pytest.approx(list(LAVAAN.loc[name]), abs=0.01)


@pytest.fixture(scope="module")
def outside():
    """Each case's items at both visits, and who changed."""
    if not DATA.exists():
        pytest.skip("The outside data sets are not here.")
    knee = pd.read_csv(DATA / "nhs_knee_2018_19.csv", usecols=lambda name: "-Op Q " in name)
    items = knee.filter(regex="^Knee Replacement (Pre|Post)-Op Q (?!Score)")
    cases = {}
    for anchor, name in (("Post-Op Q Sucess", "success"), ("Post-Op Q Satisfaction", "satisfaction")):
        kept = (items != 9).all(axis=1) & (knee[anchor] != 9)
        for cut in (1, 2, 3):
            cases[f"{name}_{cut}"] = (*(items[kept].filter(like=v) for v in ("Pre", "Post")), knee[anchor][kept] <= cut)
    mict, panas = pd.read_csv(DATA / "mict_example.csv"), pd.read_csv(DATA / "panas.csv")
    cases["mict"] = mict.filter(like="v1_"), mict.filter(like="v2_"), mict["trat"] == 1
    cases["panas"] = -panas.filter(like="T1_PA"), -panas.filter(like="T2_PA"), panas["globalPA"] <= 2
    return {name: [part.to_numpy() for part in case] for name, case in cases.items()}


def alpha(items):
    return (1 - items.var(axis=0).sum() / items.sum(axis=1).var()) / (1 - 1 / items.shape[1])


def fit_outside(case, reliability, sign=1):
    first, second, changed = case
    visits = sign * np.c_[first.sum(axis=1), second.sum(axis=1)]
    return fit_totals(visits, changed ^ (sign < 0), reliability, 4000, np.random.default_rng(0))


@pytest.mark.parametrize(
    ("case", "item_level", "prototype"),
    [
        ("success_1", 10.00, 10.22),
        ("success_2", 1.61, 1.54),
        ("satisfaction_2", 13.68, 13.81),
        ("satisfaction_3", 3.65, 3.87),
        ("mict", 2.85, 2.65),
        ("panas", 7.68, 6.98),
    ],
)
def test_the_normal_model_on_real_studies(outside, case, item_level, prototype):
    reliability = alpha(outside[case][0])
    models = fit_outside(outside[case], reliability).basis.models
    (mic,) = rise_in_points(models.heights, models.thresholds, solve(models.moments, reliability).latent_mic)
    assert mic == pytest.approx(prototype, abs=0.05)
    assert mic == pytest.approx(item_level, abs=0.75)


@pytest.mark.parametrize(
    ("case", "prototype", "conditional_score"),
    [
        ("success_1", (10.46, 10.1, 10.8), 10.38),
        ("success_2", (2.82, 2.2, 3.5), 2.62),
        ("success_3", (-1.29, -2.1, -0.4), -1.51),
        ("satisfaction_2", (13.86, 13.6, 14.1), 13.80),
        ("satisfaction_3", (4.45, 3.9, 5.0), 4.54),
    ],
)
def test_the_knee_agrees_with_a_prototype_and_with_a_method_that_assumes_no_shape(
    outside, case, prototype, conditional_score
):
    found = fit_outside(outside[case], 0.885).estimate(0.95)
    assert found.estimate == pytest.approx(prototype[0], abs=0.15)
    assert (found.low, found.high) == pytest.approx(prototype[1:], abs=0.25)
    assert found.low < conditional_score < found.high
    assert fit_outside(outside[case], 0.885, sign=-1).mic == pytest.approx(-found.estimate, abs=1e-6)


@pytest.mark.parametrize(("case", "mict"), [("satisfaction_3", 21.60), ("satisfaction_2", 32.96), ("mict", 21.05)])
def test_real_states_lie_near_the_item_level_threshold(outside, case, mict):
    _, items, acceptable = outside[case]
    assert fit_state(items.sum(axis=1), acceptable, alpha(items), 0, None).mic == pytest.approx(mict, abs=0.4)
