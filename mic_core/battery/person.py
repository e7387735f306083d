"""One person's visits, and the table that holds their scores."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from mic_core.errors import InputError, plain
from mic_core.patients.numbers import number_columns
from mic_core.specs.comparisons import Comparison, comparison_of
from mic_core.tables.export import unguard_text
from mic_core.types import Array


@dataclass(frozen=True)
class Person:
    """Who was assessed, and when. Names and dates are printed as they were typed."""

    name: str = ""
    baseline_date: str = ""
    retests: tuple[tuple[int, str], ...] = ((1, ""),)
    """The number and the date of the retest in each row of the assessment, with the latest last."""

    @property
    def is_followed(self) -> bool:
        """Whether there is a retest after the first."""
        return any(number > 1 for number, _ in self.retests)

    @property
    def visits(self) -> list[tuple[str, str]]:
        """The title and date of the baseline, and of each retest."""
        retests = [(f"Retest {number}" if self.is_followed else "Retest", date) for number, date in self.retests]
        return [("Baseline", self.baseline_date), *retests]


def person_table(tests: Sequence[str], scores: Array, person: Person, synthetic: str = "") -> pd.DataFrame:
    """A row per retest, from (retests, visits, tests) scores. `synthetic` names the scores that are an example's."""
    numbers, dates = zip(*person.retests, strict=True)
    about = {"retest": numbers, "name": person.name, "baseline date": person.baseline_date, "retest date": dates}
    names = _score_columns(tests, comparison_of(scores.shape[1]))
    columns = dict(zip(names, scores.reshape(len(scores), -1).T, strict=True))
    return pd.DataFrame(about | {"synthetic": synthetic} | columns)


def read_person(frame: pd.DataFrame, tests: Sequence[str], comparison: Comparison) -> tuple[Array, Person, str]:
    """The reverse of `person_table`. Only the columns of scores are needed."""
    if not comparison.has_baseline and len(frame) != 1:
        raise InputError("With no baseline, one person's table has one row. For several people, give a group.")
    frame = frame.rename(columns=lambda name: unguard_text(str(name)))
    scores = number_columns(frame, _score_columns(tests, comparison)).reshape(len(frame), -1, len(tests))
    about = frame.reindex(columns=["name", "baseline date", "synthetic", "retest date"]).astype(object).fillna("")
    names, baselines, synthetic, dates = about.map(lambda cell: unguard_text(plain(cell))).T.to_numpy()
    numbers = map(int, frame.get("retest", range(1, len(frame) + 1)))
    retests = tuple(zip(numbers, dates, strict=True))
    return scores, Person(names[0], baselines[0], retests), synthetic[0]


def _score_columns(tests: Sequence[str], comparison: Comparison) -> list[str]:
    return [" ".join(f"{test} {visit}".split()) for visit in comparison.visits for test in tests]
