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
            "A patient says “improved” if the change in their score passes their own threshold. The mean threshold is "
            "the genuine minimal important change (MIC). Three methods estimate it. Here the treatment is always "
            "just strong enough for half to improve.",
            "If patients became harder to please, would the estimates follow?",
            "gmic",
            20,
            "Yes. With equal groups, the two curves cross at the genuine MIC. In a very large study, every method "
            "gives 20.0.",
            chart=GROUPS_CHART,
        ),
        Step(
            "The predictive MIC lies about midway between the two groups' peaks. Now the treatment gets worse, and "
            "nobody's threshold changes.",
            "Does the predictive MIC rise, fall or stay?",
            "proportion",
            0.15,
            "It falls to 11.3, because both peaks move left. A weak treatment makes a small change look important.",
            chart=GROUPS_CHART,
        ),
        Step(
            "Each line is one method in a very large study, and its dot is one sample. The predictive MIC slopes. The "
            "adjusted MIC is the predictive MIC minus a published correction for that slope.",
            "With a very good treatment, how close does the adjusted MIC come to 15?",
            "proportion",
            0.8,
            "Within a point. Where the lines cross the dotted one, the predictive MIC is 17.9, and the adjusted MIC "
            "is 15.4.",
        ),
        Step(
            "The anchor is the patient's rating of change. So far it had no error. At a reliability of 0.5, half of "
            "the variation in the ratings is noise.",
            "Does the adjustment still work?",
            "anchor_reliability",
            0.5,
            "No. Noise mixes the groups, which pulls the estimate towards the mean change of all patients, here 27. "
            "So the adjusted MIC climbs to 21.0. The model-based MIC estimates the noise from how weakly ratings "
            "follow change, and stays at 15.0.",
            {"proportion": 0.8},
        ),
        Step(
            "The lines are for a very large study. The dots are one sample's estimates. Chance also changes how many "
            "improve, which moves the dots sideways.",
            "In a small study, which dot strays further from its own line: adjusted or model-based?",
            "n",
            100,
            "The model-based one: few patients tell it little about the noise. In 95% of such studies it lies between "
            "5 and 20. The adjusted MIC lies between 18 and 24: steadier, but too high.",
            _NOISY,
        ),
        Step(
            "The adjusted MIC is published and steady, so this dashboard reports it first. It adds the model-based "
            "MIC, which is not peer reviewed, as a sensitivity analysis: a check on the anchor's noise.",
            "Do the two agree if half improve?",
            "proportion",
            0.5,
            "Yes, at 15.0. Noise still pulls towards the mean change, but that is now the genuine MIC. A real study "
            "cannot see the truth, so report both. A wide gap between them warns that the answer is in doubt.",
            _NOISY,
        ),
    ),
)

BATTERY_LESSON = Lesson(
    "Why healthy people fail a battery",
    "base_rates",
    (
        Step(
            "Healthy people take a test twice. By chance, 10% of their changes fall below the 80% interval, and as "
            "many above it. Those below are flagged as declined, which is a false alarm.",
            "A battery of tests gives several scores. With five, how many people are flagged on at least one?",
            "indices",
            5,
            "41%. A person escapes each false alarm with a chance of 0.9, and all five with a chance of 0.9⁵, or 59%.",
            {"indices": 1},
        ),
        Step(
            "Many batteries report ten scores or more.",
            "With ten, are most healthy people flagged?",
            "indices",
            10,
            "Yes: 65% decline on at least one. With seven scores it is already 52%.",
        ),
        Step(
            "A bad night lowers several scores at once, so their changes are correlated.",
            "Does that flag more healthy people, or fewer?",
            "correlation",
            0.3,
            "Fewer, but not many fewer: 34%, in place of 41%. The false alarms fall more often on the same people.",
        ),
        Step(
            "One remedy is a stricter cutoff. So far it was z = 1.282, for the 80% interval. At 1.96 it gives the 95% "
            "interval, and flags 2.5% on each score.",
            "Does the battery of five then flag under 5%?",
            "z",
            1.96,
            "No, it flags 12%, since there are still five chances. And a stricter cutoff misses more people who have "
            "really declined.",
        ),
        Step(
            "Another remedy keeps the 80% interval, and asks for more than one decline.",
            "How many healthy people decline on two or more of the five?",
            "at_least",
            2,
            "8%. Most of those who were flagged had only one decline, and their bar in the second chart has "
            "turned grey.",
        ),
        Step(
            "We still ask for two or more declines. Earlier, correlation lowered the rate of one or more.",
            "Does it lower this rate too?",
            "correlation",
            0.3,
            "No, it rises to 11%, because correlated declines come in bunches. That is the base rate. If your patient "
            "declines on two of these scores, so do 11 in 100 healthy people.",
            {"at_least": 2},
        ),
    ),
)
LESSONS = (MIC_LESSON, BATTERY_LESSON)
