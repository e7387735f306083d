"""What may differ between a trial's results that share a report."""

from collections.abc import Sequence
from dataclasses import fields

from mic_core.errors import InputError, listed
from mic_core.several.parts import BY_COLUMN
from mic_core.specs.trial import TrialSpec
from mic_core.trial.visits import at_columns, later_columns, visit_of

_MAY_DIFFER = ("threshold", "threshold_interval", "threshold_source", *BY_COLUMN, "visit_names", "confirmed", "digest")


def check_one_trial(specs: Sequence[TrialSpec]) -> None:
    """One report has one Methods section, so its results may differ in their visit and their threshold alone."""
    first = specs[0]
    for spec in specs[1:]:
        is_like = spec.is_state == first.is_state and len(later_columns(spec)) == len(later_columns(first))
        visit = first.reshaping.get("follow_up", visit_of(first))
        moved = at_columns(spec, visit, later_columns(first)) if is_like else spec
        shared = [declared.name for declared in fields(first) if declared.name not in _MAY_DIFFER]
        if names := [name for name in shared if getattr(first, name) != getattr(moved, name)]:
            raise InputError(
                f"These results differ in more than their follow-up visit and their threshold: in {listed(names)}. "
                "So they cannot share one report."
            )
    visits, thresholds = {visit_of(spec) for spec in specs}, {spec.threshold for spec in specs}
    if len({(visit_of(spec), spec.threshold) for spec in specs}) < len(specs):
        raise InputError("Two of these results are for the same follow-up visit, so they cannot share one report.")
    if len(visits) * len(thresholds) > len(specs):
        raise InputError("These results can share one report only if each threshold is counted at each visit.")
