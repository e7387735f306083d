"""The words in which one result is told: its instrument, unit, answers and groups."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mic_core.errors import listed, plain, quoted, significant
from mic_core.intervals import Estimate
from mic_core.mic.result import Estimates, MicResult
from mic_core.reports.mic.presentation import in_sentence
from mic_core.reports.numbers import OF_BASELINE, Scale, own_words
from mic_core.tables.columns import category_keys

Labels = dict[Any, str]


def answer_name(value: Any, labels: Labels) -> str:
    """A code with its label, for choosing among them."""
    if value is None:
        return "(empty)"
    return f"{plain(value)} {labels[value]}" if value in labels else plain(value)


def label_of(value: Any, labels: Labels) -> str:
    """The label alone, if there is one. `labels` come from `labels_by_key`."""
    return "empty" if value is None else labels.get(category_keys([value])[0], plain(value))


@dataclass(frozen=True)
class Terms:
    scale: Scale
    sign: int
    direction: str
    is_state: bool = False
    is_percent: bool = False
    unit: str = "points"
    instrument: str = ""
    level: float = 0.95
    labels: Labels = field(default_factory=dict)
    is_rated_twice: bool = False

    @classmethod
    def of(cls, result: Estimates) -> "Terms":
        scale, sign = Scale.of(result.sd_change), result.summary.sign
        if not isinstance(result, MicResult):
            return cls(scale, sign, result.direction)
        spec = result.spec
        return cls(
            scale,
            sign,
            spec.direction,
            spec.is_state,
            spec.change_as == "percent",
            own_words(spec.unit) or "points",
            own_words(spec.instrument),
            spec.confidence_level,
            dict(result.study.anchor.labels),
            spec.anchor_baseline is not None,
        )

    @property
    def mic(self) -> str:
        return "threshold" if self.is_state else "MIC"

    @property
    def change(self) -> str:
        return "score" if self.is_state else "change"

    @property
    def groups(self) -> tuple[str, str]:
        if self.is_state:
            return "Acceptable", "Not acceptable"
        return ("Improved", "Not improved") if self.direction == "improvement" else ("Deteriorated", "Not deteriorated")

    @property
    def counted_as(self) -> tuple[str, str]:
        """The same groups, as they follow "patients counted as"."""
        if self.is_state:
            return "being in an acceptable state", "not being in an acceptable state"
        return self.groups[0].lower(), self.groups[1].lower()

    @property
    def interval(self) -> str:
        return f"{100 * self.level:g}% CI"

    @property
    def second_interval(self) -> str:
        """What opens the next brackets of a sentence. A reader takes them for a CI, so that needs no name."""
        return ""

    @property
    def measure(self) -> str:
        """What a MIC is counted in."""
        return OF_BASELINE if self.is_percent else self.unit

    @property
    def after_number(self) -> str:
        """The same, as it follows a number."""
        return OF_BASELINE if self.is_percent else f" {self.unit}"

    @property
    def of_instrument(self) -> str:
        """Such as " in Knee function", or nothing if the score has no name."""
        return f" {'on' if self.is_state else 'in'} {self.instrument}" if self.instrument else ""

    def method(self, key: str) -> str:
        return in_sentence(key, self.mic)

    def amount(self, *values: float) -> str:
        """One size, or a range of two, with the unit."""
        return self.between(*values).removesuffix("%") + self.after_number

    def between(self, *values: float) -> str:
        """One value, or a range of two. A percentage keeps its sign, which no reader would assume."""
        shown = self.scale.span(*values) if len(values) > 1 else self.scale(*values)
        return " to ".join(f"{part}%" for part in shown.split(" to ")) if self.is_percent else shown

    def move(self, *values: float) -> str:
        """One change, or a range of two, as a rise or a fall."""
        if min(values) < 0 < max(values):
            return " to ".join(self.move(value) for value in sorted(values, key=lambda value: self.sign * value))
        return f"a {'rise' if (sum(values) or self.sign) > 0 else 'fall'} of {self.amount(*sorted(map(abs, values)))}"

    def sized(self, change: Estimate) -> str:
        """A change as a rise or a fall, with the interval of its size."""
        if change.low < 0 < change.high:
            return f"{self.move(change.estimate)} ({self.interval} from {self.move(change.low, change.high)})"
        ends = sorted(np.sign(change.estimate or self.sign) * np.array([change.low, change.high]))
        return self.move(change.estimate) + (
            "" if np.isnan(change.low) else f" ({self.interval} {self.between(*ends)})"
        )

    def in_words(self, estimate: Estimate) -> str:
        """An estimate with its interval: a score for a state, and otherwise a rise or a fall."""
        return self.figure(estimate) if self.is_state else self.sized(estimate)

    def briefly(self, estimate: Estimate, after: Estimate) -> str:
        """A second estimate, such as "2.8 (2.1 to 3.5)". It names its direction only if the first has another."""
        ends = [] if np.isnan(estimate.low) else [estimate.low, estimate.high]
        if not self._run_the_same_way(estimate.estimate, *ends, after.estimate):
            return self.sized(estimate)
        size = self.between(self._size(estimate.estimate))
        return f"{size} ({self.second_interval}{self.between(*sorted(map(self._size, ends)))})" if ends else size

    def brief_range(self, low: float, high: float, after: Estimate) -> str:
        """The same for a range, such as "1.6 to 2.8"."""
        if not self._run_the_same_way(low, high, after.estimate):
            return self.move(low, high)
        return self.between(*sorted(map(self._size, (low, high))))

    def anywhere(self, low: float, high: float, after: Estimate) -> str:
        """Such as "anywhere from 1.6 to 2.8". Ends that print alike are one figure."""
        if self.scale(low) == self.scale(high):
            return self.briefly(Estimate(low), after)
        return f"anywhere from {self.brief_range(low, high, after)}"

    def _run_the_same_way(self, *values: float) -> bool:
        return self.is_state or min(values) >= 0 or max(values) <= 0

    def _size(self, value: float) -> float:
        return value if self.is_state else abs(value)

    def difference(self, estimate: Estimate) -> str:
        """The size of a difference between groups, with its interval. That may reach below 0."""
        size = estimate.signed(1 if estimate.estimate > 0 else -1)
        interval = "" if np.isnan(size.low) else f" ({self.interval} {self.between(size.low, size.high)})"
        return self.amount(size.estimate) + interval

    def figure(self, estimate: Estimate) -> str:
        """An estimate in running text, with its interval named."""
        interval = "" if np.isnan(estimate.low) else f" ({self.interval} {self.between(estimate.low, estimate.high)})"
        return self.between(estimate.estimate) + interval

    def observed(self, *values: float) -> str:
        """A change that patients had, or a range of two, as in "a rise of 2 to 4 points". A state is a score."""
        low, high = min(values), max(values)
        if self.is_state:
            return f"a score of {self._observed_sizes(low, high)}"
        unit = self.after_number
        if unit == " points" and abs(low) == abs(high) == 1:
            unit = " point"
        if low == high == 0:
            return f"0{unit}"
        if low < 0 < high:
            return f"a change of {self._observed_sizes(low, high)}{unit}"
        return f"a {'rise' if high > 0 else 'fall'} of {self._observed_sizes(*sorted((abs(low), abs(high))))}{unit}"

    def _observed_sizes(self, low: float, high: float) -> str:
        return " to ".join(dict.fromkeys(significant(round(end, self.scale.decimals), 9) for end in (low, high)))

    def answer(self, value: Any) -> str:
        """An answer in quotation marks. A change in rating that has no label is a number, and needs none."""
        label = label_of(value, self.labels)
        if self.is_rated_twice and label == plain(value):
            return label.replace("-", "−")
        return quoted(label)

    def answers(self, values: Any) -> str:
        return listed(map(self.answer, values), most=25, last="or")

    def who_answered(self, values: Any) -> str:
        """Follows "patients". It does not say who gave the rating, which may have been a clinician or a parent."""
        return f"whose {'change in rating' if self.is_rated_twice else 'rating'} was {self.answers(values)}"
