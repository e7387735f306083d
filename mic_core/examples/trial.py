"""The synthetic trial and review, made by scripts/make_trial.py and scripts/make_review.py."""

from mic_core.examples import Example
from mic_core.specs.trial import TrialSpec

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
