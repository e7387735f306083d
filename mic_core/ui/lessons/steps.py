"""The steps of both lessons. A test checks every figure in them against the statistics."""

from dataclasses import dataclass, field
from typing import Any

from mic_core.ui.simulation.scene import CURVES_CHART, GROUPS_CHART


@dataclass(frozen=True)
class Step:
    scene: str
    question: str
    """What the class predicts before anything moves."""
    slider: str
    to: float
    """The answer is about this value of the slider."""
    answer: str
    start: dict[str, Any] = field(default_factory=dict)
    """The settings that differ from the page's own when the step begins. The page says what they change."""
    chart: str = CURVES_CHART
    """Which of the simulator's charts the step asks about."""


@dataclass(frozen=True)
class Lesson:
    title: str
    page: str
    steps: tuple[Step, ...]


_NOISY = {"proportion": 0.8, "anchor_reliability": 0.5}

MIC_LESSON = Lesson(
    "Why the MIC depends on how many improve",
    "simulate",
    (
        Step(
            "Each patient says “improved” if their change passes their own threshold. The mean threshold is the "
            "genuine MIC. Three methods try to estimate it. Half of the patients improve.",
            "If patients became harder to please, would the estimates follow?",
            "gmic",
            20,
            "Yes. When half improve, the two groups cross at the genuine MIC, and every method gives 20.0.",
            chart=GROUPS_CHART,
        ),
        Step(
            "Now the treatment gets worse, and nobody's threshold changes.",
            "Does the predictive MIC rise, fall or stay?",
            "proportion",
            0.15,
            "It falls to 11.3. It lies about midway between the groups' peaks, and both have moved left. A weak "
            "treatment makes a small change look important.",
            chart=GROUPS_CHART,
        ),
        Step(
            "Here is each method at every proportion improved. The predictive MIC slopes. The adjusted MIC is the "
            "same, less a formula for that slope.",
            "With a very good treatment, how close does the adjusted MIC come to 15?",
            "proportion",
            0.8,
            "Close. The predictive MIC is 17.9, and the adjusted MIC is 15.4.",
        ),
        Step(
            "The anchor is the patient's rating of change. So far it had no error. Real ratings are noisy.",
            "Does the adjustment still work?",
            "anchor_reliability",
            0.5,
            "No. Noise steepens the slope beyond what the formula removes, so the adjusted MIC climbs to 21.0. The "
            "model-based MIC allows for the noise, and stays at 15.0.",
            {"proportion": 0.8},
        ),
        Step(
            "The lines are for a very large study. Each dot is one sample's estimate, in its line's colour.",
            "In a small study, which dot strays further from its own line: adjusted or model-based?",
            "n",
            100,
            "The model-based one. In 95% of such studies it lies between 5 and 20. The adjusted MIC lies between 18 "
            "and 24: steadier, but too high.",
            _NOISY,
        ),
        Step(
            "Neither is safe alone. So the dashboard reports the adjusted MIC, which is published and steady, with "
            "the model as a sensitivity analysis. That is this software's own, and is not peer reviewed.",
            "When do the two agree?",
            "proportion",
            0.5,
            "When half improve: both give 15.0. A real study has no grey line, so report both. A gap between them "
            "warns that a noisy anchor may have moved the adjusted MIC.",
            _NOISY,
        ),
    ),
)

BATTERY_LESSON = Lesson(
    "Why healthy people fail a battery",
    "base_rates",
    (
        Step(
            "Healthy people take a test twice. With an 80% interval, chance alone gives 10% of them a “reliable” "
            "decline.",
            "With five tests, how many decline on at least one?",
            "indices",
            5,
            "41%. Each test is another chance of a false alarm.",
            {"indices": 1},
        ),
        Step(
            "Many batteries report ten scores or more.",
            "With ten, is a healthy person more likely to pass or to fail?",
            "indices",
            10,
            "To fail: 65% decline on at least one. With seven tests it is already 52%.",
        ),
        Step(
            "A bad night lowers several scores at once, so their changes are correlated.",
            "Does that flag more healthy people, or fewer?",
            "correlation",
            0.3,
            "Fewer, but not many fewer: 34%. The false alarms fall more often on the same people.",
        ),
        Step(
            "One remedy is a stricter cutoff for each of the five tests.",
            "With a 95% interval, is the battery's false alarm rate 5%?",
            "z",
            1.96,
            "No, it is 12%. And a stricter cutoff misses more people who have really declined.",
        ),
        Step(
            "Another remedy keeps the 80% interval, and asks for more than one decline.",
            "How many healthy people decline on two of the five?",
            "at_least",
            2,
            "8%, if the changes are uncorrelated.",
        ),
        Step(
            "We still ask for two declines. Correlation lowered the rate of one or more.",
            "Does it lower this rate too?",
            "correlation",
            0.3,
            "No, it raises it to 11%. Judge a patient against the base rate of the whole battery, with its "
            "correlations.",
            {"at_least": 2},
        ),
    ),
)
LESSONS = (MIC_LESSON, BATTERY_LESSON)
