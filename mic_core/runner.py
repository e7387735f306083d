"""Compute the result that a spec describes."""

from collections.abc import Mapping, Sequence
from io import IOBase
from typing import Any, TypeAlias, overload

import pandas as pd

from mic_core.battery.pipeline import BatteryResult, run_battery
from mic_core.errors import InputError, quoted
from mic_core.mic.pipeline import run_study
from mic_core.mic.result import MicResult
from mic_core.progress import part_of
from mic_core.several.results import Results, check_together
from mic_core.specs.base import Spec
from mic_core.specs.battery import BatterySpec
from mic_core.specs.saving import AnySpec
from mic_core.specs.study import StudySpec
from mic_core.specs.trial import TrialSpec
from mic_core.tables.reader import Source, read_file
from mic_core.tables.table import Table, as_table
from mic_core.trial.pipeline import run_trial
from mic_core.trial.result import TrialResult
from mic_core.trial.visits import visit_name
from mic_core.types import Progress

_RUNNERS: dict[type, Any] = {StudySpec: run_study, TrialSpec: run_trial}


Data: TypeAlias = pd.DataFrame | Table | Source
AnyResult: TypeAlias = MicResult | TrialResult | BatteryResult


@overload
def run(spec: StudySpec, table: Data, progress: Progress | None = None) -> MicResult: ...
@overload
def run(spec: TrialSpec, table: Data, progress: Progress | None = None) -> TrialResult: ...
@overload
def run(
    spec: BatterySpec, table: Data, progress: Progress | None = None, *, controls: Data | None = None
) -> BatteryResult: ...
@overload
def run(spec: Sequence[StudySpec], table: Data, progress: Progress | None = None) -> Results[MicResult]: ...
@overload
def run(spec: Sequence[TrialSpec], table: Data, progress: Progress | None = None) -> Results[TrialResult]: ...
@overload
def run(spec: AnySpec, table: Data, progress: Progress | None = None, *, controls: Data | None = None) -> AnyResult: ...
def run(
    spec: AnySpec | Sequence[Spec], table: Data, progress: Progress | None = None, *, controls: Data | None = None
) -> AnyResult | Results:
    """Compute the result that a spec describes, as the dashboard does.

    Parameters
    ----------
    spec : Spec, or a list of them
        From a result's ``spec``, or from `load_specs`. A list gives several results for one report.
    table : DataFrame, Table, path, open file or bytes
        The data, before any reshaping. A file is read with the spec's own sheet and reading options.
    progress : callable, optional
        Called with the share that is done.
    controls : DataFrame, Table, path, open file or bytes, optional
        The control group, for a `BatterySpec` whose norms come from one.

    Returns
    -------
    MicResult, TrialResult, BatteryResult or Results
        By the kind of spec. `Results` says how the specs of a list may differ.

    Examples
    --------
    >>> import mic_core as mc
    >>> patients = mc.simulate(mc.Settings(n=300)).to_frame()
    >>> groups = dict(anchor="improved", changed=[1], unchanged=[0], higher_is_better=True)
    >>> mc.run(mc.StudySpec(baseline="baseline", follow_up="follow_up", **groups), patients).n
    300
    """
    if isinstance(spec, list | tuple):
        return _run_each(spec, table, progress)
    if isinstance(spec, BatterySpec):
        # One person's table is written by the dashboard, so nothing about its layout is in doubt.
        reading = spec.group.get("reading", {}) if spec.group else {"header_rows": 1, "first_row": 2, "decimal": "."}
        healthy = None if controls is None else _open(controls, spec.controls.get("reading", {}))
        return run_battery(spec, _open(table, reading), progress, healthy)
    if not isinstance(spec, StudySpec | TrialSpec):
        raise InputError("Give a spec, such as result.spec, or a list of them, such as load_specs returns.")
    data = _open(table, spec.reading)
    return _RUNNERS[type(spec)](spec.replace(digest=data.digest or spec.digest), data, progress)


def _run_each(specs: Sequence[Any], data: Data, progress: Progress | None) -> Results:
    """The file is read once for each way of reading it. A message says which result it is about."""
    check_together(specs)
    if isinstance(data, IOBase):
        data = data.read()
    tables = {reading: _open(data, reading) for reading in {spec.reading for spec in specs}}
    results = []
    for number, spec in enumerate(specs):
        try:
            results.append(run(spec, tables[spec.reading], part_of(progress, number, len(specs))))
        except InputError as error:
            if len(set(map(_which, specs))) > 1:
                error.message = f"{_which(spec)}: {error.message}"
                error.args = (f"{_which(spec)}: {error}",)
            raise
        if progress:
            progress(len(results) / len(specs))
    return Results(results)


def _which(spec: Spec) -> str:
    if isinstance(spec, StudySpec):
        return f"For {spec.describe()}, by {quoted(spec.anchor)}"
    return f"At {quoted(visit_name(spec))}"


def _open(data: Data, reading: Mapping[str, Any]) -> Table:
    return as_table(data) if isinstance(data, pd.DataFrame | Table) else read_file(data, **reading)
