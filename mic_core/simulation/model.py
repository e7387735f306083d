"""The patient model of Terluin 2017, with extensions that are off by default."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import ndtr, ndtri

from mic_core.checks import check_between, check_count, check_number, check_reliability, check_seed
from mic_core.errors import InputError, plain
from mic_core.types import Array

MAX_PATIENTS = 1_000_000


def normal_nodes(count: int) -> tuple[Array, Array]:
    """Even steps over a standard normal variable, and their probabilities."""
    nodes = np.linspace(-5.5, 5.5, count)
    weights = np.exp(-(nodes**2) / 2)
    return nodes, weights / weights.sum()


def skewed(normal: Array, skew: float) -> Array:
    """Map a standard normal variable, keeping its order, to a lognormal one with mean 0, SD 1 and this skewness."""
    if abs(skew) < 1e-6:
        return normal
    # The root of the lognormal's skewness equation, (w + 2) sqrt(w - 1) = skew, for sqrt(w - 1).
    spread = 2 * np.sinh(np.arcsinh(skew / 2) / 3)
    sigma = np.sign(skew) * np.sqrt(np.log1p(spread**2))
    return np.expm1(sigma * normal - sigma**2 / 2) / spread


@dataclass(frozen=True, kw_only=True)
class Population:
    """The defaults are the paper's worked example. The first six may be (samples, 1) arrays, for a batch."""

    gmic: Any = 15.0
    sd_imic: Any = 2.0
    sd_change: Any = 10.0
    baseline_mean: Any = 40.0
    baseline_sd: Any = 10.0
    reliability: Any = 0.8
    anchor_reliability: float = 1.0
    present_state_bias: float = 0.0
    baseline_change_correlation: float = 0.0
    baseline_mic_correlation: float = 0.0
    skew: float = 0.0
    floor: int | None = None
    ceiling: int | None = None

    @property
    def sd_error(self) -> Any:
        return self.baseline_sd * np.sqrt((1 - self.reliability) / self.reliability)

    @property
    def change_weights(self) -> tuple[Any, Any]:
        """True change, less its mean, is these times the standard baseline and a draw of its own."""
        rho = self.baseline_change_correlation
        return self.sd_change * rho, self.sd_change * np.sqrt(1 - rho**2)

    @property
    def mic_weights(self) -> tuple[Any, Any]:
        rho = self.baseline_mic_correlation
        return self.sd_imic * rho, self.sd_imic * np.sqrt(1 - rho**2)

    @property
    def sd_noise(self) -> Any:
        shared, own = self.change_weights
        perceived = np.hypot(shared + self.present_state_bias * self.baseline_sd, own)
        return perceived * np.sqrt((1 - self.anchor_reliability) / self.anchor_reliability)

    @property
    def margin_weights(self) -> tuple[Any, Any, Any]:
        """Perceived change minus the individual MIC varies by these times the baseline, change's draw, and the rest."""
        (shared, own), (mic_shared, mic_own) = self.change_weights, self.mic_weights
        return shared + self.present_state_bias * self.baseline_sd - mic_shared, own, np.hypot(mic_own, self.sd_noise)

    def mean_change_for(self, proportion: float) -> float:
        """The mean true change at which this proportion improves."""
        on_baseline, on_change, rest = self.margin_weights
        others = np.hypot(on_baseline, rest)
        sd = np.hypot(others, on_change)
        if not self.skew:
            return float(self.gmic + ndtri(proportion) * sd)
        nodes, weights = normal_nodes(2001)
        own, others = on_change * skewed(nodes, self.skew), max(others, 0.01 * sd)
        gap = brentq(lambda shift: weights @ ndtr((shift + own) / others) - proportion, -30 * sd, 30 * sd)
        return float(self.gmic + gap)


@dataclass(frozen=True, kw_only=True)
class Settings(Population):
    """One simulated study."""

    proportion: float = 0.5
    n: int = 2000

    def __post_init__(self) -> None:
        check_between(self.gmic, "gMIC", -100, 100)
        check_between(self.sd_imic, "SD of individual MICs", 0, 50)
        check_between(self.sd_change, "SD of change", 0.5, 50)
        check_between(self.baseline_mean, "baseline mean", -1000, 1000)
        check_between(self.baseline_sd, "baseline SD", 0.5, 50)
        check_between(self.reliability, "score reliability", 0.1, 1)
        check_reliability(self.anchor_reliability, "anchor reliability")
        check_between(self.present_state_bias, "present-state bias", 0, 1)
        check_between(self.baseline_change_correlation, "correlation of baseline with change", -0.95, 0.95)
        check_between(self.baseline_mic_correlation, "correlation of baseline with the individual MIC", -0.95, 0.95)
        check_between(self.skew, "skew", -3, 3)
        check_between(self.proportion, "proportion improved", 0.01, 0.99)
        check_count(self.n, "sample size", 10, MAX_PATIENTS)
        for name, limit in (("floor", self.floor), ("ceiling", self.ceiling)):
            if limit is not None and check_number(limit, name) % 1:
                raise InputError(f"Scores are whole numbers, so the {name} must be one too.")
        if self.floor is not None and self.ceiling is not None and self.floor >= self.ceiling:
            raise InputError(
                f"The floor, {plain(self.floor)}, must be below the ceiling, {plain(self.ceiling)}. Move one of them."
            )

    @cached_property
    def mean_change(self) -> float:
        return self.mean_change_for(self.proportion)

    @property
    def population(self) -> Population:
        return Population(**{key: value for key, value in asdict(self).items() if key not in ("proportion", "n")})


@dataclass(frozen=True, eq=False)
class Patients:
    """Every array is (samples, patients)."""

    true_baseline: Array
    true_change: Array
    individual_mic: Array
    baseline: Array
    follow_up: Array
    improved: Array

    @property
    def change(self) -> Array:
        return self.follow_up - self.baseline

    def to_frame(self) -> pd.DataFrame:
        """The first sample as a study file, followed by what no real study can observe."""
        observed = {"baseline": self.baseline, "follow_up": self.follow_up, "improved": self.improved.astype(int)}
        hidden = {
            "true_baseline": self.true_baseline,
            "true_change": self.true_change,
            "individual_mic": self.individual_mic,
        }
        columns = {name: values[0] for name, values in (observed | hidden).items()}
        return pd.DataFrame({"synthetic_patient": np.arange(1, self.baseline.shape[1] + 1)} | columns)


def make_patients(population: Population, mean_change: Any, draws: Array) -> Patients:
    """`draws` holds (5, samples, patients) standard normal numbers, and a sixth layer if the anchor is noisy."""
    p, standard = population, draws[0]
    true_baseline = p.baseline_mean + p.baseline_sd * standard
    true_change = mean_change + p.change_weights[1] * skewed(draws[1], p.skew)
    individual_mic = p.gmic + p.mic_weights[1] * draws[2]
    if p.baseline_change_correlation or p.baseline_mic_correlation:
        true_change += p.change_weights[0] * standard
        individual_mic += p.mic_weights[0] * standard
    perceived = true_change
    if p.present_state_bias:
        perceived = perceived + p.present_state_bias * p.baseline_sd * standard
    if p.anchor_reliability < 1:
        perceived = perceived + p.sd_noise * draws[5]
    baseline, follow_up = (
        np.clip(np.rint(true + p.sd_error * error), p.floor, p.ceiling).astype(np.int32)
        for true, error in ((true_baseline, draws[3]), (true_baseline + true_change, draws[4]))
    )
    return Patients(true_baseline, true_change, individual_mic, baseline, follow_up, perceived > individual_mic)


def draw_patients(population: Population, mean_change: Any, samples: int, n: int, rng: np.random.Generator) -> Patients:
    layers = 6 if population.anchor_reliability < 1 else 5
    return make_patients(population, mean_change, rng.standard_normal((layers, samples, n)))


def simulate(settings: Settings, seed: int = 0) -> Patients:
    """One sample. A seed fixes each patient's draws, whatever the settings and however many patients follow."""
    draws = np.random.default_rng(check_seed(seed)).standard_normal((int(settings.n), 1, 6))
    return make_patients(settings, settings.mean_change, draws.T)
