"""Each arm's mean scores, and the differences between them, adjusted for baseline where there is one."""

import numpy as np
import pandas as pd

from mic_core.trial.patients import TrialPatients
from mic_core.types import Array


def _scores(patients: TrialPatients, *, is_state: bool) -> tuple[dict[str, Array], Array]:
    """The scores by name, and the rows that have them all. They are in points, whatever the threshold is in."""
    visits = patients.scores.visits
    if visits is None or is_state:
        scores = {"score" if is_state else "change": patients.scores.value}
    else:
        scores = {"baseline": visits[:, 0], "follow_up": visits[:, 1], "change": visits[:, 1] - visits[:, 0]}
    return scores, (patients.arm >= 0) & ~np.isnan(list(scores.values())).any(axis=0)


def arm_means(patients: TrialPatients, *, is_state: bool) -> pd.DataFrame:
    """A row per arm: n, and each score's mean and, with "_sd", its SD."""
    scores, used = _scores(patients, is_state=is_state)
    by_arm = pd.DataFrame(scores)[used].groupby(patients.arm[used])
    table = by_arm.mean().join(by_arm.std().add_suffix("_sd")).reindex(range(len(patients.arms)))
    table.insert(0, "n", patients.count(used))
    return table.set_axis(patients.index)


def mean_differences(patients: TrialPatients, confidence_level: float, *, is_state: bool) -> pd.DataFrame:
    """Each other arm's coefficient in one least-squares fit of all arms, with its t interval."""
    from statsmodels.regression.linear_model import OLS

    scores, used = _scores(patients, is_state=is_state)
    sizes, table = patients.count(used), np.full((len(patients.arms), 3), np.nan)
    if sizes[0] and len(others := np.flatnonzero(sizes)[1:]):
        columns = [*(patients.arm[used] == arm for arm in others), np.ones(used.sum())]
        if "baseline" in scores and np.ptp(baseline := scores["baseline"][used]):
            columns.append((baseline - baseline.mean()) / baseline.std())
        outcome = scores.get("follow_up", next(iter(scores.values())))[used]
        fit = OLS(outcome, np.column_stack(columns), hasconst=True).fit()
        # The arms cannot be told apart from a baseline that is the same throughout each of them.
        if fit.model.rank == len(columns):
            table[others, 0] = fit.params[: len(others)].round(12)
            if fit.df_resid > 0:
                table[others, 1:] = fit.conf_int(1 - confidence_level)[: len(others)].round(12)
    return pd.DataFrame(table[1:], patients.index[1:], ["difference", "low", "high"])
