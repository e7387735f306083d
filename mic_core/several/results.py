"""Several results that share one report."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from functools import cached_property
from typing import Any, Generic, TypeVar, overload

import pandas as pd

from mic_core.display import Displayed
from mic_core.errors import InputError
from mic_core.mic.evidence import Evidence
from mic_core.mic.result import MicResult
from mic_core.mic.version_1 import with_settled_lead
from mic_core.several.combined import Conclusion
from mic_core.several.differences import check_one_trial
from mic_core.several.places import Place, places_of
from mic_core.specs.migration import lead_in_version_1
from mic_core.specs.saving import MOST_SPECS
from mic_core.specs.study import DEFAULT_METHOD, StudySpec
from mic_core.specs.trial import TrialSpec
from mic_core.trial.result import TrialResult
from mic_core.trial.visits import visit_name

R = TypeVar("R", bound=MicResult | TrialResult)

_ORDER_OF_ROWS = ("score", "direction", "label", "visit", "anchor")


def check_together(specs: Sequence[Any]) -> None:
    """Raise an InputError unless these specs can share one report."""
    kinds = {type(spec) for spec in specs}
    if kinds not in ({StudySpec}, {TrialSpec}):
        raise InputError("Several results must all be of one study, or all of one trial.")
    if len(specs) > MOST_SPECS:
        raise InputError(f"One report holds at most {MOST_SPECS} results, and these are {len(specs):,}.")
    if kinds == {TrialSpec}:
        check_one_trial(specs)


class Results(Sequence[R], Displayed, Generic[R]):
    """Several results from one file, in their order. `run` gives it for a list of specs, and `report_text` takes it.

    A study's results may differ in their score, anchor, follow-up visit and direction. One that also differs in another
    way, such as a filter, gets a label, and is never combined with those that lack it. A `threshold` in any of
    them is that of its score in its direction. A trial's results may differ in their follow-up visit and their
    threshold, and in nothing else.

    Parameters
    ----------
    results : iterable of MicResult, or of TrialResult
    lacking : sequence of str, optional
        Names of a study's results that were planned and are not among these. The report says that it lacks them.

    Raises
    ------
    InputError
        If the results cannot share one report.

    Examples
    --------
    >>> import mic_core as mc
    >>> patients = mc.simulate(mc.Settings(n=300)).to_frame()
    >>> spec = mc.TrialSpec(baseline="baseline", follow_up="follow_up", higher_is_better=True, threshold=10)
    >>> mc.run([spec, spec.replace(threshold=20)], patients).to_frame()["threshold"].tolist()
    [10, 20]
    """

    def __init__(self, results: Iterable[R], *, lacking: Sequence[str] = ()) -> None:
        self.lacking = tuple(lacking)
        self._results: tuple[R, ...] = tuple(results)
        check_together([getattr(result, "spec", None) for result in self._results])

    @overload
    def __getitem__(self, index: int) -> R: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[R]: ...
    def __getitem__(self, index: int | slice) -> R | Sequence[R]:
        return self._results[index]

    def __len__(self) -> int:
        return len(self._results)

    def __repr__(self) -> str:
        return f"Results({list(self._results)!r})"

    @cached_property
    def by_place(self) -> dict[Place, MicResult]:
        """A study's results, each under the names of its score, anchor, visit, direction and label."""
        studies: list[MicResult] = [result for result in self._results if isinstance(result, MicResult)]
        if not studies:
            raise InputError("Only a study's results can be combined. A trial's are in to_frame().")
        labels: dict[str, str] = {}
        for result in studies:
            labels |= result.study.selection.table.variable_labels
        specs = [result.spec for result in studies]
        if len({spec.lead for spec in specs}) > 1:
            specs = [result.spec.replace(lead_is_unsettled=_is_led_as_in_version_1(result)) for result in studies]
        return dict(zip(places_of(specs, labels), studies, strict=True))

    @cached_property
    def conclusions(self) -> list[Conclusion]:
        """One for each score and direction of a study, and for each label."""
        first_seen = {part: [getattr(place, part) for place in self.by_place] for part in _ORDER_OF_ROWS}

        def position(place: Place) -> list[int]:
            return [seen.index(getattr(place, part)) for part, seen in first_seen.items()]

        groups: dict[tuple[str, str, str], dict[Place, MicResult]] = {}
        for place in sorted(self.by_place, key=position):
            groups.setdefault((place.score, place.direction, place.label), {})[place] = self.by_place[place]
        return list(map(Conclusion, groups.values()))

    def to_frame(self) -> pd.DataFrame:
        """A row per result, unrounded.

        For a study it has the names of the result, its `estimate`, `low` and `high`, any `doubt`, the anchor's rank
        `correlation`, the 2017 estimate and the threshold for each use.

        For a trial it has the `visit` and the `threshold`, the patients with a result and the responders among them,
        and for each arm its proportion and its difference from the reference.
        """
        trials: list[TrialResult] = [result for result in self._results if isinstance(result, TrialResult)]
        if trials:
            return pd.DataFrame(map(_trial_row, trials))
        return pd.DataFrame(place._asdict() | _study_row(result) for place, result in self.by_place.items())

    @property
    def combined(self) -> pd.DataFrame:
        """A row per score and direction of a study.

        `estimate`, `low` and `high` are the means of the primary estimates and of their limits, weighted by each
        anchor's rank correlation with change. They are over the `used` results, whose anchor is adequate and whose sign
        is right. `least` and `most` are the lowest and highest of those estimates. The 2017 estimate and each method of
        the sensitivity analysis are combined over the same results, and `range_low` and `range_high` stand in if those
        share no such method. `responders` is the user's own threshold, or else `estimate` rounded to the scale. The
        differences `between_groups` are combined on their own.
        """
        return pd.DataFrame(map(_combined_row, self.conclusions))


def _is_led_as_in_version_1(result: MicResult) -> bool:
    """Whether its primary method is the one that saved choices of version 1 settle on for these data."""
    unsettled = replace(result.study, spec=result.spec.replace(lead=lead_in_version_1(result.spec)))
    return with_settled_lead(Evidence(unsettled, result.latent)).lead == result.spec.lead


def _prefixed(prefix: str, figures: dict[str, float]) -> dict[str, float]:
    return {prefix if key == "estimate" else f"{prefix}_{key}": value for key, value in figures.items()}


def _study_row(result: MicResult) -> dict[str, Any]:
    row: dict[str, Any] = {"n": result.n, "correlation": result.anchor_correlation.estimate}
    row |= {"method": result.headline_method}
    row |= asdict(result.headline) | {"doubt": result.doubt and result.doubt.name.lower()}
    row |= _prefixed(DEFAULT_METHOD, asdict(result.estimates[DEFAULT_METHOD]))
    return row | result.uses["value"].to_dict()


def _trial_row(result: TrialResult) -> dict[str, Any]:
    row = {"visit": visit_name(result.spec), "threshold": result.spec.threshold}
    row |= {"n": result.n, "responders": int(result.arms["responders"].sum())}
    row |= {f"share ({arm})": share for arm, share in result.arms["share"].items()}
    for arm, difference in result.differences.iterrows():
        row |= {f"{name} ({arm})": difference[name] for name in ("difference", "low", "high")}
    return row


def _combined_row(conclusion: Conclusion) -> dict[str, Any]:
    place, (least, most) = conclusion.place, conclusion.mic.span
    row: dict[str, Any] = {"score": place.score, "direction": place.direction, "label": place.label}
    row |= asdict(conclusion.mic.mean) | {"least": least, "most": most, "used": len(conclusion.used)}
    row |= {"left_out": len(conclusion.results) - len(conclusion.used), "method": ", ".join(conclusion.methods)}
    for key in (DEFAULT_METHOD, *conclusion.sensitivity):
        row |= _prefixed(key, asdict(conclusion.by_method(key).mean))
    if conclusion.plausible_range:
        row["range_low"], row["range_high"] = conclusion.plausible_range
    row["responders"] = conclusion.threshold
    return row | _prefixed("between_groups", asdict(conclusion.between_groups.mean))
