"""Bring choices that were saved in an earlier format up to date."""

from mic_core.specs.study import DEFAULT_METHOD, StudySpec


def from_version_1(spec: StudySpec, *, names_its_lead: bool) -> StudySpec:
    """Version 1 could leave the primary method to a rule. Such an analysis keeps the method that the rule gave."""
    if names_its_lead:
        return spec.replace(lead_may_give_way=True)
    return spec.replace(lead=lead_in_version_1(spec), lead_is_unsettled=True)


def lead_in_version_1(spec: StudySpec) -> str:
    """The method that led by default, as far as the choices tell. `mic/version_1.py` settles it on the data."""
    if spec.item_level:
        return "latent"
    if spec.change is None and spec.change_as == "points":
        return "model_based"
    return DEFAULT_METHOD if spec.anchor_reliability is None else "reliability_adjusted"
