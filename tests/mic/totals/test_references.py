"""The model of the totals against lavaan on synthetic data, and against item-level results on outside data."""

import numpy as np
import pandas as pd
import pytest

from mic_core.mic.totals import fit_state, fit_totals
from tests.support import FIRST, FIXTURES, IMPROVED, ROOT, SECOND

EXAMPLES, DATA = ROOT / "mic_core" / "examples", ROOT.parent / "shared" / "data"
LAVAAN = pd.read_csv(FIXTURES / "totals_model.csv", index_col=0)


def synthetic(name):
    table = pd.read_csv(EXAMPLES / f"synthetic_{name}.csv").dropna()
    if name == "items":
        return np.c_[table[FIRST].sum(axis=1), table[SECOND].sum(axis=1)], table["improved"].to_numpy() == 1, 0.9
    return -table.filter(like="disability").to_numpy(), table["global_rating"].isin(IMPROVED).to_numpy(), 0.85


@pytest.mark.parametrize("name", LAVAAN.index)
def test_it_matches_lavaan(name):
    # lavaan weighs the thresholds by least squares, and we by maximum likelihood.
    visits, changed, reliability = synthetic(name)
    fit, state = fit_totals(visits, changed, reliability, 0, None), fit_state(visits[:, 1], changed, 1, 0, None)
    found = [fit.latent_mic, fit.present_state_bias, fit.anchor_reliability, state.anchor_reliability**0.5]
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


@pytest.mark.parametrize(
    ("case", "item_level", "prototype", "unknown_reliability"),
    [
        ("success_1", 10.00, 10.22, (10.4, 9.9, 11.3)),
        ("success_2", 1.61, 1.54, (1.9, 0.8, 3.8)),
        ("satisfaction_2", 13.68, 13.81, (13.9, 13.6, 14.4)),
        ("satisfaction_3", 3.65, 3.87, (4.2, 3.2, 5.8)),
        ("mict", 2.85, 2.65, (3.7, 2.3, 5.0)),
        ("panas", 7.68, 6.98, (6.1, 3.6, 8.5)),
    ],
)
def test_real_studies(outside, case, item_level, prototype, unknown_reliability):
    first, second, changed = outside[case]
    fit = fit_totals(
        np.c_[first.sum(axis=1), second.sum(axis=1)], changed, alpha(first), 4000, np.random.default_rng(0)
    )
    assert fit.mic == pytest.approx(prototype, abs=0.05)
    mic, draws = fit.at_reliability(None)
    low, high = np.quantile(draws, [0.025, 0.975])
    assert (mic, low, high) == pytest.approx(unknown_reliability, abs=0.3)
    assert low < item_level < high


@pytest.mark.parametrize(("case", "mict"), [("satisfaction_3", 21.60), ("satisfaction_2", 32.96), ("mict", 21.05)])
def test_real_states_lie_near_the_item_level_threshold(outside, case, mict):
    _, items, acceptable = outside[case]
    assert fit_state(items.sum(axis=1), acceptable, alpha(items), 0, None).mic == pytest.approx(mict, abs=0.4)
