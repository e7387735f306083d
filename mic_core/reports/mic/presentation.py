"""How each method is presented: its name, its colour, what it does and where it comes from."""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from mic_core.mic.fitting.data import Input
from mic_core.mic.methods import METHODS
from mic_core.mic.primary import possible_leads
from mic_core.mic.result import Estimates
from mic_core.reports.references import (
    JAESCHKE,
    TERLUIN_2015,
    TERLUIN_2017,
    TERLUIN_2022,
    TERLUIN_2023,
    TERLUIN_2024,
    YOUDEN,
)
from mic_core.specs.study import StudySpec

MODEL_BASED_CAUTION = (
    "The model-based estimate applies a published latent model to total scores. That adaptation is this software's "
    "own, and is not peer reviewed."
)


class Distortion(Enum):
    """What in a study's data can bias an estimate, unless its method allows for it."""

    NOISY_ANCHOR = auto()
    PRESENT_STATE = auto()
    ENTRY_RULE = auto()
    UNEQUAL_GROUPS = auto()
    FLOOR_OR_CEILING = auto()
    SKEW = auto()


@dataclass(frozen=True)
class Presentation:
    """`{mic}` in a text stands for "MIC" or "threshold", and `{change}` for "change" or "score"."""

    name: str
    running: str
    """The name in a sentence."""
    by: str
    """The name as it follows "by"."""
    colour: str
    """After Okabe and Ito, at a lightness that suits light and dark pages."""
    dash: str
    note: str
    """A line for the table of estimates."""
    sentence: str
    """For the Methods. `{source}` stands for the citation."""
    source: str = ""
    state_source: str = ""
    """The source for a state, if that is another."""
    is_peer_reviewed: bool = True
    """False for the software's own adaptation of a published model."""
    allows_for: frozenset[Distortion] | None = None
    """Everything that it allows for. Without this, a report gives no reason why it departs from another method."""
    builds_on_predictive: bool = False
    """Whether its sentence needs that of the predictive method before it."""


PRESENTATION = {
    "mean_change": Presentation(
        "Mean change of the group",
        "mean change of the changed group",
        "the mean change of the changed group",
        "#999999",
        "solid",
        "Describes everyone who changed. It is not a MIC.",
        "The mean change of the whole changed group is given as a description, and is not a MIC.",
    ),
    "minimal_change": Presentation(
        "Minimal change",
        "mean change for the minimal rating",
        "the mean change method",
        "#A6761D",
        "dashdot",
        "Mean change of those who gave the minimal answer.",
        "The mean change method uses only the minimal rating, which stands for a small but important change {source}.",
        JAESCHKE,
    ),
    "roc": Presentation(
        "ROC",
        "ROC {mic}",
        "the ROC method",
        "#E69F00",
        "dot",
        "The cutoff with the best sensitivity plus specificity.",
        "The ROC {mic} is the cutoff on the receiver operating characteristic (ROC) curve that maximises "
        "sensitivity plus specificity {source}.",
        YOUDEN,
        allows_for=frozenset(),
    ),
    "predictive": Presentation(
        "Predictive",
        "predictive {mic}",
        "the predictive method",
        "#3A9BDC",
        "solid",
        "From logistic regression. Biased unless the groups are equal in size.",
        "The predictive {mic} comes from logistic regression of the anchor's two groups on the {change} {source}.",
        TERLUIN_2015,
        allows_for=frozenset(),
    ),
    "adjusted": Presentation(
        "Adjusted (2017)",
        "adjusted {mic} (2017)",
        "the adjusted method",
        "#009E73",
        "solid",
        "Corrects for unequal groups. Assumes a perfect anchor.",
        "The adjusted {mic} corrects the predictive {mic} for the proportion in each group, by a formula of 2017 "
        "{source}.",
        TERLUIN_2017,
        allows_for=frozenset({Distortion.UNEQUAL_GROUPS}),
        builds_on_predictive=True,
    ),
    "reliability_adjusted": Presentation(
        "Reliability-adjusted (2022)",
        "reliability-adjusted {mic} (2022)",
        "the reliability-adjusted method",
        "#D55E00",
        "dashdot",
        "Also corrects for error in the anchor.",
        "The reliability-adjusted {mic} corrects the predictive {mic} for the anchor's reliability too, by a formula "
        "of 2022 {source}.",
        TERLUIN_2022,
        allows_for=frozenset({Distortion.UNEQUAL_GROUPS, Distortion.NOISY_ANCHOR}),
        builds_on_predictive=True,
    ),
    "model_based": Presentation(
        "Model-based",
        "model-based {mic}",
        "the model-based method",
        "#CC79A7",
        "dash",
        "Allows for a noisy or biased anchor, floors and ceilings. The software's own adaptation; not peer reviewed.",
        "The model-based {mic} comes from a latent variable model {source}, with the total score as its only "
        "indicator. It treats the score as a rising function of a normal latent score, and the anchor as a measure "
        "with error.",
        TERLUIN_2024,
        TERLUIN_2023,
        is_peer_reviewed=False,
        allows_for=frozenset(Distortion),
    ),
    "latent": Presentation(
        "Latent (2024)",
        "latent {mic} (2024)",
        "the latent variable method",
        "#8F7BEA",
        "longdash",
        "From a factor model of the items. Allows for a noisy or biased anchor.",
        "The latent {mic} comes from a two-factor ordinal model of the items, with loadings and "
        "thresholds equal over time {source}, fitted by diagonally weighted least squares.",
        TERLUIN_2024,
        allows_for=frozenset(Distortion) - {Distortion.ENTRY_RULE, Distortion.SKEW},
    ),
}


def in_sentence(method: str, mic: str = "MIC") -> str:
    """A method's name in running text: "adjusted MIC (2017)"."""
    return PRESENTATION[method].running.format(mic=mic)


def lead_choices(spec: StudySpec) -> dict[str, str]:
    """The names of the methods that can be primary, by key."""
    return {key: PRESENTATION[key].name for key in possible_leads(spec)}


def thresholds_of(result: Estimates) -> list[str]:
    """The methods that give a threshold for this result. A mean change is shown only if it leads."""
    keys = [key for key, estimate in result.estimates.items() if np.isfinite(estimate.estimate)]
    return [key for key in keys if Input.CHANGE not in METHODS[key].needs or key == result.headline_method]
