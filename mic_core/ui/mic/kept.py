"""Analyse a study: the results that the user keeps, and their one report."""

from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mic_core.errors import InputError, listed, quoted
from mic_core.mic.result import MicResult
from mic_core.reports.mic.kept_sections import kept_report
from mic_core.reports.mic.summary import distinctions, summary_row
from mic_core.specs.base import Spec
from mic_core.specs.saving import MOST_SPECS
from mic_core.specs.study import StudySpec
from mic_core.tables.table import Table
from mic_core.ui import show, state
from mic_core.ui.files.opened import Upload
from mic_core.ui.forms import fields
from mic_core.ui.forms.draft import Choice, Draft
from mic_core.ui.mic.running import for_file, result_of
from mic_core.ui.result import save_choices, show_report
from mic_core.ui.state import key_for


def choose_view(draft: Draft, place: DeltaGenerator) -> str:
    """Whether to show the "kept" results or the "current" one. There is no choice until one is kept."""
    box = place.empty()
    draft.listing = draft.listing and bool(draft.kept or draft.listed)
    if not draft.listing:
        draft.listed = []
    if draft.kept or draft.listed:
        views = {False: "This result", True: f"Kept results ({len(draft.kept)})"}
        listing = Choice(draft.key("view"), lambda: draft.listing, partial(setattr, draft, "listing"))
        with box:
            fields.switch(listing, "Show", views)
    return "kept" if draft.listing else "current"


def keep_buttons(draft: Draft, spec: Spec) -> None:
    """These buttons have no callbacks. A callback would keep the last run's spec, and miss a field being typed."""
    reopened = draft.choice("reopened")

    def keep(place: int) -> None:
        draft.kept[place : place + 1] = [spec]
        reopened.set(None)
        st.rerun()

    if spec in draft.kept:
        # The user has now seen it on this file, and has placed any answer that was new.
        draft.kept[draft.kept.index(spec)] = spec
        st.button("Kept", help="It is in the list. Change a choice to get another result.", disabled=True)
        return
    if reopened.get() in draft.kept:
        help = "Put this in the place of the result that you reopened."
        if st.button("Update the kept result", help=help):
            keep(draft.kept.index(reopened.get()))
    help = f"Add it to a list of up to {MOST_SPECS}, for one table, one forest plot and one report."
    if st.button("Keep this result", help=help, disabled=len(draft.kept) >= MOST_SPECS):
        keep(len(draft.kept))


def show_kept(upload: Upload, table: Table, panel: DeltaGenerator, main: DeltaGenerator) -> None:
    """Run every kept spec on the open file. One that fails or needs an answer is named, and the others still show."""
    kept, results = upload.draft.kept, {}
    kept[:] = dict.fromkeys(kept)
    before = list(kept)
    with main:
        notices, waiting = st.container(gap="xsmall"), []
        for place, spec in enumerate(kept):
            named = f"The result for {_title(spec)} is not in the table or the report."
            try:
                result = result_of(upload, table, spec, f"Analysing result {place + 1} of {len(kept)}…")
            except InputError as error:
                notices.warning(show.markdown(f"{named} {error.message} Reopen it to settle this."))
                continue
            if spec.digest not in ("", table.digest) and (new := _unplaced(result)):
                said = f"{named} This is another file, and neither group has {listed(map(quoted, new), last='or')}."
                notices.warning(show.markdown(f"{said} Reopen it to choose a group, or leave those patients out."))
                waiting.append(place)
            else:
                results[place], kept[place] = result, for_file(spec, table)

        def leave_out() -> None:
            for place in waiting:
                kept[place] = for_file(kept[place], table)
            upload.draft.listed = []

        if waiting:
            notices.button("Leave those patients out", help="They are counted, and not analysed.", on_click=leave_out)
    # On a corrected file the specs were brought up to date, and their entries follow.
    updated = dict(zip(before, kept, strict=True))
    upload.draft.listed = [updated.get(spec, spec) for spec in upload.draft.listed]
    with panel:
        _show_entries(upload, results)
    if kept:
        with main:
            _show_summary(kept, list(results.values()))


def _show_entries(upload: Upload, results: dict[int, MicResult]) -> None:
    """A removed result keeps its place and its size, so that a second click cannot land on the next one's button."""
    draft, kept = upload.draft, upload.draft.kept
    draft.listed = list(dict.fromkeys([*draft.listed, *kept]))
    labels = dict(zip(results, distinctions(list(results.values())), strict=True))
    numbers = {place: number for number, place in enumerate(results, 1)}
    texts = draft.choice("texts of the kept results", start={}).get()
    for spec in draft.listed:
        if spec in kept:
            place = kept.index(spec)
            title = f"**{numbers[place]}.** {_title(spec)}" if place in results else _title(spec)
            summary = _summary(results[place], labels[place]) if place in results else "No result on this file."
            texts[spec] = title, summary
        if spec in texts:
            _entry(upload, spec, *texts[spec])


def _unplaced(result: MicResult) -> list[Any]:
    """The real answers that are in neither group."""
    study = result.study
    answers = enumerate(study.answers.values)
    return [value for code, value in answers if value in study.flow.left_out and code not in study.anchor.non_answers]


def _title(spec: Spec) -> str:
    name = quoted(spec.instrument or spec.columns[-1])
    return f"{name}, {'acceptable state' if spec.is_state else spec.direction}" if isinstance(spec, StudySpec) else name


def _entry(upload: Upload, spec: Spec, title: str, summary: str) -> None:
    draft, key = upload.draft, upload.draft.key(f"kept {key_for(spec)}")

    def reopen() -> None:
        upload.reopen(spec, draft.kept)
        upload.draft.choice("reopened").set(spec)

    def remove() -> None:
        draft.kept[:] = [other for other in draft.kept if other != spec]

    def put_back() -> None:
        draft.kept[:] = [other for other in draft.listed if other == spec or other in draft.kept]

    with st.container(border=True, gap="xxsmall"):
        show.text(title if spec in draft.kept else f"~~{title}~~")
        show.caption(summary)
        with st.container(horizontal=True, gap="xsmall"):
            if spec in draft.kept:
                st.button(
                    "Reopen", key=f"{key} reopen", help="Fill the form with its choices.", on_click=reopen, width=90
                )
                st.button("Remove", key=f"{key} remove", help="Take it off the list.", on_click=remove)
            else:
                st.button("Undo", key=f"{key} undo", help="Put it back on the list.", on_click=put_back, width=90)
                st.button("Removed", key=f"{key} removed", disabled=True)


def _summary(result: MicResult, distinction: str) -> str:
    row = summary_row(result)
    return f"{row['MIC or threshold']}, n = {row['n']}. {row['Anchor']}." + (
        f" Set apart by: {distinction}." if distinction else ""
    )


def _show_summary(kept: list[Spec], results: list[MicResult]) -> None:
    if results:
        report = state.remember("kept report", [result.spec for result in results], lambda _: kept_report(results))
        show_report(report, specs=kept, as_list=True)
    else:
        save_choices(kept, "kept results", as_list=True)
