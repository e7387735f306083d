"""How often the item-level intervals hold the truth, in synthetic studies of eight items.

Run from the project's root: python -m scripts.item_coverage
"""

import pandas as pd

import mic_core as mc
from scripts.make_examples import ANCHOR_RELIABILITY, PRESENT_STATE_BIAS, item_study, item_study_mic

STUDIES, SIZES = 300, (150, 500)


def analyse(n: int, seed: int) -> mc.LatentResult:
    first, second = ([f"mobility_{item}_{visit}" for item in range(1, 9)] for visit in ("baseline", "follow_up"))
    return mc.estimate_latent_mic(
        item_study(n, seed),
        baseline=first,
        follow_up=second,
        anchor="improved",
        changed=[1],
        unchanged=[0],
        higher_is_better=True,
        scale=(0, 4),
    )


def coverage(n: int, studies: int = STUDIES) -> pd.Series:
    """By quantity, among the studies that give an estimate. Their share is "estimated"."""
    truth = {
        "mic": item_study_mic(),
        "anchor_reliability": ANCHOR_RELIABILITY,
        "present_state_bias": PRESENT_STATE_BIAS,
    }
    held = []
    for seed in range(studies):
        try:
            table = analyse(n, seed).to_frame()
        except mc.InputError:
            continue
        held.append({key: table.at[key, "low"] <= value <= table.at[key, "high"] for key, value in truth.items()})
    return pd.DataFrame(held).assign(estimated=len(held) / studies).mean()


if __name__ == "__main__":
    print(pd.DataFrame({n: coverage(n) for n in SIZES}).round(3))
