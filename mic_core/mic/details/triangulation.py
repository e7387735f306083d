"""All the estimates side by side, as papers give them. The author judges among them."""

from collections.abc import Mapping
from dataclasses import asdict

import numpy as np
import pandas as pd

from mic_core.intervals import Estimate
from mic_core.mic.classic.coverage import mean_interval_holds
from mic_core.mic.details.answers import median_with_interval
from mic_core.mic.details.reliability import Detectability
from mic_core.mic.details.uses import difference_between_answers
from mic_core.mic.evidence import Evidence
from mic_core.mic.fitting.data import Input
from mic_core.mic.fitting.method import Kind
from mic_core.mic.methods import METHODS

SD_FRACTIONS = (0.2, 0.3, 0.5)
"""Half an SD is from Norman 2003. The other two are conventions."""


def triangulation_frame(
    evidence: Evidence, estimates: Mapping[str, Estimate], detectability: Detectability | None
) -> pd.DataFrame:
    """`MicResult.triangulation`."""
    study = evidence.study
    rows = {key: (METHODS[key].kind, estimate) for key, estimate in estimates.items() if METHODS[key].is_mic}
    if Input.CHANGE in evidence.inputs:
        rows["minimal_median"] = Kind.MINIMAL_ANSWER, _median_of_minimal_answer(evidence)
        rows["between_groups"] = Kind.BETWEEN_GROUPS, difference_between_answers(study)
    if {Input.CHANGE, Input.SCORES} <= evidence.inputs and study.scores.visits is not None:
        sd = float(study.scores.visits[:, 0].std(ddof=1))
        rows |= {f"sd_{fraction}": (Kind.DISTRIBUTION, Estimate(fraction * sd)) for fraction in SD_FRACTIONS}
    if detectability:
        rows["sem"] = Kind.DISTRIBUTION, Estimate(detectability.sem)
        rows["sdc"] = Kind.DISTRIBUTION, Estimate(detectability.smallest)
    keys = sorted(rows, key=lambda key: list(Kind).index(rows[key][0]))
    records = [{"kind": rows[key][0].value, **asdict(rows[key][1])} for key in keys]
    return pd.DataFrame(records, pd.Index(keys, name="method"))


def _median_of_minimal_answer(evidence: Evidence) -> Estimate:
    study = evidence.study
    changes = study.scores.value[study.answers.rows_with([evidence.neighbours.minimal])]
    if not len(changes):
        return Estimate(np.nan)
    median = median_with_interval(changes, study.spec.confidence_level)
    has_interval = mean_interval_holds(len(changes)) and study.spec.n_resamples
    return median if has_interval else Estimate(median.estimate)
