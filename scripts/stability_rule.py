"""Print the simulation behind the two limits at which the model-based MIC is withheld.

Run from the project's root: python -m scripts.stability_rule
"""

from itertools import product

import numpy as np
import pandas as pd

from mic_core.mic.model_based import estimate_model_based, features
from mic_core.simulation.model import Settings, draw_patients

SAMPLES = 300
FACTORS = {
    "n": (50, 100, 200, 500),
    "sd_change": (3, 5, 10, 15),
    "reliability": (0.6, 0.8),
    "anchor_reliability": (1, 0.5, 0.3),
    "present_state_bias": (0, 0.5),
    "proportion": (0.2, 0.7, 0.85),
}


def simulate_all() -> pd.DataFrame:
    rng = np.random.default_rng(0)
    parts = []
    for levels in product(*FACTORS.values()):
        settings = Settings(**dict(zip(FACTORS, levels, strict=True)))  # type: ignore[arg-type]
        patients = draw_patients(settings, settings.mean_change, SAMPLES, settings.n, rng)
        fit = estimate_model_based(
            features(patients.baseline, patients.follow_up, patients.improved), settings.reliability
        )
        error = np.abs(fit["ungated"] - settings.gmic) / patients.change.std(axis=1)
        parts.append(pd.DataFrame(fit).assign(error=error, perfect_anchor=settings.anchor_reliability == 1))
    samples = pd.concat(parts)
    return samples[(samples["determinant"] > 0) & (samples["signal"] > 0)]


def main() -> None:
    samples = simulate_all()
    bands = samples.groupby(pd.cut(samples["signal_z"], [0, 0.5, 1, 1.5, 2, 2.5, 3, 4, np.inf]))["error"]
    print("Error, in SDs of observed change, by the denominator's distance from 0 in standard errors")
    print(bands.agg(samples="size", rmse=lambda e: (e**2).mean() ** 0.5, over_2=lambda e: (e > 2).mean()).round(3))
    print("\nShare of samples with a perfect anchor whose implied reliability is above 1 by this many standard errors")
    excess = samples.loc[samples["perfect_anchor"], "excess_z"]
    print({limit: round(float((excess > limit).mean()), 4) for limit in (0, 1.645, 2, 2.5, 3)})


if __name__ == "__main__":
    main()
