"""The logistic regressions whose coefficients are reported, fitted by statsmodels on the table of counts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.linalg import block_diag

from mic_core.mic.evidence import Evidence


@dataclass(frozen=True, eq=False)
class Regression:
    coefficients: pd.DataFrame
    """Rows are (subgroup, term). Subgroup 0 has an intercept and a slope, and the others differences from those."""
    p_value: float
    """Wald test that no subgroup differs from the first. NaN for one group."""


def fit_regression(studies: Sequence[Evidence]) -> Regression:
    """Regress the anchor on change, on the user's scale. Several studies give Terluin 2015's model with a covariate."""
    from statsmodels.genmod.families import Binomial
    from statsmodels.genmod.generalized_linear_model import GLM

    unit = studies[0].summary.sd_change
    blocks = [np.column_stack([np.ones_like(r.counts.values), r.study.sign * r.counts.values / unit]) for r in studies]
    design = block_diag(*blocks)
    design[:, :2] = np.vstack(blocks)
    outcomes = np.vstack([np.column_stack([r.counts.changed[0], r.counts.unchanged[0]]) for r in studies])
    # A row per cell, not per change: statsmodels takes a saturated table of shares for perfect separation.
    weights, changed = outcomes.ravel(), np.tile([1.0, 0.0], len(outcomes))
    seen = weights > 0
    fit = GLM(changed[seen], np.repeat(design, 2, axis=0)[seen], Binomial(), freq_weights=weights[seen]).fit(tol=1e-10)

    per_point = np.tile([1, 1 / unit], len(studies))
    low, high = fit.conf_int(1 - studies[0].spec.confidence_level).T * per_point
    coefficients = pd.DataFrame(
        {"estimate": fit.params * per_point, "se": fit.bse * per_point, "low": low, "high": high},
        index=pd.MultiIndex.from_product([range(len(studies)), ["intercept", "slope"]]),
    )
    differences = np.eye(design.shape[1])[2:]
    return Regression(
        coefficients, float(fit.wald_test(differences, scalar=True).pvalue) if len(differences) else np.nan
    )
