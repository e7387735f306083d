"""Which fields of their specs may differ between results that share a report."""

from collections.abc import Collection, Sequence
from dataclasses import fields

from mic_core.errors import InputError, listed
from mic_core.specs.base import Spec
from mic_core.specs.frozen import thaw
from mic_core.specs.migration import lead_in_version_1
from mic_core.specs.study import StudySpec
from mic_core.specs.trial import TrialSpec
from mic_core.trial.visits import at_columns, later_columns, visit_of

LATER_COLUMNS = ("follow_up", "change", "score")
"""These name the score's columns at the follow-up visit."""
OF_A_SCORE = (
    *LATER_COLUMNS,
    *("baseline", "change_reversed", "scale", "change_as", "combine", "reverse", "prorate", "points", "confirmed"),
    *("higher_is_better", "instrument", "unit", "score_reliability", "entry_rule", "entry_limit", "item_level"),
)
OF_A_CUT = ("direction", "changed", "unchanged", "minimal")
"""These belong to an anchor in one direction."""
OF_AN_ANCHOR = (
    *OF_A_CUT,
    *("anchor", "anchor_baseline", "labels", "order", "no_change"),
    *("anchor_reliability", "anchor_wording", "anchor_respondent"),
)
OF_A_VISIT = ("time_between",)
OF_A_THRESHOLD = ("threshold", "threshold_interval", "threshold_source")
BY_COLUMN = ("missing", "real", "column_names", "value_names")
"""These hold an entry for each of the columns that a result uses."""
_ANSWERS_AND_NAMES = (*BY_COLUMN, "visit_names")


def differing(one: Spec, other: Spec, *, but_not: Collection[str] = ()) -> list[str]:
    """The names of the fields in which two specs of one kind differ. A long file's follow-up visit does not count."""

    def value(spec: Spec, name: str) -> object:
        return thaw(spec.reshaping) | {"follow_up": None} if name == "reshaping" else getattr(spec, name)

    names = (declared.name for declared in fields(one) if declared.compare and declared.name not in but_not)
    return [name for name in names if value(one, name) != value(other, name)]


def differing_in_common_choices(one: StudySpec, other: StudySpec) -> list[str]:
    """The differences that neither the score, the anchor nor the visit accounts for.

    A threshold belongs to a score in one direction. Saved choices of version 1 left the primary method to a rule, which
    was one choice even where it gave two methods.
    """
    ignored = [*OF_A_SCORE, *OF_AN_ANCHOR, *OF_A_VISIT, *_ANSWERS_AND_NAMES, "threshold"]
    ignored += ["lead_is_unsettled", "lead_may_give_way"]
    if all(spec.lead_is_unsettled or spec.lead == lead_in_version_1(spec) for spec in (one, other)):
        ignored.append("lead")
    return differing(one, other, but_not=ignored)


def check_one_trial(specs: Sequence[TrialSpec]) -> None:
    """One report has one Methods section, so its results may differ in their visit and their threshold alone."""
    first = specs[0]
    for spec in specs[1:]:
        is_like = spec.is_state == first.is_state and len(later_columns(spec)) == len(later_columns(first))
        moved = at_columns(spec, visit_of(first), later_columns(first)) if is_like else spec
        if names := differing(first, moved, but_not=(*OF_A_THRESHOLD, *_ANSWERS_AND_NAMES, "confirmed")):
            raise InputError(
                f"These results differ in more than their follow-up visit and their threshold: in {listed(names)}. "
                "So they cannot share one report."
            )
    visits, thresholds = {visit_of(spec) for spec in specs}, {spec.threshold for spec in specs}
    if len({(visit_of(spec), spec.threshold) for spec in specs}) < len(specs):
        raise InputError("Two of these results are for the same follow-up visit, so they cannot share one report.")
    if len(visits) * len(thresholds) > len(specs):
        raise InputError("These results can share one report only if each threshold is counted at each visit.")
