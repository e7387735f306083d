"""What the methods of one analysis share. Each part is computed when a method first asks for it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

import numpy as np

from mic_core.mic.anchor.neighbours import Neighbours, find_neighbours
from mic_core.mic.classic.counts import Counts, tabulate
from mic_core.mic.details.reliability import cronbach_alpha
from mic_core.mic.entry_rule import EntryRule, entry_rule_of, looks_cut_off
from mic_core.mic.items.latent import LatentResult
from mic_core.mic.study import Study
from mic_core.mic.totals import Cutoff, StateFit, TotalsFit, fit_state, fit_totals
from mic_core.specs.study import StudySpec
from mic_core.types import Batch, Progress

_STREAMS = {"change": 0, "model": 1, "items": 2, "minimal": 3}


class Input(Enum):
    """What a method can need, beyond an anchor and one number for each patient."""

    CHANGE = auto()
    """That number is a change, and not a state."""
    SCORES = auto()
    """The score at each visit, with change in points."""
    ANCHOR_RELIABILITY = auto()
    ITEM_MODELS = auto()
    TOTALS_MODEL = auto()
    """The user has not switched off the model of the total scores."""


def inputs_of(spec: StudySpec, *, has_item_models: bool) -> set[Input]:
    """The inputs that a spec gives. An item-level analysis that it asks for may have failed."""
    scores = spec.change is None and spec.change_as == "points"
    given = {
        Input.CHANGE: not spec.is_state,
        Input.SCORES: scores,
        Input.ANCHOR_RELIABILITY: spec.anchor_reliability is not None or has_item_models,
        Input.ITEM_MODELS: has_item_models,
        Input.TOTALS_MODEL: spec.model_based,
    }
    return {name for name, present in given.items() if present}


@dataclass(eq=False, repr=False)
class StudyData(ABC):
    """What a method's fit can use. Changes are oriented, so that the changed group lies higher."""

    study: Study
    latent: LatentResult | None = None
    stream: int = 0
    """Analyses with different numbers draw independent resamples from the same seed."""
    progress: Progress | None = None

    def generator(self, use: str) -> np.random.Generator:
        """Each use has its own random numbers, so that adding an estimator leaves the other intervals as they were.

        Any name will do for a new use, such as the estimator's key.
        """
        number = _STREAMS.get(use, int.from_bytes(use.encode()))
        return np.random.default_rng([self.spec.seed, number, self.stream])

    @property
    @abstractmethod
    def point(self) -> Batch:
        """The statistics and the formula-based estimates of the study itself, as a batch of one."""

    @property
    @abstractmethod
    def resampled(self) -> Batch:
        """The same for each bootstrap resample. Empty if no intervals were asked for."""

    @cached_property
    def spec(self) -> StudySpec:
        return self.study.spec

    @cached_property
    def inputs(self) -> set[Input]:
        return inputs_of(self.spec, has_item_models=self.latent is not None)

    @cached_property
    def anchor_reliability(self) -> float | None:
        """The stated one, or else the item-level analysis's."""
        stated = self.spec.anchor_reliability
        return self.latent.anchor_reliability if stated is None and self.latent else stated

    @cached_property
    def entry_rule(self) -> EntryRule | None:
        """The one that the user has stated."""
        return entry_rule_of(self.study)

    @cached_property
    def baselines_look_cut_off(self) -> bool:
        """As an entry rule would leave them, although the user has not said whether there was one."""
        return looks_cut_off(self.study)

    @cached_property
    def score_reliability(self) -> float | None:
        """The stated one, or else Cronbach's alpha at the first visit. An entry rule makes that alpha too low."""
        if (
            self.spec.score_reliability is not None
            or self.spec.has_entry_rule
            or (items := self.study.scores.items) is None
        ):
            return self.spec.score_reliability
        return min(alpha, 1.0) if (alpha := cronbach_alpha(items[:, 0])) > 0 else None

    @cached_property
    def counts(self) -> Counts:
        """The patients, counted by change and group."""
        return tabulate(self.study.oriented, self.study.changed)

    @cached_property
    def neighbours(self) -> Neighbours:
        return find_neighbours(self.study)

    @cached_property
    def model(self) -> TotalsFit | StateFit | None:
        """The latent model of the total scores, if there are scores in points to fit it to."""
        if not {Input.SCORES, Input.TOTALS_MODEL} <= self.inputs or (visits := self.study.scores.visits) is None:
            return None
        sign, changed, rule = self.spec.sign, self.study.changed, self.entry_rule
        options = self.score_reliability, self.spec.n_resamples, self.generator("model")
        if self.spec.is_state:
            return fit_state(self.study.oriented, changed, *options)
        if rule is None or not rule.has_scores_beyond:
            return fit_totals(sign * visits, changed, *options)
        cutoff = Cutoff(sign * rule.limit, sign * rule.side)
        return fit_totals(sign * visits[rule.within], changed[rule.within], *options, cutoff)
