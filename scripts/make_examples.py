"""Make the synthetic examples that ship with the dashboard. None of them describes a real person or a real test.

Run from the project's root: python -m scripts.make_examples
"""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import ndtr

from mic_core.types import Array

FOLDER = Path(__file__).parent.parent / "mic_core" / "examples"

RATINGS = (
    *("Worse than ever", "Much worse", "Slightly worse", "No change"),
    *("Slightly improved", "Much improved", "Completely recovered"),
)
RATING_LIMITS = (-22, -13, -5, 4, 12, 32)
"""The felt improvement at which each rating gives way to the next. "Much improved" starts at the true MIC, 12."""


LOADINGS = np.array([1.4, 1.1, 1.6, 0.9, 1.3, 1.2, 1.5, 1.0])
THRESHOLDS = np.array([-1.6, -0.4, 0.8, 2.0]) + np.linspace(-0.5, 0.9, 8)[:, None]
LATENT_MIC, ANCHOR_RELIABILITY, PRESENT_STATE_BIAS = 0.5, 0.55, 0.25

# Name, whether higher is better, mean, SD, retest reliability, practice effect, decimals.
TESTS = (
    ("Word memory", True, 84, 8, 0.62, 1.5, 0),
    ("Design memory", True, 74, 10, 0.66, 2.0, 0),
    ("Processing speed", True, 39, 6, 0.80, 1.0, 1),
    ("Reaction time", False, 0.59, 0.07, 0.70, -0.01, 3),
    ("Balance errors", False, 13, 4, 0.72, -0.5, 0),
)


def back_pain() -> pd.DataFrame:
    """A study that went well: a reliable score, a good anchor, and the same true MIC in both subgroups."""
    rng = np.random.default_rng(8)
    parts = []
    for phase, n, mean_baseline, mean_improvement in (("Acute", 304, 56, 18), ("Chronic", 138, 60, 10)):
        true_baseline = rng.normal(mean_baseline, 14, n)
        improvement = mean_improvement + 0.2 * (true_baseline - mean_baseline) + rng.normal(0, 13, n)
        felt = improvement + rng.normal(0, 6, n)
        rating = np.array(RATINGS)[np.digitize(felt, RATING_LIMITS)]
        true_scores = {"disability_baseline": true_baseline, "disability_follow_up": true_baseline - improvement}
        # This much error gives a reliability of 0.9.
        scores = {name: np.clip(np.round(true + rng.normal(0, 4.8, n)), 0, 100) for name, true in true_scores.items()}
        parts.append(pd.DataFrame({"phase": phase, **scores, "global_rating": rating}))
    study = pd.concat(parts).sample(frac=1, random_state=rng).reset_index(drop=True)
    study = study.astype({"disability_follow_up": "Int64"})
    study.loc[[17, 120, 233, 301], "disability_follow_up"] = pd.NA
    study.loc[[58, 377], "global_rating"] = None
    study.insert(0, "synthetic_id", study.index + 1)
    return study


def subscales(n: int = 600) -> pd.DataFrame:
    """Pain and function follow one recovery, which patients rate at two visits. Sleep follows it only loosely."""
    rng = np.random.default_rng(5)
    # The mean at baseline, the points per unit of recovery, and the SD of change that is the subscale's own.
    scales = {"pain": (62, -12, 4), "function": (42, 10, 4), "sleep": (52, 3, 9)}
    levels = {name: rng.normal(mean, 12, n) for name, (mean, _, _) in scales.items()}

    def recorded(true_scores: Array) -> Array:
        """This much error gives a reliability of 0.9."""
        return np.clip(np.round(true_scores + rng.normal(0, 4, n)), 0, 100)

    table = pd.DataFrame(
        {"synthetic_id": np.arange(1, n + 1)} | {f"{name}_baseline": recorded(levels[name]) for name in scales}
    )
    lasting = rng.normal(size=n)
    for visit, mean_recovery, dropouts in (("3m", 0.9, 20), ("12m", 1.2, 55)):
        recovery = mean_recovery + 0.8 * lasting + 0.6 * rng.normal(size=n)
        columns = {
            f"{name}_{visit}": recorded(levels[name] + per_unit * recovery + rng.normal(0, own_sd, n))
            for name, (_, per_unit, own_sd) in scales.items()
        }
        answers = np.array(["Much worse", "A little worse", "No change", "A little better", "Much better"])
        columns[f"change_{visit}"] = answers[np.digitize(recovery + rng.normal(0, 0.5, n), [-1.3, -0.4, 0.7, 1.6])]
        columns[f"success_{visit}"] = np.where(recovery + rng.normal(0, 0.7, n) > 0.9, "Yes", "No")
        table = table.join(pd.DataFrame(columns).drop(rng.choice(n, dropouts, replace=False)))
    return table


def item_study(n: int, seed: int) -> pd.DataFrame:
    """Eight items answered 0 to 4 at two visits, from the model that the item-level analysis fits."""
    rng = np.random.default_rng(seed)
    before = rng.normal(size=n)
    change = 0.85 - 0.3 * before + 0.85 * rng.normal(size=n)
    perceived = change + PRESENT_STATE_BIAS * before
    noise_sd = np.hypot(PRESENT_STATE_BIAS - 0.3, 0.85) * np.sqrt(1 / ANCHOR_RELIABILITY - 1)
    lasting = np.sqrt(0.2) * rng.normal(size=(n, len(LOADINGS)))
    columns: dict[str, Array] = {"synthetic_id": np.arange(1, n + 1)}
    for visit, trait in (("baseline", before), ("follow_up", before + change)):
        responses = trait[:, None] * LOADINGS + lasting + np.sqrt(0.8) * rng.normal(size=lasting.shape)
        for item, answers in enumerate((responses[:, :, None] > THRESHOLDS).sum(axis=2).T, 1):
            columns[f"mobility_{item}_{visit}"] = answers
    return pd.DataFrame(columns | {"improved": (perceived + noise_sd * rng.normal(size=n) > LATENT_MIC).astype(int)})


def item_study_mic() -> float:
    """The true MIC of `item_study`, in points of the sum."""
    sums = [
        ndtr((LOADINGS[:, None] * mean - THRESHOLDS) / np.hypot(LOADINGS, 1)[:, None]).sum() for mean in (0, LATENT_MIC)
    ]
    return float(sums[1] - sums[0])


def retested(n: int, injured: int, seed: int) -> pd.DataFrame:
    """People who took five tests twice. The first `injured` truly decline."""
    rng = np.random.default_rng(seed)
    first, second = (0.45 * rng.normal(size=(n, 1)) + 0.893 * rng.normal(size=(n, len(TESTS))) for _ in range(2))
    columns: dict[str, Array] = {"synthetic_id": np.arange(1, n + 1)}
    for test, (name, higher, mean, sd, r, practice, decimals) in enumerate(TESTS):
        retest = r * first[:, test] + np.sqrt(1 - r**2) * second[:, test] - 1.1 * (np.arange(n) < injured)
        for visit, centre, standard in (("baseline", mean, first[:, test]), ("retest", mean + practice, retest)):
            columns[f"{name} {visit}"] = np.round(centre + (sd if higher else -sd) * standard, decimals)
    return pd.DataFrame(columns)


def athlete() -> pd.DataFrame:
    rows = [
        {"test": name, "better": "higher" if higher else "lower", "mean_1": mean, "sd_1": sd, "reliability": r}
        | {"mean_2": mean + practice, "sd_2": sd, "n": 120}
        for name, higher, mean, sd, r, practice, _ in TESTS
    ]
    return pd.DataFrame(rows).assign(baseline=[88, 76, 41.5, 0.56, 11], retest=[74, 75, 40.2, 0.67, 13])


def examples() -> dict[str, pd.DataFrame]:
    squad = retested(24, injured=5, seed=4)
    squad.loc[[3, 14], "Balance errors retest"] = np.nan
    return {
        "synthetic_back_pain.csv": back_pain(),
        "synthetic_subscales.csv": subscales(),
        "synthetic_items.csv": item_study(800, seed=3),
        "synthetic_controls.csv": retested(120, injured=0, seed=1),
        "synthetic_squad.csv": squad,
        "synthetic_athlete.csv": athlete(),
    }


if __name__ == "__main__":
    for file_name, frame in examples().items():
        frame.to_csv(FOLDER / file_name, index=False, float_format="%g")
