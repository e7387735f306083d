"""Assess reliable change: the choice of model and cutoff, loading saved choices, and the result."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from mic_core.battery.base_rates import USUAL_CUTOFFS
from mic_core.battery.norms import Controls
from mic_core.battery.pipeline import assess_as_chosen, run_battery, skipped_tests
from mic_core.errors import plain
from mic_core.reports.battery.models import MODEL_NAMES, MODEL_NOTES
from mic_core.reports.battery.rate_sentences import WHY_TWO_INTERVALS
from mic_core.reports.battery.sections import battery_report, controls_sections
from mic_core.reports.battery.tables import people_values
from mic_core.reports.render.script import SCRIPT_NAME, script
from mic_core.specs.battery import BatterySpec, ScoreFile
from mic_core.specs.comparisons import Comparison
from mic_core.specs.frozen import thaw
from mic_core.specs.saving import save_specs
from mic_core.tables.export import to_csv
from mic_core.tables.table import Table
from mic_core.tables.typed import small_number
from mic_core.ui import downloads, show, state
from mic_core.ui.battery.controls import show_scatter
from mic_core.ui.battery.files import rows_key, saved_for_rows
from mic_core.ui.battery.table import load_tests
from mic_core.ui.files.opened import get_upload
from mic_core.ui.files.upload import load_choices, script_files
from mic_core.ui.forms import fields, questions
from mic_core.ui.result import save_choices, show_blocks, show_report

_AUTOMATIC = "automatic"
_OTHER_Z = 0.0
_PERSON_FILE = "person.csv"


def method_controls(comparison: Comparison) -> dict[str, Any]:
    """The model, the cutoff as it was chosen or typed, and Load choices, for a horizontal row."""
    help = "\n\n".join(f"**{MODEL_NAMES[key]}.** {note}" for key, note in MODEL_NOTES.items())
    names = {_AUTOMATIC: "The best that the norms allow", **MODEL_NAMES}
    look = {"help": help, "width": 300, **state.kept("change model")}
    model = _AUTOMATIC
    if comparison.has_baseline:
        model = st.selectbox("Model", names, format_func=names.__getitem__, **look)
    levels = {z: f"{level}% (z = {z:.3f})" for level, z in USUAL_CUTOFFS.items()} | {_OTHER_Z: "Another z"}
    help = "An 80% interval flags 10% of healthy people on each test, 90% flags 5%, and 95% flags 2.5%."
    z = st.selectbox("Interval", levels, 1, levels.__getitem__, help=help, width=170, **state.kept("change interval"))
    cutoff = z or fields.number_field(
        "z", 1.5, "The cutoff, in standard errors. Type it without a minus sign.", width=130, **state.kept("change z")
    )
    load_choices("battery", BatterySpec, _load)
    return {"model": None if model == _AUTOMATIC else model, "z": cutoff}


def _load(specs: Sequence[BatterySpec], _paper: Any) -> None:
    spec = specs[0]
    widgets = {
        "assess": "A group" if spec.group else "One person",
        "baseline known": spec.comparison.name,
        "norms from": "From controls" if spec.controls else "Typed in",
        "change model": spec.model if spec.model in MODEL_NAMES else _AUTOMATIC,
        "change interval": spec.z if spec.z in USUAL_CUTOFFS.values() else _OTHER_Z,
        "change z": plain(spec.z),
    }
    state.set_values(widgets)
    if spec.controls:
        better = [spec.tests[name].get("better") for name in spec.controls["columns"]]
        get_upload("controls").load([ScoreFile(**spec.controls)], {"better": better})
    else:
        load_tests(spec.tests)
    if spec.group:
        answers = {"skipped": skipped_tests(spec), "implausible": thaw(spec.implausible)}
        get_upload("group").load([ScoreFile(**spec.group)], answers)


def show_result(
    spec: BatterySpec, method: dict[str, Any], controls: Controls | None, person: pd.DataFrame | None
) -> None:
    """The assessment of the group or the person. Until there is one, what there is to see of the controls."""
    spec = spec.replace(model=method["model"], z=small_number(method["z"], "The cutoff z"))
    tabs: dict[str, Any] = {}
    if controls and spec.comparison.has_baseline:
        tabs["The controls' scores"] = partial(show_scatter, controls)
    if spec.group or person is not None:
        with questions.asking(get_upload("group" if spec.group else "person")):
            _show_assessment(spec, person, tabs)
            st.caption(WHY_TWO_INTERVALS)
            return
    save_choices(lambda: save_specs([spec]), "reliable change")
    if controls:
        st.header("The controls themselves", anchor=False)
        own = state.remember(
            "controls", spec, lambda _: controls_sections(assess_as_chosen(spec, controls.scores, controls))
        )
        show.tabs({section.title: partial(show_blocks, section.blocks) for section in own} | tabs, key="controls tab")


def _show_assessment(spec: BatterySpec, person: pd.DataFrame | None, tabs: dict[str, Any]) -> None:
    upload = get_upload("group" if spec.group else "person")
    healthy = get_upload("controls").table if spec.controls else None
    table = upload.table or Table(person)
    # An answer belongs to one file, or to one person.
    owner = rows_key(upload) if person is None else state.key_for(person["name"].iloc[0])
    if person is not None:
        upload.draft.in_use = (owner,)
    answers = upload.draft.choice("implausible", owner, saved_for_rows(upload).get("implausible"))
    spec = replace(spec, implausible=answers.get() or {})
    inputs = (spec, table.name, healthy and healthy.name, None if person is None else person.to_dict())
    with st.spinner("Assessing…"):
        result = state.remember("assessment", inputs, lambda progress: run_battery(spec, table, progress, healthy))
        report = state.remember("battery report", inputs, lambda _: battery_report(result))
    if person is not None:
        # A code keeps one person's files from replacing another's, and shows nothing of who they are.
        report = replace(report, name=f"{report.name} {state.key_for(person.to_dict())[:6]}")
    assert result.spec is not None
    spec = result.spec
    if not spec.implausible:
        # The doubted values are gone, and so are the answers about them.
        answers.set({})
        upload.draft.answered = [answered for answered in upload.draft.answered if "implausible" not in answered.before]

    def results_file() -> None:
        if isinstance(ids := result.who, list):
            help = "A row for each person."
            show.download(
                "Results as CSV",
                lambda: to_csv(people_values(result.assessment, ids)),
                downloads.file_name(report.name, kind="csv"),
                help=help,
            )

    controls_name = healthy.name if healthy else None
    files: dict[str, downloads.Build] = {
        SCRIPT_NAME: lambda: script(spec, _PERSON_FILE, controls_name),
        _PERSON_FILE: lambda: to_csv(person),
    }
    files = script_files(spec, upload, controls_name) if spec.group else files
    choices = partial(save_specs, [spec])
    show_report(
        report, choices=choices, script=files, more_files=results_file, tabs=tabs, owner=upload.draft.key(owner)
    )
