"""Analyse a study: all the results that the user has kept, and their one report."""

from functools import partial
from itertools import groupby

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mic_core.errors import InputError, listed, plain, quoted
from mic_core.mic.result import MicResult
from mic_core.reports.numbers import capital
from mic_core.reports.several.conclusions import title_of
from mic_core.reports.several.naming import aspects_that_vary, name_of
from mic_core.reports.several.paper import several_report
from mic_core.several.combined import Conclusion
from mic_core.several.places import Place, places_of
from mic_core.several.results import Results
from mic_core.specs.study import StudySpec
from mic_core.tables.table import Table
from mic_core.tables.typed import typed_number
from mic_core.ui import show, state
from mic_core.ui.files.opened import Upload
from mic_core.ui.files.upload import script_files
from mic_core.ui.forms import fields
from mic_core.ui.forms.draft import Choice, Draft
from mic_core.ui.mic.adding import add_buttons
from mic_core.ui.mic.running import for_file, result_of
from mic_core.ui.result import save_choices, show_report
from mic_core.ui.state import key_for
from mic_core.ui.trial.handover import send_conclusion


def shows_overview(draft: Draft) -> bool:
    """While something is being added the form is drawn once more, so that a field that was just typed in counts."""
    draft.listing = draft.listing and bool(draft.kept or draft.listed)
    if not draft.listing:
        draft.listed = []
    return draft.listing and not draft.adding


def view_switch(draft: Draft) -> None:
    """Between the form's own result and all of them. There is no choice until one is kept."""
    if draft.listing and draft.adding:
        draft.adding = None
        st.rerun()
    if draft.kept or draft.listed:
        listing = Choice(draft.key("view"), lambda: draft.listing, partial(setattr, draft, "listing"))
        fields.switch(listing, "Show", {False: "This result", True: f"All results ({len(draft.kept)})"})


def show_overview(upload: Upload, table: Table, panel: DeltaGenerator, main: DeltaGenerator) -> None:
    """Run every kept spec on the open file. One that fails or needs an answer is named, and the others still show."""
    draft = upload.draft
    draft.kept[:] = dict.fromkeys(draft.kept)
    before = list(draft.kept)
    with main:
        results = _run_each(upload, table)
    # On a corrected file the specs were brought up to date, and their entries follow.
    updated = dict(zip(before, draft.kept, strict=True))
    draft.listed = list(dict.fromkeys([*(updated.get(spec, spec) for spec in draft.listed), *draft.kept]))
    with panel:
        with st.container(horizontal=True, gap="xsmall"):
            add_buttons(draft, None)
        _show_entries(upload, table)
    with main:
        if results:
            _show_report(upload, results, panel)
        elif draft.kept:
            save_choices(draft.kept, "all results", as_list=True)


def _run_each(upload: Upload, table: Table) -> dict[StudySpec, MicResult]:
    results: dict[StudySpec, MicResult] = {}
    kept, waiting = upload.draft.kept, []
    notices = st.container(gap="xsmall")
    places = places_of(kept, table.variable_labels)
    with state.progress_bar(f"Analysing {len(kept)} results…") as progress:
        for number, (spec, place) in enumerate(zip(kept, places, strict=True)):
            progress(number / len(kept))
            named = f"The result for {name_of(place, aspects_that_vary(places))} is not in the table or the report."
            try:
                result = result_of(upload, table, spec)
            except InputError as error:
                notices.warning(show.markdown(f"{named} {error.message} Open it to settle this."))
                continue
            if spec.digest not in ("", table.digest) and (new := list(result.study.flow.left_out)):
                said = f"{named} This is another file, and neither group has {listed(map(quoted, new), last='or')}."
                notices.warning(show.markdown(f"{said} Open it to choose a group, or leave those patients out."))
                waiting.append(number)
            else:
                kept[number] = for_file(spec, table)
                results[kept[number]] = result

    def leave_out() -> None:
        for number in waiting:
            kept[number] = for_file(kept[number], table)
        upload.draft.listed = []

    if waiting:
        notices.button("Leave those patients out", help="They are counted, and not analysed.", on_click=leave_out)
    return results


def _show_entries(upload: Upload, table: Table) -> None:
    """A dropped result keeps its place, so that a second click cannot land on the next one's button."""
    draft = upload.draft
    places = dict(zip(draft.listed, places_of(draft.listed, table.variable_labels), strict=True))
    aspects = [aspect for aspect in aspects_that_vary(list(places.values())) if aspect != "score"]
    st.caption("Click a result to open it, or to correct its score or anchor.")
    for score, specs in groupby(places, lambda spec: places[spec].score):
        with st.container(gap="xxsmall"):
            show.text(f"**{quoted(score)}**")
            for spec in specs:
                _entry(upload, spec, _entry_title(places[spec], aspects))
    for label in dict.fromkeys(place.label for place in places.values() if place.label):
        _label_field(draft, label, [spec for spec, place in places.items() if place.label == label])


def _entry_title(place: Place, aspects: list[str]) -> str:
    names = [getattr(place, aspect) for aspect in aspects]
    return show.markdown(", ".join(quoted(name) for name in names if name), quotes=False)


def _entry(upload: Upload, spec: StudySpec, title: str) -> None:
    draft, key = upload.draft, upload.draft.key(f"kept {key_for(spec)}")

    def open_it() -> None:
        upload.reopen(spec, draft.kept)
        upload.draft.choice("reopened").set(spec)

    def drop() -> None:
        draft.kept[:] = [other for other in draft.kept if other != spec]

    def put_back() -> None:
        draft.kept[:] = [other for other in draft.listed if other == spec or other in draft.kept]

    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        if spec in draft.kept:
            st.button(title, key=f"{key} open", on_click=open_it, width="stretch")
            st.button("Drop", key=f"{key} drop", on_click=drop, width=76)
        else:
            st.button(f"Undo: ~~{title}~~", key=f"{key} undo", on_click=put_back, width="stretch")
            st.button("Out", key=f"{key} dropped", disabled=True, width=76)


def _label_field(draft: Draft, label: str, labelled: list[StudySpec]) -> None:
    def rename(text: str) -> None:
        for specs in (draft.kept, draft.listed):
            specs[:] = [spec.replace(label=text.strip()) if spec in labelled else spec for spec in specs]

    help = "These results differ from the first in more than their score, anchor or visit. The report calls them this."
    choice = Choice(draft.key(f"label {key_for(label)}"), lambda: label, rename)
    fields.text(choice, "Label of another analysis", help, max_chars=40)


def _threshold_field(draft: Draft, conclusion: Conclusion, title: str, specs: list[StudySpec]) -> None:
    """The user types a size, and every result of the score and direction gets it."""
    spec, key = conclusion.strongest.spec, draft.key(f"threshold {key_for(conclusion.place)}")
    sign = 1 if spec.is_state else spec.sign

    def choose(text: str) -> None:
        try:
            size = typed_number(text, "Threshold")
            threshold = size if size is None or spec.is_state else sign * abs(size)
            chosen = {old: old.replace(threshold=threshold) for old in specs}
        except InputError as error:
            st.session_state[f"{key} refusal"] = error.message
            return
        for entries in (draft.kept, draft.listed):
            entries[:] = [chosen.get(entry, entry) for entry in entries]

    shown = " or ".join(plain(sign * threshold) for threshold in conclusion.chosen_thresholds)
    label = show.markdown(f"Your threshold for {title}", quotes=False)
    help = "The least change, or the score of a state, that makes a responder. Empty takes the primary estimate."
    fields.text(Choice(key, lambda: shown, choose), label, help, max_chars=30, placeholder="From the primary estimate")
    if refusal := st.session_state.pop(f"{key} refusal", ""):
        st.warning(show.markdown(refusal))


def _show_report(upload: Upload, found: dict[StudySpec, MicResult], panel: DeltaGenerator) -> None:
    specs = [result.spec for result in found.values()]
    results = state.remember("all results", specs, lambda _: Results(found.values()))
    report = state.remember("report of all results", specs, lambda _: several_report(results))
    with panel:
        for conclusion in results.conclusions:
            of_score = {result.spec for result in conclusion.results.values()}
            if conclusion.used:
                kept = [spec for spec, result in found.items() if result.spec in of_score]
                _threshold_field(upload.draft, conclusion, title_of(conclusion, results), kept)

    def next_steps() -> None:
        for conclusion in results.conclusions:
            if conclusion.has_threshold:
                label = show.markdown(f"Count responders: {capital(title_of(conclusion, results))}", quotes=False)
                help = "Apply this score's threshold, and those of its sensitivity analysis, to a trial."
                if st.button(label, help=help, key=f"send {key_for(conclusion.place)}"):
                    send_conclusion(conclusion)

    script = script_files(specs, upload)
    has_steps = any(conclusion.has_threshold for conclusion in results.conclusions)
    show_report(
        report, specs=upload.draft.kept, as_list=True, script=script, next_steps=next_steps if has_steps else None
    )
