"""Assess reliable change: the choice of model, the question about implausible scores, and the result."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from mic_core.battery.assessment import assess_battery
from mic_core.battery.base_rates import USUAL_CUTOFFS
from mic_core.battery.norms import Controls
from mic_core.battery.plausibility import CAUSES, Doubt, find_doubts
from mic_core.documents.battery import (
    EVERYONE,
    MOST_CELLS,
    Origin,
    battery_sections,
    controls_sections,
    for_print,
    for_workbook,
)
from mic_core.documents.blocks import Grid, Section
from mic_core.documents.word import word_report
from mic_core.documents.workbook import workbook
from mic_core.errors import listed, quoted
from mic_core.tables.export import to_csv
from mic_core.tables.typed import required_number
from mic_core.types import Progress
from mic_core.ui import show, state
from mic_core.ui.inputs import number_field
from mic_core.ui.reliable_change.controls import show_scatter
from mic_core.ui.reliable_change.sources import Cases, Reference
from mic_core.ui.sections import show_blocks
from mic_core.words.battery import SHORTER_WORKBOOK, Person
from mic_core.words.battery_models import MODEL_NAMES, MODEL_NOTES
from mic_core.words.numbers import count_of

_AUTOMATIC = "automatic"


@dataclass(frozen=True)
class Method:
    model: str | None
    z: float | str
    """Typed text is read once the tables are drawn, so that a slip here hides nothing."""

    @property
    def options(self) -> dict[str, Any]:
        z = required_number(self.z.replace(",", "."), "The cutoff z") if isinstance(self.z, str) else self.z
        return {"model": self.model, "z": z, "allow_extreme": True}


def method_controls() -> Method:
    """Two controls, for a horizontal row."""
    help = "\n\n".join(f"**{MODEL_NAMES[key]}.** {note}" for key, note in MODEL_NOTES.items())
    names = {_AUTOMATIC: "The most complete that the norms allow", **MODEL_NAMES}
    model = st.selectbox(
        "Model", names, format_func=names.__getitem__, help=help, width=320, **state.kept("change model")
    )
    levels = {z: f"{level}% (z = {z:.3f})" for level, z in USUAL_CUTOFFS.items()} | {0.0: "Another z"}
    help = "An 80% interval flags 10% of healthy people on each test, 90% flags 5%, and 95% flags 2.5%."
    z = st.selectbox("Interval", levels, 1, levels.__getitem__, help=help, width=170, **state.kept("change interval"))
    cutoff = z or number_field("z", 1.5, "Without its minus sign.", width=130, **state.kept("change z"))
    return Method(None if model == _AUTOMATIC else model, cutoff)


def show_result(reference: Reference, cases: Cases | None, method: Method) -> None:
    """The assessment, or what there is to see of the controls until there is one."""
    found = None if cases is None else _assess(reference, cases, method)
    if found:
        show_blocks(found[0].blocks)
        _downloads(found)
    if isinstance(controls := reference.norms, Controls) and not found:
        st.markdown("#### The controls themselves")
        options = method.options
        details = state.remember(
            "controls sections",
            (reference.identity, options),
            lambda _: controls_sections(assess_battery(controls.scores, controls, **options)),
        )
    else:
        details = found[1:] if found else []
    views: dict[str, Callable[[], None]] = {
        section.title: partial(_everyone if section.title == EVERYONE else show_blocks, section.blocks)  # type: ignore[arg-type]
        for section in details
    }
    if isinstance(controls, Controls):
        views["The controls' scores"] = partial(show_scatter, controls)
    if views:
        show.tabs(views, key=f"change tabs {list(views)}")


def _assess(reference: Reference, cases: Cases, method: Method) -> list[Section] | None:
    """None while a question is open."""
    norms, inputs, options = (
        reference.only(cases.tests),
        (reference.identity, cases.identity, cases.tests),
        method.options,
    )
    doubts = state.remember("doubts", inputs, lambda _: {_key(d, cases): d for d in find_doubts(cases.scores, norms)})
    if unanswered := {key: doubt for key, doubt in doubts.items() if key not in cases.answers}:
        _ask(unanswered, cases)
        return None
    removed = [doubt for key, doubt in doubts.items() if not cases.answers[key]]
    if doubts:
        with st.container(horizontal=True, vertical_alignment="center"):
            show.caption("You answered a question about implausible scores.")
            st.button("Ask me again", help="Takes that answer back.", on_click=cases.answers.clear, type="tertiary")

    def assess(progress: Progress) -> Any:
        scores = cases.scores.copy()
        for doubt in removed:
            scores[doubt.cells] = np.nan
        return assess_battery(scores, norms, progress=progress, **options)

    notes = [f"Left out as implausible: {'; '.join(doubt.text for doubt in removed)}."] if removed else []
    origin, inputs = reference.origin + cases.origin + Origin(notes=notes), (*inputs, options, notes)  # type: ignore[assignment]
    with st.spinner("Assessing…"):
        assessment = state.remember("assessment", inputs, assess, "Assessing…")
        told = (inputs, origin, cases.who if isinstance(cases.who, Person) else None)
        return state.remember("change sections", told, lambda _: battery_sections(assessment, cases.who, origin))


def _key(doubt: Doubt, cases: Cases) -> tuple[str, bytes]:
    """An answer holds for these values against these norms, whatever else is typed meanwhile."""
    return doubt.text, np.unique(cases.scores[doubt.cells]).tobytes()


def _ask(doubts: dict[Any, Doubt], cases: Cases) -> None:
    ids = None if isinstance(cases.who, Person) else cases.who
    lines = []
    for doubt in doubts.values():
        people = [quoted(ids[row]) for row in np.unique(doubt.cells[0])] if ids else []
        lines.append(f"- {doubt.text}" + f" ({listed(people, most=4)})" * bool(people))
    st.warning(show.markdown("\n".join(["Please check these scores first:", *lines, "", CAUSES])))
    with st.container(horizontal=True, gap="xsmall"):
        answers = {"These scores are real": (True, "Assess them as they stand.")}
        if ids:
            answers["Leave these scores out"] = (False, "Those people are judged on their other tests.")
        for label, (real, help) in answers.items():
            st.button(label, help=help, on_click=cases.answers.update, args=(dict.fromkeys(doubts, real),))


def _downloads(found: Sequence[Section]) -> None:
    def report(progress: Progress) -> bytes:
        return word_report("Reliable change", for_print(found), progress)

    def sheets(progress: Progress) -> bytes:
        return workbook(for_workbook(found), progress)

    blocks = [block for section in found if section.title == EVERYONE for block in section.blocks]
    people = [block.values for block in blocks if isinstance(block, Grid) and block.values is not None]
    with st.container(horizontal=True, gap="xsmall"):
        show.download(
            "Word report", report, "reliable-change.docx", help="Results and methods, for the notes.", primary=True
        )
        help = "All tables, unrounded." + f" {SHORTER_WORKBOOK}" * any(grid.size > MOST_CELLS for grid in people)
        show.download("Workbook", sheets, "reliable-change.xlsx", help=help)
        for grid in people:
            show.download("Results as CSV", partial(to_csv, grid), "reliable-change.csv", help="A row for each person.")


def _everyone(blocks: Sequence[Grid]) -> None:
    """A list that scrolls, however long it is."""
    (grid,) = blocks
    assert grid.shown is not None
    help = "Shows the people whose name or id, or one of whose changed tests, holds this text."
    search = st.text_input("Search", help=help, width=320, autocomplete="off", **state.kept("change search")).strip()
    shown = grid.shown
    if search:
        holds = (shown.iloc[:, place].str.contains(search, case=False, regex=False) for place in (0, -2, -1))
        shown = shown[np.any(list(holds), axis=0)]
    show.caption(f"{grid.caption} Showing {len(shown):,} of {count_of(len(grid.shown), 'person', 'people')}.")
    st.dataframe(shown.apply(lambda column: column.str.replace("[“”]", "", regex=True)), hide_index=True)
