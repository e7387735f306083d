"""The primary method of choices that were saved in format version 1, which left it to a rule."""

import numpy as np

from mic_core.mic.evidence import Evidence
from mic_core.specs.migration import lead_in_version_1
from mic_core.specs.study import DEFAULT_METHOD, StudySpec

_FEWEST_FOR_THE_MODEL = 50


def with_settled_lead(evidence: Evidence) -> StudySpec:
    """The spec with the method that led these very data. The file alone tells only the likely one."""
    spec = evidence.spec
    model = ["model_based"] if evidence.study.n >= _FEWEST_FOR_THE_MODEL else []
    models = ["latent", *model] if _items_agree_with_totals(evidence) else [*model, "latent"]
    if spec.lead_may_give_way:
        preferred = [spec.lead, *models, "reliability_adjusted"]
    elif spec.lead == lead_in_version_1(spec):
        preferred = [*models, "reliability_adjusted"]
    else:
        # The user has chosen another method since.
        return spec.replace(lead_is_unsettled=False)
    has_value = [key for key, fit in evidence.fits.items() if np.isfinite(fit.value)]
    lead = next((key for key in preferred if key in has_value), DEFAULT_METHOD)
    return spec.replace(lead=lead, lead_is_unsettled=False, lead_may_give_way=False)


def _items_agree_with_totals(evidence: Evidence) -> bool:
    if evidence.latent is None or evidence.model is None:
        return True
    low, high = evidence.latent.limits
    return not evidence.spec.has_entry_rule and low <= evidence.spec.sign * evidence.model.mic <= high
