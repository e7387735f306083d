"""A simulated questionnaire: items answered 0 to 4, from a graded response model with a normal link."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.optimize import brentq
from scipy.special import ndtr

from mic_core.simulation.normal import normal_nodes
from mic_core.types import Array

ITEM_LIMITS = (4, 40)
MOST_ITEM_RELIABILITY = 0.95

# In baseline SDs of the trait. Like most outcome measures, the items aim above where patients start.
_STEPS = np.array([-1.5, -0.5, 0.5, 1.5])
_EASIEST, _HARDEST = 0.0, 2.0


@dataclass(frozen=True, eq=False)
class Questionnaire:
    """The trait is N(0, 1) at baseline. Answers are independent, given the trait."""

    thresholds: Array
    """(items, 4)"""
    noise: float
    """The SD of each item's own error, in units of the trait."""

    def answer_chances(self, trait: Array) -> Array:
        """(traits, items, 5)"""
        return np.diff(ndtr((self.thresholds - trait[:, None, None]) / self.noise), prepend=0, append=1)

    def sum_chances(self, trait: Array) -> Array:
        """(traits, possible sums)"""
        sums = np.ones((1, len(trait)))
        for item in np.ascontiguousarray(self.answer_chances(trait).transpose(1, 2, 0)):
            with_item = np.zeros((len(sums) + len(item) - 1, len(trait)))
            for answer, chances in enumerate(item):
                with_item[answer : answer + len(sums)] += chances * sums
            # Chances too small to matter would slow the arithmetic once they underflow.
            sums = np.where(with_item > 1e-30, with_item, 0)
        return sums.T

    def baseline_moments(self) -> tuple[float, float, float]:
        """The sum's mean, the variance of its true score and the variance of its error."""
        (trait, weights), answers = normal_nodes(201), np.arange(5)
        chances = self.answer_chances(trait)
        means = chances @ answers
        mean = weights @ means.sum(axis=1)
        return mean, weights @ (means.sum(axis=1) - mean) ** 2, weights @ (chances @ answers**2 - means**2).sum(axis=1)

    def answer(self, trait: Array, rng: np.random.Generator) -> Array:
        """(items, ...) answers. Each item has a stream of its own, so more patients leave the first ones alone."""
        answers = np.zeros((len(self.thresholds), *trait.shape), np.int8)
        for item, thresholds, stream in zip(answers, self.thresholds, rng.spawn(len(answers)), strict=True):
            felt = trait + self.noise * stream.standard_normal(trait.shape)
            for threshold in thresholds:
                item += felt > threshold
        return answers


@lru_cache(maxsize=64)
def questionnaire(items: int, reliability: float) -> tuple[Questionnaire, float, float]:
    """The questionnaire whose sum has this reliability at baseline, with the mean and SD of the true sum there."""
    thresholds = np.linspace(_EASIEST, _HARDEST, items)[:, None] + _STEPS

    def excess(noise: float) -> float:
        _, true, error = Questionnaire(thresholds, noise).baseline_moments()
        return true / (true + error) - reliability

    fitted = Questionnaire(thresholds, brentq(excess, 0.01, 100, xtol=1e-6))
    mean, true, _ = fitted.baseline_moments()
    return fitted, mean, np.sqrt(true)
