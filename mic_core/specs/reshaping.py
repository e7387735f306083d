"""The choices that turn a long file into a table with a row per patient."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from mic_core.checks import check_choice
from mic_core.errors import InputError, quoted
from mic_core.tables.columns import as_list
from mic_core.types import Codes


@dataclass(frozen=True)
class Reshaping:
    """The arguments of `to_wide`, checked."""

    id: str | Sequence[str]
    visit: str
    baseline: Any
    """None if the baseline is no visit, but a column of each row."""
    follow_up: Any
    measure: str | None = None
    value: str | None = None
    where: Codes | None = None
    repeated_visits: str | None = None
    similar_ids: str | None = None

    def __post_init__(self) -> None:
        if not self.id_columns:
            raise InputError("Choose the column that holds the patient's id.")
        if self.repeated_visits is not None:
            check_choice(self.repeated_visits, "choice for repeated visits", ("first", "last"))
        if self.similar_ids is not None:
            check_choice(self.similar_ids, "choice for similar ids", ("same", "different"))
        if (self.measure is None) != (self.value is None):
            raise InputError("Choose both the column that names the measure and the column that holds its value.")
        if not isinstance(self.where, Mapping | None):
            raise InputError("The argument where must be a dict, such as {'DTYPE': [None]}.")
        if twice := [name for name in self.key_columns if self.key_columns.count(name) > 1]:
            raise InputError(
                f"The column {quoted(twice[0])} is chosen twice. The id, the visit, the measure and the value each "
                "need a column of their own."
            )

    @property
    def id_columns(self) -> list[str]:
        """The columns that together name a patient."""
        return as_list(self.id)

    @property
    def visits(self) -> list[list[Any]]:
        """The names of each visit that has rows, with the follow-up last."""
        later = [as_list(self.follow_up)]
        return later if self.baseline is None else [as_list(self.baseline), *later]

    @property
    def key_columns(self) -> list[str]:
        """The columns that give the wide table its rows and its names."""
        return [name for name in (*self.id_columns, self.visit, self.measure, self.value) if name is not None]
