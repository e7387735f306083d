"""Compute the result that a spec describes."""

from collections.abc import Mapping
from typing import Any, TypeAlias, overload

import pandas as pd

from mic_core.battery.pipeline import BatteryResult, run_battery
from mic_core.errors import InputError
from mic_core.mic.pipeline import run_study
from mic_core.mic.result import MicResult
from mic_core.specs.battery import BatterySpec
from mic_core.specs.saving import AnySpec
from mic_core.specs.study import StudySpec
from mic_core.specs.trial import TrialSpec
from mic_core.tables.reader import Source, read_file
from mic_core.tables.table import Table, as_table
from mic_core.trial.pipeline import run_trial
from mic_core.trial.result import TrialResult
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
def run(spec: AnySpec, table: Data, progress: Progress | None = None, *, controls: Data | None = None) -> AnyResult: ...
def run(spec: AnySpec, table: Data, progress: Progress | None = None, *, controls: Data | None = None) -> AnyResult:
    """Compute the result that a spec describes, as the dashboard does.

    Parameters
    ----------
    spec : Spec
        From a result's ``spec``, or from `load_specs`.
    table : DataFrame, Table, path, open file or bytes
        The data, before any reshaping. A file is read with the spec's own sheet and reading options.
    progress : callable, optional
        Called with the share that is done.
    controls : DataFrame, Table, path, open file or bytes, optional
        The control group, for a `BatterySpec` whose norms come from one.

    Returns
    -------
    MicResult, TrialResult or BatteryResult
        By the kind of spec.

    Examples
    --------
    >>> import mic_core as mc
    >>> patients = mc.simulate(mc.Settings(n=300)).to_frame()
    >>> groups = dict(anchor="improved", changed=[1], unchanged=[0], higher_is_better=True)
    >>> mc.run(mc.StudySpec(baseline="baseline", follow_up="follow_up", **groups), patients).n
    300
    """
    if isinstance(spec, BatterySpec):
        # One person's table is written by the dashboard, so nothing about its layout is in doubt.
        reading = spec.group.get("reading", {}) if spec.group else {"header_rows": 1, "first_row": 2, "decimal": "."}
        healthy = None if controls is None else _open(controls, spec.controls.get("reading", {}))
        return run_battery(spec, _open(table, reading), progress, healthy)
    if type(spec) not in _RUNNERS:
        raise InputError("Give one spec, such as result.spec or an item of the list that load_specs returns.")
    data = _open(table, spec.reading)
    return _RUNNERS[type(spec)](spec.replace(digest=data.digest or spec.digest), data, progress)


def _open(data: Data, reading: Mapping[str, Any]) -> Table:
    return as_table(data) if isinstance(data, pd.DataFrame | Table) else read_file(data, **reading)
