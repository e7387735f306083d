"""Synthetic examples, made by scripts/make_examples.py, with the choices that open each in one click."""

import hashlib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import product

from mic_core.specs.base import Spec
from mic_core.specs.study import StudySpec
from mic_core.specs.trial import TrialSpec


@dataclass(frozen=True)
class Example:
    title: str
    file_name: str
    about: str
    spec: Spec | None = None
    several: tuple[StudySpec, ...] = ()
    """If it opens as several results: the spec of each. The first is `spec`."""

    @property
    def data(self) -> bytes:
        return example_data(self.file_name)


def example_data(file_name: str) -> bytes:
    """The content of one of the example files that come with the package."""
    return (files(__name__) / file_name).read_bytes()


@cache
def _names_by_digest() -> dict[str, str]:
    examples = (file for file in files(__name__).iterdir() if file.name.endswith(".csv"))
    return {hashlib.sha256(file.read_bytes()).hexdigest(): file.name for file in examples}


def bundled_name(digest: str) -> str | None:
    """The name of the example file that has this SHA-256, if one has."""
    return _names_by_digest().get(digest)


BACK_PAIN = Example(
    "Back pain example",
    "synthetic_back_pain.csv",
    "Synthetic data: an invented study of back pain. Disability runs from 0 to 100, and its true MIC is a fall of 12.",
    spec=StudySpec(
        baseline="disability_baseline",
        follow_up="disability_follow_up",
        higher_is_better=False,
        anchor="global_rating",
        changed=["Much improved", "Completely recovered"],
        unchanged=["Slightly improved", "No change", "Slightly worse", "Much worse", "Worse than ever"],
        score_reliability=0.9,
        subgroup="phase",
        instrument="Disability",
    ),
)
ITEMS = Example(
    "Item-level example",
    "synthetic_items.csv",
    "Synthetic data with a known answer: the MIC is 3.52 points, anchor reliability 0.55 and present-state bias 0.25.",
    spec=StudySpec(
        baseline=[f"mobility_{item}_baseline" for item in range(1, 9)],
        follow_up=[f"mobility_{item}_follow_up" for item in range(1, 9)],
        higher_is_better=True,
        anchor="improved",
        changed=[1],
        unchanged=[0],
        item_level=True,
    ),
)


def _paper_specs() -> tuple[StudySpec, ...]:
    """Each subscale by each anchor at each follow-up."""
    subscales = {"pain": ("Pain", False), "function": ("Function", True), "sleep": ("Sleep", True)}
    visits = {"3m": "3 months", "12m": "12 months"}
    anchors = {
        "change": ("Global change", ["A little better", "Much better"], ["Much worse", "A little worse", "No change"]),
        "success": ("Treatment success", ["Yes"], ["No"]),
    }
    return tuple(
        StudySpec(
            baseline=f"{score}_baseline",
            follow_up=f"{score}_{visit}",
            higher_is_better=subscales[score][1],
            instrument=subscales[score][0],
            scale=(0, 100),
            score_reliability=0.9,
            anchor=f"{anchor}_{visit}",
            changed=anchors[anchor][1],
            unchanged=anchors[anchor][2],
            column_names={f"{anchor}_{visit}": anchors[anchor][0]},
            visit_names={f"{score}_{visit}": visits[visit]},
        )
        for score, visit, anchor in product(subscales, visits, anchors)
    )


_PAPER_SPECS = _paper_specs()
PAPER = Example(
    "Whole-paper example",
    "synthetic_subscales.csv",
    "Synthetic data: three invented subscales by two anchors, at two follow-ups. Sleep is barely related to the "
    "anchors.",
    spec=_PAPER_SPECS[0],
    several=_PAPER_SPECS,
)
CONTROLS = Example(
    "Example controls",
    "synthetic_controls.csv",
    "Synthetic data: 120 healthy people who took five invented tests twice.",
)
CONTROLS_BETTER = ("higher", "higher", "higher", "lower", "lower")
SQUAD = Example("Example squad", "synthetic_squad.csv", "Synthetic data: 24 athletes. The first five truly declined.")
ATHLETE = Example(
    "Example athlete",
    "synthetic_athlete.csv",
    "The example's tests, norms and scores are synthetic. Replace them with your own before assessing anyone.",
)

TRIAL = Example(
    "Example trial",
    "synthetic_trial.csv",
    "Synthetic data: an invented trial in back pain.",
    spec=TrialSpec(
        baseline="disability_baseline",
        follow_up="disability_follow_up",
        higher_is_better=False,
        arm="arm",
        reference="Usual care",
        threshold=-10,
        score_reliability=0.85,
        healthy=(12, 10),
    ),
)
REVIEW = Example(
    "Example review",
    "synthetic_review.csv",
    "This is a synthetic example, of eight invented studies whose genuine MIC is a rise of 10.",
)
