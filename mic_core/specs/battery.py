"""The choices behind an assessment of reliable change. They hold no patient's name or scores."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from mic_core.errors import InputError
from mic_core.specs.base import Choices, mapping
from mic_core.specs.comparisons import Comparison, chosen_comparison
from mic_core.specs.reshaping import Reshaping
from mic_core.types import Codes


@dataclass(frozen=True, kw_only=True, repr=False)
class ScoreFile(Choices):
    """How the scores are taken from the file of the controls, or of a group. Most fields are as in a study's spec."""

    columns: Mapping[str, Sequence[str]] = mapping("{'Recall': ['recall_1', 'recall_2']}", lists=True)
    """Each test's baseline and retest column, or its one column. A test that is absent here is skipped."""
    id: Sequence[str] = ()
    """The column, or the columns, that name a person."""
    reading: Mapping[str, Any] = mapping("{'sheet': 'Data'}")
    reshaping: Mapping[str, Any] = mapping("{'id': 'athlete', 'visit': 'visit', 'baseline': 1, 'follow_up': 2}")
    where: Codes = mapping("{'visit': ['Day 2']}", lists=True)
    missing: Codes = mapping("{'recall_2': [999]}", lists=True)
    real: Codes = mapping("{'recall_2': [99]}", lists=True)
    confirmed: Sequence[str] = ()
    repeated_ids: str | None = None
    keep: Mapping[str, Sequence[int]] = mapping("{'Recall': [17]}", lists=True)
    drop: Mapping[str, Sequence[int]] = mapping("{'Recall': [17]}", lists=True)
    """As in `estimate_norms`. These rows hold only for the file that has the `digest`."""
    digest: str = ""

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.columns:
            raise InputError("Give the columns of at least one test.")
        if self.reshaping:
            Reshaping(**self.reshaping)

    @property
    def id_columns(self) -> list[str]:
        """The columns that name a person. Part of the id that the file is reshaped by stands for all of it."""
        reshaped_by = Reshaping(**self.reshaping).id_columns if self.reshaping else []
        return reshaped_by if set(self.id) <= set(reshaped_by) else list(self.id)


@dataclass(frozen=True, kw_only=True, repr=False)
class BatterySpec(Choices):
    """Every choice behind an assessment of reliable change, as one frozen value. `run` computes it.

    Parameters
    ----------
    tests : dict
        By the name of each test: whether "higher" or "lower" is `better` and, without controls, the arguments of
        `Norms`, as numbers or as typed text. A test that lacks a needed norm is named in the result, and not assessed.
    controls, group : dict, optional
        How to take the scores from each file. Its `columns` gives each test's baseline and retest column, and it may
        have an `id` (one column or several), `reading`, `reshaping`, `where`, `missing`, `real`, `confirmed`,
        `repeated_ids`, `keep` and `drop`. A file with a row per visit needs `reshaping` or, with no baseline, a `where`
        that keeps one visit. Without `group`, the table holds one person, with a row per retest and the columns
        "<test> baseline" and "<test> retest".
    model, z, no_baseline
        As in `assess_battery`. With `no_baseline`, each test has one column, and a person's is "<test> score".
    implausible : dict, optional
        The answers to questions about implausible scores. The error that asks gives the entry to add.

    Examples
    --------
    >>> import pandas as pd, mic_core as mc
    >>> spec = mc.BatterySpec(tests={"Recall": {"better": "higher", "mean_1": 50, "sd_1": 10, "reliability": 0.5}})
    >>> person = pd.DataFrame({"Recall baseline": [50], "Recall retest": [30]})
    >>> mc.run(spec, person).assessment.people["declined"].tolist()
    [1]
    """

    kind = "battery"

    tests: Mapping[str, Mapping[str, Any]] = mapping("{'Recall': {'better': 'higher', 'sd_1': 10, 'reliability': 0.5}}")
    controls: Mapping[str, Any] = mapping("{'columns': {'Recall': ['recall_1', 'recall_2']}}")
    group: Mapping[str, Any] = mapping("{'columns': {'Recall': ['recall_1', 'recall_2']}}")
    model: str | None = None
    z: float = 1.645
    no_baseline: bool = False
    implausible: Mapping[str, bool] = mapping("{'0a1b2c3d': True}")

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.tests or not all(isinstance(norms, Mapping) for norms in self.tests.values()):
            raise InputError("Give at least one test, with a dict that says which way is better and holds its norms.")
        for file in filter(None, (self.controls, self.group)):
            by_test = ScoreFile(**file).columns
            if not set(by_test) <= set(self.tests):
                raise InputError("The columns are given for a test that the battery does not have.")
            if any(len(columns) != len(self.comparison.visits) for columns in by_test.values()):
                raise InputError("Give each test a baseline and a retest column or, with no baseline, one column.")

    @property
    def comparison(self) -> Comparison:
        """The visits and words of this kind of assessment."""
        return chosen_comparison(self.no_baseline)
