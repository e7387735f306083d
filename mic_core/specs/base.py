"""The choices that every analysis of a file shares: how it is read, who is in it, and what the score is."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import MISSING, dataclass, field, fields, replace
from typing import Any, ClassVar, Self

from mic_core.checks import check_between, check_choice, check_direction, check_number
from mic_core.errors import InputError, count_of, plain, quoted
from mic_core.specs.frozen import EMPTY, FrozenMap, freeze, thaw
from mic_core.specs.reshaping import Reshaping
from mic_core.tables.columns import as_list, check_chosen_once
from mic_core.types import Codes


@dataclass(frozen=True, kw_only=True, repr=False)
class Choices:
    """Fields are frozen on the way in. One value will do for a list, and None for an empty list or dict."""

    def __post_init__(self) -> None:
        for declared in fields(self):
            value = getattr(self, declared.name)
            if isinstance(declared.default, FrozenMap):
                if value is not None and not isinstance(value, Mapping):
                    raise InputError(
                        f"The argument {declared.name} must be a dict, such as {declared.metadata['like']}."
                    )
                value = value or {}
                if declared.metadata["lists"]:
                    value = {key: as_list(item) for key, item in value.items()}
            elif isinstance(declared.default, tuple):
                value = [] if value is None else as_list(value)
                if any(isinstance(freeze(item), tuple | FrozenMap) for item in value):
                    raise InputError(f"The argument {declared.name} must be a flat list of names or values.")
            elif isinstance(declared.default, bool) and not isinstance(freeze(value), bool):
                raise InputError(f"The argument {declared.name} must be True or False.")
            elif isinstance(freeze(value), tuple | FrozenMap):
                raise InputError(
                    f"The argument {declared.name} takes one name or value, not a list or a column of them."
                )
            object.__setattr__(self, declared.name, freeze(value))

    def arguments(self) -> dict[str, Any]:
        """The fields that differ from their defaults, as keyword arguments."""
        values = ((declared, getattr(self, declared.name)) for declared in fields(self))
        return {
            declared.name: thaw(value)
            for declared, value in values
            if declared.default is MISSING or value != declared.default
        }

    def replace(self, **changes: Any) -> Self:
        """A copy with other values for these fields."""
        return replace(self, **changes)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in self.arguments().items())})"


def mapping(like: str, *, lists: bool = False) -> Any:
    """A field that holds a dict. `like` is the example in its error message, and `lists` says its values are lists."""
    return field(default=EMPTY, metadata={"like": like, "lists": lists})


@dataclass(frozen=True, kw_only=True, repr=False)
class Scoring(Choices):
    """Which columns make the score: `baseline` and `follow_up`, or a `change`, or the `score` of one visit."""

    baseline: Sequence[str] = ()
    follow_up: Sequence[str] = ()
    """One column each, or lists of items in the same order."""
    change: str | None = None
    change_reversed: bool = False
    """Whether the `change` column holds baseline minus follow-up."""
    score: Sequence[str] = ()
    """For a state: one column, or a list of items."""
    scale: Sequence[float] = ()
    """The lowest and the highest possible value of the score, or of each item. Empty if it is not stated."""
    change_as: str = "points"
    combine: str = "sum"
    reverse: Sequence[str] = ()
    """Reverse-keyed items. Naming an item at either visit reverses it at both."""
    prorate: float | None = None
    """The share of items that a person must have answered to get a score. None demands them all."""
    points: Mapping[Any, float] = mapping("{'Never': 0, 'Rarely': 1}")
    missing: Codes = mapping("{'column': [999]}, since codes differ by column", lists=True)
    real: Codes = mapping("{'column': [9]}, since codes differ by column", lists=True)
    patient_id: Sequence[str] = ()
    """The columns that together name a patient, in a table that is not reshaped. Empty looks for a column of ids."""
    repeated_ids: str | None = None
    """What to do with an id that has several rows: keep the "first" or "all". None asks."""
    confirmed: Sequence[str] = ()
    """The names of doubts about these columns that the user has dismissed."""

    def __post_init__(self) -> None:
        super().__post_init__()
        given = [bool(self.baseline or self.follow_up), self.change is not None, bool(self.score)]
        if sum(given) != 1 or bool(self.baseline) != bool(self.follow_up):
            raise InputError("Choose either baseline and follow-up columns, or one column that holds the change.")
        if len(self.baseline) != len(self.follow_up):
            raise InputError(
                f"Baseline has {count_of(len(self.baseline), 'item')} and follow-up has {len(self.follow_up)}. "
                "Choose the same items at both visits."
            )
        check_chosen_once(self.columns)
        if strangers := [name for name in self.reverse if not self.has_items or name not in self.columns]:
            raise InputError(
                f"{quoted(strangers[0])} is marked as reverse-keyed, but it is not one of the chosen items."
            )
        check_choice(self.combine, "way to combine items", ("sum", "mean"))
        if check_choice(self.change_as, "unit of change", ("points", "percent")) == "percent" and not self.baseline:
            raise InputError("Change as a percentage needs the baseline score. Choose the scores of both visits.")
        if self.change_reversed and self.change is None:
            raise InputError("Only a column of changes can be baseline minus follow-up.")
        if self.scale:
            ends = [check_number(end, "end of the scale") for end in self.scale]
            if len(ends) != 2 or ends[0] >= ends[1]:
                raise InputError(
                    "The scale needs its lowest possible value and then a higher one.", hint="scale=(lowest, highest)"
                )
        if self.prorate is not None:
            check_between(self.prorate, "share of items needed for prorating", 0, 1, ends="(]")
        if self.repeated_ids is not None:
            check_choice(self.repeated_ids, "choice for repeated ids", ("first", "all"))

    @property
    def columns(self) -> list[str]:
        """Those that make the score."""
        return [*self.baseline, *self.follow_up, *self.score] if self.change is None else [self.change]

    @property
    def is_state(self) -> bool:
        """Whether the score is that of one visit, and not a change."""
        return bool(self.score)

    @property
    def has_items(self) -> bool:
        """Whether the score is made of several columns."""
        return len(self.baseline or self.score) > 1

    @property
    def uses_score_levels(self) -> bool:
        """Whether the result would change if every score were shifted by the same amount."""
        return self.is_state or self.change_as == "percent"

    @property
    def scoring(self) -> "Scoring":
        """These choices alone, without the rest of a spec."""
        return Scoring(**{declared.name: getattr(self, declared.name) for declared in fields(Scoring)})

    def describe(self) -> str:
        """Name the change, or the state, in a message."""
        if self.change is not None:
            return quoted(self.change)
        more = " and the other items" if self.has_items else ""
        if self.is_state:
            return f"{quoted(self.score[0])}{more}"
        return f"the change from {quoted(self.baseline[0])} to {quoted(self.follow_up[0])}{more}"


@dataclass(frozen=True, kw_only=True, repr=False)
class Spec(Scoring):
    """Every choice behind a result, as one frozen value. `run` computes it, and `save_specs` stores it."""

    kind: ClassVar[str]
    """Names the subclass in a saved file."""

    higher_is_better: bool
    where: Codes = mapping("{'sex': ['F']}", lists=True)
    """Only the rows with one of these values in each of these columns."""
    instrument: str = ""
    unit: str = ""
    """What the user calls the score, and its unit if that is not points."""
    column_names: Mapping[str, str] = mapping("{'gpe': 'Global rating of change'}")
    value_names: Mapping[str, Mapping[Any, str]] = mapping("{'sex': {1: 'Female', 2: 'Male'}}")
    visit_names: Mapping[Any, str] = mapping("{'pk5': '12 months'}")
    """What the report calls columns, their codes and the visits. A visit goes by its value or its first column."""
    reading: Mapping[str, Any] = mapping("{'sheet': 'Data'}")
    """Keyword arguments of `read_table`."""
    reshaping: Mapping[str, Any] = mapping("{'id': 'patient', 'visit': 'week', 'baseline': 0, 'follow_up': 12}")
    """Keyword arguments of `to_wide`, if the file has a row per visit."""
    digest: str = field(default="", compare=False)
    """SHA-256 of the file that the choices were made for. It only tells whether another file is the same."""

    def __post_init__(self) -> None:
        check_direction(self.higher_is_better)
        super().__post_init__()
        if not all(isinstance(names, Mapping) for names in self.value_names.values()):
            raise InputError("Give value_names by column, such as {'sex': {1: 'Female', 2: 'Male'}}.")
        # JSON's keys are text, and so these are too.
        by_column = {column: _by_text(names) for column, names in self.value_names.items()}
        object.__setattr__(self, "value_names", freeze(by_column))
        object.__setattr__(self, "visit_names", freeze(_by_text(self.visit_names)))
        object.__setattr__(self, "column_names", freeze(_by_text(self.column_names)))
        for name in (declared.name for declared in fields(self) if declared.default == ""):
            if not isinstance(getattr(self, name), str):
                raise InputError(f"The {name} must be text, but it is {quoted(getattr(self, name))}.")

    @property
    def needed_columns(self) -> list[str]:
        """Every column that the analysis reads, after reshaping."""
        return [*self.columns, *self.where, *self.patient_id]

    @property
    def visits(self) -> list[Any]:
        """What stands for each visit in the file, with the latest last: its value, or else its first column."""
        if self.reshaping:
            visits = [names[0] for names in Reshaping(**self.reshaping).visits]
            if self.is_state:
                return visits[-1:]
            return visits if len(visits) == 2 else [*self.baseline[:1], *visits]
        return [columns[0] for columns in (self.baseline, self.follow_up) if columns] or self.columns[:1]

    def missing_columns(self, columns: Iterable[str]) -> list[str]:
        """The needed columns that are not among these."""
        present = set(columns)
        return [name for name in dict.fromkeys(self.needed_columns) if name not in present]


def _by_text(names: Mapping[Any, Any]) -> dict[str, str]:
    return {plain(key): plain(name) for key, name in names.items()}


def spec_fields(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments of a public function that go into its spec. Call it first, with ``locals()``."""
    return {name: value for name, value in arguments.items() if name not in ("table", "progress")}
