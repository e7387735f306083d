"""A threshold that the user moves: where it can stand, who reaches it there, and the result that it gives."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mic_core.mic.analysis import analyse
from mic_core.mic.details.uses import steps_of
from mic_core.mic.evidence import Evidence
from mic_core.mic.findings import FindingCode
from mic_core.mic.result import MicResult
from mic_core.mic.study import Study
from mic_core.types import Array

_MOST_POSITIONS = 300
_OUTLYING = 0.005
"""On a scale with too many steps, the positions leave out this share of the patients at each end."""
_FROM_EARLIER_STEPS = (FindingCode.NO_ITEM_LEVEL, FindingCode.NO_SUBGROUPS)


def with_threshold(result: MicResult, threshold: float | None) -> MicResult:
    """What `run` gives for the same spec with another threshold. No fit depends on that, so none is repeated."""
    spec = result.spec.replace(threshold=threshold)
    study = replace(result.study, spec=spec)
    evidence = Evidence(study)
    vars(evidence).update(vars(result.evidence), study=study, spec=spec)
    notes = [finding for finding in result.findings if finding.code in _FROM_EARLIER_STEPS]
    return replace(analyse(evidence, notes), subgroups=result.subgroups)


def threshold_positions(study: Study) -> list[float]:
    """The scale's steps as they are printed, from the lowest, as far as the patients reach.

    Those of a change all lie in the study's direction. A very fine scale gives every 2nd, 5th or 10th step, and so on.
    """
    steps = steps_of(study)
    places = (study.scores.value - steps.origin) / steps.size
    outlying = _OUTLYING if np.ptp(places) > _MOST_POSITIONS else 0
    first, last = np.round(np.quantile(places, [outlying, 1 - outlying]))
    if not study.spec.is_state:
        first, last = (1, max(last, 1)) if study.sign > 0 else (min(first, -1), -1)
    strides = (digit * 10**power for power in range(20) for digit in (1, 2, 5))
    stride = next(stride for stride in strides if (last - first) / stride <= _MOST_POSITIONS)
    counts = stride * np.arange(np.ceil(first / stride), np.floor(last / stride) + 1)
    values = steps.first_at_or_beyond(steps.origin + counts * steps.size, study.sign)
    return [steps.printed(value) for value in values.tolist()]


def shares_reaching(study: Study, values: Array, thresholds: Sequence[float]) -> Array:
    """For each threshold, the proportion of these changes, or scores of a state, that reach it."""
    bars = [study.selection.scores.bar(threshold, study.sign) for threshold in thresholds]
    short_of_it = np.searchsorted(np.sort(study.sign * values), bars)
    return (len(values) - short_of_it) / len(values)


def accuracies(study: Study, thresholds: Sequence[float]) -> tuple[Array, Array]:
    """The sensitivity and the specificity of each threshold."""
    values = study.scores.value
    sensitivity = shares_reaching(study, values[study.changed], thresholds)
    specificity = 1 - shares_reaching(study, values[~study.changed], thresholds)
    return sensitivity, specificity
