"""What each model of reliable change is called, what it suits, and how it is defined."""

import re
from collections.abc import Iterable

from mic_core.errors import listed

MODEL_NAMES = {
    "jacobson_truax": "Jacobson–Truax",
    "chelune": "Chelune",
    "iverson": "Iverson",
    "temkin": "Temkin",
    "mcsweeny": "McSweeny",
    "crawford": "Crawford",
}

MODEL_NOTES = {
    "jacobson_truax": "Suits tests without a practice effect, when only an SD and a reliability are published.",
    "chelune": "Subtracts the mean practice effect. Suits norms that give both means but one SD.",
    "iverson": "Subtracts the mean practice effect, and uses both SDs. Suits norms whose spread changes at retest.",
    "temkin": "Uses the SD of the reference group's own changes. Suits people with ordinary baselines.",
    "mcsweeny": "Predicts the retest from the baseline. Suits very high or low baselines, given large norms.",
    "crawford": "Predicts the retest from the baseline, and allows for the norms' size. Suits norms of any size.",
}

_PRACTICE = "predicts the baseline plus the reference group's mean change"
_REGRESSION = "predicts the retest from the reference group's regression on the baseline"
MODEL_DEFINITIONS = {
    "jacobson_truax": "predicts no change, with SE = SD₁ √(2 (1 − r))",
    "chelune": f"{_PRACTICE}, with SE = SD₁ √(2 (1 − r))",
    "iverson": f"{_PRACTICE}, with SE = √((SD₁² + SD₂²)(1 − r))",
    "temkin": f"{_PRACTICE}, with the SD of that group's changes as the SE",
    "mcsweeny": f"{_REGRESSION}, with SE = SD₂ √(1 − r²)",
    "crawford": f"{_REGRESSION}, with the standard error of prediction for a new person, and takes the cutoff with the "
    "same tail probability from Student's t on n − 2 degrees of freedom",
}
"""Each ends a sentence that starts with the model's name."""

_SYMBOLS = {"SD₁": "baseline SD", "SD₂": "retest SD", "r": "retest reliability", "n": "size"}


def symbols_sentence(models: Iterable[str]) -> str:
    """What the symbols in these models' definitions stand for. Empty if they have none."""
    words = set(re.findall(r"[A-Za-z₁₂]+", " ".join(MODEL_DEFINITIONS[model] for model in models)))
    used = {symbol: meaning for symbol, meaning in _SYMBOLS.items() if symbol in words}
    if not used:
        return ""
    verb = "is" if len(used) == 1 else "are"
    return f"Here {listed(used)} {verb} the reference group's {listed(used.values())}."
