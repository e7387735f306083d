"""Measure how far one pilot's prediction of an interval's width lies from the width that larger studies have.

Run from the project's root: python -m scripts.pilot_spread
Every study is synthetic. The prediction is that of the primary method, the adjusted MIC (2017).
"""

import argparse
from dataclasses import replace

import pandas as pd

import mic_core as mc

PILOT_SIZE = 150
STUDY_SIZE = 600
FIRST_STUDY_SEED = 10_000
"""The larger studies share no seed with a pilot."""
CENTILES = [0.1, 0.5, 0.9]

DESIGNS = {
    "Half improved, good anchor": mc.Settings(proportion=0.5, anchor_reliability=0.8),
    "Most improved, noisy anchor": mc.Settings(proportion=0.7, anchor_reliability=0.6, present_state_bias=0.3),
    "Pain from 0 to 10": mc.Settings(
        gmic=2,
        sd_imic=0.4,
        sd_change=2,
        baseline_mean=6.5,
        baseline_sd=1.5,
        floor=0,
        ceiling=10,
        higher_is_better=False,
        proportion=0.6,
        anchor_reliability=0.6,
        present_state_bias=0.3,
    ),
    "Utility with a ceiling": mc.Settings(
        gmic=0.12,
        sd_imic=0.02,
        sd_change=0.2,
        baseline_mean=0.55,
        baseline_sd=0.2,
        ceiling=1,
        step=0.01,
        proportion=0.8,
        anchor_reliability=0.5,
        baseline_change_correlation=-0.4,
    ),
}


def analyse(settings: mc.Settings, size: int, seed: int) -> mc.MicResult:
    """One synthetic study, with the default primary method."""
    patients = mc.simulate(replace(settings, n=size), seed).to_frame()
    return mc.estimate_mic(
        patients,
        baseline="baseline",
        follow_up="follow_up",
        anchor="improved",
        changed=[1],
        unchanged=[0],
        higher_is_better=settings.higher_is_better,
        missing={"baseline": [], "follow_up": []},
        model_based=False,
    )


def real_widths(settings: mc.Settings, studies: int) -> pd.Series:
    """Each method's median width in the larger studies."""
    widths = []
    for seed in range(FIRST_STUDY_SEED, FIRST_STUDY_SEED + studies):
        estimates = analyse(settings, STUDY_SIZE, seed).to_frame()
        widths.append(estimates["high"] - estimates["low"])
    return pd.DataFrame(widths).median()


def ratios(settings: mc.Settings, pilots: int, studies: int) -> pd.Series:
    """Each pilot's predicted width over the real one. A pilot that gives no plan is missing."""
    real = real_widths(settings, studies)
    found = pd.Series(index=range(pilots), dtype=float)
    for seed in range(pilots):
        try:
            plan = mc.plan_study(analyse(settings, PILOT_SIZE, seed))
        except mc.InputError:
            continue
        method = plan.methods[0]
        found[seed] = plan.width_at(STUDY_SIZE)[method] / real[method]
    return found


def main() -> None:
    """Print the centiles of the ratio for each design, and for all of them together."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pilots", type=int, default=200, help="for each design")
    parser.add_argument("--studies", type=int, default=100, help="larger studies for each design")
    options = parser.parse_args()
    by_design = {name: ratios(settings, options.pilots, options.studies) for name, settings in DESIGNS.items()}
    by_design["All"] = pd.concat(by_design.values())
    summary = pd.DataFrame({name: found.describe(CENTILES) for name, found in by_design.items()})
    print(f"Width predicted from {PILOT_SIZE} patients, over the median width in studies of {STUDY_SIZE}")
    print(summary.loc[["count", "10%", "50%", "90%"]].T.round(2).to_string())


if __name__ == "__main__":
    main()
