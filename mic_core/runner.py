"""Compute the result that a spec describes."""

from typing import Any

import pandas as pd

from mic_core.errors import InputError
from mic_core.mic.pipeline import run_study
from mic_core.specs.base import Spec
from mic_core.specs.study import StudySpec
from mic_core.specs.trial import TrialSpec
from mic_core.tables.reader import Source, read_file
from mic_core.tables.table import Table, as_table
from mic_core.trial.responders import run_trial
from mic_core.types import Progress

_RUNNERS: dict[type, Any] = {StudySpec: run_study, TrialSpec: run_trial}


def run(spec: Spec, table: pd.DataFrame | Table | Source, progress: Progress | None = None) -> Any:
    """Compute the result that a spec describes, as the dashboard does.

    Parameters
    ----------
    spec : Spec
        From a result's ``spec``, or from `load_specs`.
    table : DataFrame, Table, path, open file or bytes
        The data, before any reshaping. A file is read with the spec's own sheet and reading options.
    progress : callable, optional
        Called with the share that is done.

    Returns
    -------
    MicResult or TrialResult
        By the kind of spec.

    Examples
    --------
    >>> import mic_core as mc
    >>> patients = mc.simulate(mc.Settings(n=300)).to_frame()
    >>> groups = dict(anchor="improved", changed=[1], unchanged=[0], higher_is_better=True)
    >>> mc.run(mc.StudySpec(baseline="baseline", follow_up="follow_up", **groups), patients).n
    300
    """
    if type(spec) not in _RUNNERS:
        raise InputError("Give one spec, such as result.spec or an item of the list that load_specs returns.")
    data = as_table(table) if isinstance(table, pd.DataFrame | Table) else read_file(table, **spec.reading)
    return _RUNNERS[type(spec)](spec.replace(digest=data.digest or spec.digest), data, progress)
