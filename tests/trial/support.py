"""Small synthetic trials."""

import json

import numpy as np
import pandas as pd

from mic_core.trial.patients import evident_control
from mic_core.trial.pipeline import count_responders
from tests.support import FIXTURES

FROM_R = json.loads((FIXTURES / "responders.json").read_text())
SCORES = {"baseline": "pre", "follow_up": "post", "missing": {"pre": [], "post": []}}


def count(frame, **options):
    """If no arm is named like a control, the first in the alphabet is the reference."""
    if "reference" not in options and "arm" not in options:
        arms = sorted(frame["arm"].dropna().unique())
        options["reference"] = None if evident_control(list(map(str, arms))) is not None else arms[0]
    return count_responders(frame, **{**SCORES, "arm": "arm", "threshold": 5, "higher_is_better": True, **options})


def from_changes(**arms):
    """Everyone begins at 20. NaN is a dropout."""
    rows = [(arm, 20, 20 + change) for arm, changes in arms.items() for change in changes]
    return pd.DataFrame(rows, columns=["arm", "pre", "post"])


def from_counts(responders, n):
    """A treated arm and a control arm, whose responders rise by exactly 5."""
    treated, control = (np.repeat([5, 4], [x, size - x]) for x, size in zip(responders, n, strict=True))
    return from_changes(treated=treated, control=control)
