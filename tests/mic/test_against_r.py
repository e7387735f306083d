"""references.json comes from make_references.R, which uses glm, pROC and lavaan on synthetic data."""

import pytest

import mic_core as mc
from tests.support import BACK_PAIN, FIRST, FIXTURES, FROM_R, IMPROVED, ITEMS, MIDDLE, SECOND, WORSE, mixed

CASES = {
    "improvement": BACK_PAIN,
    "deterioration": BACK_PAIN | {"changed": WORSE, "unchanged": IMPROVED + MIDDLE, "direction": "deterioration"},
    "utility": ITEMS | {"baseline": "before", "follow_up": "after", "anchor": "better", "entry_rule": False},
}


@pytest.mark.parametrize("case", CASES)
def test_estimates_and_intervals(case, back_pain):
    table = mc.read_table(FIXTURES / "synthetic_utility.csv") if case == "utility" else back_pain
    result = mc.estimate_mic(table, **CASES[case], anchor_reliability=0.6, n_resamples=10_000)
    frame = result.to_frame()
    for name, expected in FROM_R[case]["values"].items():
        assert (frame["estimate"][name] if name in frame.index else getattr(result, name)) == pytest.approx(
            expected, abs=1e-7
        )
    for name, (low, high) in FROM_R[case]["intervals"].items():
        # A limit's Monte Carlo SD is about 1.3% of the width. The ROC MIC moves in jumps.
        tolerance = (0.15 if name == "roc" else 0.05) * (high - low)
        assert list(frame.loc[name, ["low", "high"]]) == pytest.approx([low, high], abs=tolerance)


@pytest.mark.parametrize("case", ["items", "coarse_items"])
def test_item_models(case, items):
    arguments = ITEMS
    if case == "coarse_items":
        items = items.head(300).assign(**{name: (items[name] >= 2).astype(int) for name in FIRST[:2] + SECOND[:2]})
        arguments = mixed(ITEMS | {"baseline": FIRST[:4], "follow_up": SECOND[:4]})
    latent, expected = mc.estimate_latent_mic(items, **arguments), dict(FROM_R[case])
    assert list(latent.loadings.to_numpy().T.ravel()) == pytest.approx(expected.pop("loadings"), abs=1e-4)
    assert {name: getattr(latent, name) for name in expected} == pytest.approx(expected, abs=5e-4)
