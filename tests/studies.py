"""Synthetic studies as researchers code them, each with what a few lines of numpy and statsmodels make of it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import statsmodels.api as sm

SCALES = [(0, 10, 0), (0, 100, 0), (0, 1, 3), (-60, -10, 1), (-20, 20, 0)]
"""The lowest score, the highest, and the decimals."""
ANCHORS = ["signed", "rising", "reversed", "english", "signed", "other language"]
NAMES = [("pre", "post"), ("Score T0", "Score T1"), ("kos_baseline", "kos_wk12"), ("Before", "After")]
DEGREES = ["A little", "Somewhat", "Moderately", "A good deal", "Much", "Very much", "Completely"]


@dataclass
class Study:
    data: bytes
    is_long: bool
    higher_is_better: bool
    threshold: float
    """The size of the change that counts as a response."""
    improved: list
    """The anchor's answers that count, as the file spells them."""
    n: int
    adjusted: float
    responders: dict
    """By arm: the responders, the patients with a result, and all patients."""


def spelled(kind, steps):
    """The answer for each step, where 0 is no change."""
    if kind == "signed":
        return list(steps)
    if kind in ("rising", "reversed"):
        return list(range(1, len(steps) + 1))[:: 1 if kind == "rising" else -1]
    if kind == "english":
        return [f"{DEGREES[abs(s) - 1]} {'better' if s > 0 else 'worse'}" if s else "No change" for s in steps]
    return [f"{'Beter' if s > 0 else 'Slechter'} {'abcdefg'[abs(s) - 1]}" if s else "Gelijk" for s in steps]


def make_study(seed):
    rng = np.random.default_rng(seed)
    (low, high, decimals), kind = SCALES[seed % 5], ANCHORS[seed % 6]
    n, sign, span, count = rng.integers(90, 260), rng.choice([1, -1]), high - low, 2 + seed % 14
    arm = rng.permutation(np.resize(["Placebo", "Active"], n))
    true, gain = rng.normal(0.5 - 0.07 * sign, 0.13, n), rng.normal(0.06 + 0.07 * (arm == "Active"), 0.13)
    pre, post = (
        (low + span * (level + rng.normal(0, 0.05, n))).clip(low, high).round(decimals)
        for level in (true, true + sign * gain)
    )
    steps = np.arange(count) - (count - 1) // 2
    felt = pd.qcut(gain + rng.normal(0, 0.1, n), count, labels=False)
    answers = spelled(kind, steps.tolist())
    rating = np.array(answers, object)[felt]
    dropout = rng.random(n) < 0.12
    post[dropout], rating[dropout | (rng.random(n) < 0.04)] = np.nan, None

    people = {"Patient ID": [f"P{number:03}" for number in range(n)], "Group": arm}
    if is_long := bool(rng.random() < 0.4):
        first = pd.DataFrame({**people, "Visit": "Baseline", "Score": pre})
        second = pd.DataFrame({**people, "Visit": "Month 3", "Score": post, "Global rating": rating})[~dropout]
        table = pd.concat([first, second]).sample(frac=1, random_state=seed)
    else:
        table = pd.DataFrame({**people, **dict(zip(NAMES[seed % 4], (pre, post), strict=True)), "GROC": rating})
    data = table.to_csv(index=False, **({"sep": ";", "decimal": ","} if seed % 3 == 0 else {})).encode()

    change, used = (sign * (post - pre)).round(6), pd.notna(rating)
    x, y = change[used], (steps[felt] > 0)[used]
    intercept, slope = sm.Logit(y.astype(float), sm.add_constant(x)).fit(disp=0).params
    log_odds = np.log(y.mean() / (1 - y.mean()))
    adjusted = (log_odds - intercept) / slope - (0.090 + 0.103 * np.corrcoef(x, y)[0, 1]) * x.std(ddof=1) * log_odds
    threshold = span / 10
    responders = {
        name: ((change[arm == name] >= threshold).sum(), (~dropout[arm == name]).sum(), (arm == name).sum())
        for name in ("Placebo", "Active")
    }
    improved = [answer for answer, step in zip(answers, steps, strict=True) if step > 0]
    return Study(data, is_long, bool(sign > 0), threshold, improved, used.sum(), sign * adjusted, responders)
