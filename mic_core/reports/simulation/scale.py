"""The scale that a simulated study is shown on."""

import math
from dataclasses import dataclass

from mic_core.errors import plain
from mic_core.reports.numbers import fixed


@dataclass(frozen=True)
class ScoreScale:
    """The ends set the reach of the sliders and the axes. Only a floor or a ceiling limits the scores."""

    lowest: float = 0.0
    highest: float = 100.0
    step: float = 1.0
    higher_is_better: bool = True
    """As in `Settings`: whether the changed group's scores rise. For what is good for a patient, see `better`."""
    deterioration: bool = False
    """Whether the patients whom the simulator counts as improved stand for those who deteriorated."""

    @property
    def better(self) -> str:
        """Which scores are better for a patient: "higher" or "lower"."""
        return "higher" if self.higher_is_better != self.deterioration else "lower"

    @property
    def changed(self) -> str:
        """What the changed group did."""
        return "deteriorated" if self.deterioration else "improved"

    @property
    def direction(self) -> str:
        """What the MIC is for."""
        return "deterioration" if self.deterioration else "improvement"

    @property
    def unit(self) -> float:
        """A hundredth of the scale, which is one point in the paper."""
        return (self.highest - self.lowest) / 100

    @property
    def decimals(self) -> int:
        return max(1 - round(math.log10(self.unit)), 0)

    @property
    def usual_width(self) -> str:
        """The width that a plan aims for at first, as it would be typed: 4 points on the paper's scale."""
        return f"{4 * self.unit:.2g}"

    def shown(self, points: float, more_decimals: int = 0, *, signed: bool = False) -> str:
        return fixed(points, self.decimals + more_decimals, signed=signed)

    def change(self, kind: str) -> str:
        """An axis title. Charts show an improvement as positive, whichever way is better."""
        return f"{kind} change" if self.higher_is_better else f"{kind} fall in score"

    def __str__(self) -> str:
        return f"{plain(self.lowest)} to {plain(self.highest)}, {self.better} is better"


PAPERS_SCALE = ScoreScale()
