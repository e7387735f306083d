"""Analyse a study: all the results of a paper, their one report, and the controls that open or drop one."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mic_core.errors import InputError, plain, quoted
from mic_core.mic.result import MicResult
from mic_core.reports.numbers import capital
from mic_core.reports.several.conclusions import title_of
from mic_core.reports.several.naming import aspects_that_vary, name_of
from mic_core.reports.several.paper import several_report
from mic_core.several.paper import Combination
from mic_core.several.places import Place, places_of
from mic_core.several.product import in_order, names_of
from mic_core.several.results import Results
from mic_core.specs.saving import MOST_SPECS
from mic_core.specs.study import orientation
from mic_core.tables.typed import typed_number
from mic_core.ui import show, state
from mic_core.ui.files.upload import script_files
from mic_core.ui.forms import fields
from mic_core.ui.forms.draft import Choice
from mic_core.ui.mic.editor import PaperEditor
from mic_core.ui.mic.running import Analyses, Which
from mic_core.ui.mic.version_1 import offer_default
from mic_core.ui.result import save_choices, show_report
from mic_core.ui.state import key_for
from mic_core.ui.trial.handover import send_conclusion


def view_switch(editor: PaperEditor, analyses: Analyses) -> None:
    """Between one result and all of them."""

    def choose(everything: bool) -> None:
        editor.later(partial(editor.show, everything=everything))

    choice = Choice(f"view {id(editor)}", lambda: editor.shows_all, choose)
    fields.switch(choice, "Show", {False: "This result", True: f"All results ({len(analyses.specs)})"})


def show_overview(editor: PaperEditor, analyses: Analyses, top: DeltaGenerator) -> None:
    """A result that fails or needs an answer is named, and the others still show. `top` is the row of controls."""
    names = _names(editor, analyses)
    with top:
        _opening_field(editor, {which: names[which] for which in analyses.specs})
        with st.popover("Drop results"):
            _dropping_fields(editor, analyses, names)
        with st.popover("Thresholds"):
            _threshold_fields(editor, analyses)
    if len(analyses.specs) > MOST_SPECS:
        st.warning(f"This makes {len(analyses.specs):,} results, and one report holds at most {MOST_SPECS}. Drop some.")
        return
    found = _run_each(editor, analyses, names)
    offer_default(editor, analyses, found)
    if not found:
        save_choices(analyses.saved_choices, "all results")
        return
    lacking = [name for which, name in names.items() if which not in found]
    inputs = [result.spec for result in found.values()], lacking, analyses.table.digest, analyses.table.name
    results = state.remember("all results", inputs, lambda _: Results(found.values(), lacking=lacking))
    report = state.remember("report of all results", inputs, lambda _: several_report(results))
    has_steps = any(conclusion.has_threshold for conclusion in results.conclusions)
    show_report(
        report,
        choices=analyses.saved_choices,
        script=script_files([result.spec for result in results], analyses.upload, lacking=lacking),
        next_steps=partial(_next_steps, results) if has_steps else None,
    )


def _names(editor: PaperEditor, analyses: Analyses) -> dict[Which, str]:
    """Such as "“Pain” by “Global rating” at “Week 12”", for every result, dropped or not."""
    table = analyses.table
    parts = [names_of(editor.paper, part, table) for part in Combination._fields]
    places: dict[Which, Place] = {}
    for at in in_order(editor.paper, table):
        score, anchor, visit, direction = (names[number] for names, number in zip(parts, at, strict=True))
        places[at] = Place(score, anchor, visit, direction, "")
    aspects = aspects_that_vary(places.values())
    copies = analyses.copies
    places |= zip(copies, places_of(list(copies.values()), table.variable_labels), strict=True)
    return {which: name_of(place, [*aspects, "label"]) for which, place in places.items()}


def _run_each(editor: PaperEditor, analyses: Analyses, names: Mapping[Which, str]) -> dict[Which, MicResult]:
    found: dict[Which, MicResult] = {}
    notices = st.container(gap="xsmall")
    with state.progress_bar(f"Analysing {len(analyses.specs)} results…") as progress:
        for number, which in enumerate(analyses.specs):
            progress(number / len(analyses.specs))
            try:
                found[which] = analyses.result(which)
            except InputError as error:
                with notices.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                    st.warning(show.markdown(f"The result for {names[which]} is lacking. {error.message}"))
                    if isinstance(which, Combination):
                        opening = partial(editor.show, which)
                        st.button("Open it", key=f"settle {which}", on_click=editor.later, args=(opening,))
    return found


def _opening_field(editor: PaperEditor, names: Mapping[Which, str]) -> None:
    def open_result(which: Which) -> None:
        editor.later(
            partial(editor.show, which) if isinstance(which, Combination) else partial(editor.show, copy=which)
        )

    choice, label = Choice(f"result {id(editor)}", lambda: None, open_result), "Open a result"
    look: dict[str, Any] = {"empty": label, "label_visibility": "collapsed", "width": 330}
    fields.select(choice, label, list(names), "", names.__getitem__, **look)


def _dropping_fields(editor: PaperEditor, analyses: Analyses, names: Mapping[Which, str]) -> None:
    paper = editor.paper
    own = [which for which in names if isinstance(which, Combination)]

    def drop(chosen: list[Combination]) -> None:
        paper.dropped = [*(at for at in paper.dropped if at not in own), *chosen]

    choice = Choice(f"dropped {id(editor)}", lambda: [at for at in own if at in paper.dropped], drop)
    help = "The report leaves these out, and says so."
    fields.several(choice, "Dropped results", own, help, names.__getitem__, empty="None", width=480)
    for number, copy in analyses.copies.items():
        _kept_fields(editor, number, copy.label, names[number])


def _kept_fields(editor: PaperEditor, number: int, label: str, name: str) -> None:
    kept = editor.paper.kept[number]

    def rename(text: str) -> None:
        kept.spec = kept.spec.replace(label=text.strip())

    choice, remove = Choice(f"kept {id(kept)}", lambda: label, rename), partial(editor.paper.kept.remove, kept)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        fields.text(choice, show.markdown(f"Label of the kept result for {name}"), None, max_chars=40)
        st.button("Remove it", key=f"{choice.key} remove", on_click=editor.later, args=(remove,))


def _threshold_fields(editor: PaperEditor, analyses: Analyses) -> None:
    directions = editor.paper.directions
    for score, name in names_of(editor.paper, "score", analyses.table).items():
        for direction in directions:
            title = quoted(name) + (f" ({direction})" if len(directions) > 1 else "")
            _threshold_field(editor, score, direction, title)


def _threshold_field(editor: PaperEditor, number: int, direction: str, title: str) -> None:
    """The user types a size, or the score of a state."""
    score, key = editor.paper.scores[number], f"threshold {number} {direction} {id(editor)}"
    sign = 1 if editor.is_state else orientation(score.choices["higher_is_better"], direction)
    held = score.by_direction.get(direction, {}).get("threshold")

    def choose(text: str) -> None:
        try:
            size = typed_number(text, "Threshold")
            if size == 0 and not editor.is_state:
                raise InputError("The threshold cannot be 0. Patients who did not change at all would reach it.")
        except InputError as error:
            st.session_state[f"{key} refusal"] = error.message
        else:
            threshold = size if size is None or editor.is_state else sign * abs(size)
            editor.later(partial(score.by_direction.update, {direction: {"threshold": threshold}}))

    choice = Choice(key, lambda: "" if held is None else plain(sign * held), choose)
    label = show.markdown(f"Your threshold for {title}", quotes=False)
    help = "The least change, or the score of a state, that makes a responder."
    fields.text(choice, label, help, max_chars=30, placeholder="From the primary estimate")
    if refusal := st.session_state.pop(f"{key} refusal", ""):
        st.warning(show.markdown(refusal))


def _next_steps(results: Results) -> None:
    for conclusion in results.conclusions:
        if conclusion.has_threshold:
            label = show.markdown(f"Count responders: {capital(title_of(conclusion, results))}", quotes=False)
            help = "Apply this score's threshold, and those of its sensitivity analysis, to a trial."
            if st.button(label, help=help, key=f"send {key_for(conclusion.place)}"):
                send_conclusion(conclusion)
