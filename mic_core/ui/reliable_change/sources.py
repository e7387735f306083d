"""Assess reliable change: the norms and the scores, from whichever place the user gave them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from mic_core.battery.norms import Controls, Measure
from mic_core.battery.norms_file import battery_to_frame
from mic_core.documents.battery import Origin
from mic_core.tables.export import to_csv
from mic_core.types import Array
from mic_core.ui import show
from mic_core.words.battery import Person


@dataclass(frozen=True, eq=False)
class Reference:
    norms: Sequence[Measure] | Controls
    origin: Origin
    identity: object
    """Its `repr` changes whenever the norms do."""

    @property
    def battery(self) -> Sequence[Measure]:
        return self.norms.battery if isinstance(self.norms, Controls) else self.norms

    def only(self, tests: Sequence[str]) -> Sequence[Measure] | Controls:
        if isinstance(self.norms, Controls):
            return self.norms.only(tests)
        return [measure for measure in self.norms if measure.name in tests]


@dataclass(frozen=True, eq=False)
class Cases:
    """One person's retests, or a group."""

    scores: Array
    tests: Sequence[str]
    who: Person | Sequence[Any]
    origin: Origin
    identity: object
    """Its `repr` changes whenever the scores or the ids do."""
    answers: dict[Any, bool] = field(default_factory=dict)
    """Whether each set of implausible scores is real. It lives as long as these cases do."""


def save_norms(battery: Sequence[Measure], warning: str = "") -> None:
    help = "A CSV without any person's scores, to load again next time." + " It lacks the unfinished rows." * bool(
        warning
    )
    show.download("Download these norms", lambda: to_csv(battery_to_frame(battery)), "battery-norms.csv", help=help)
