"""Analyse a study: the results that the user keeps, and their one report."""

from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mic_core.documents.paper import paper_sections, summary_blocks
from mic_core.documents.word import word_report
from mic_core.documents.workbook import workbook
from mic_core.errors import InputError, listed, quoted
from mic_core.mic.result import MicResult
from mic_core.specs.base import Spec
from mic_core.specs.saving import MOST_SPECS
from mic_core.specs.study import StudySpec
from mic_core.tables.table import Table
from mic_core.types import Progress
from mic_core.ui import fields, show, state
from mic_core.ui.analyse.running import for_file, result_of
from mic_core.ui.draft import Choice, Draft
from mic_core.ui.keys import key_for
from mic_core.ui.opened import Upload
from mic_core.ui.sections import show_blocks
from mic_core.ui.upload import save_choices
from mic_core.words.mic_summary import summary_row


def choose_view(draft: Draft, place: DeltaGenerator) -> str:
    """Whether to show the "kept" results or the "current" one. There is no choice until one is kept."""
    box = place.empty()
    draft.listing = draft.listing and bool(draft.kept)
    if draft.kept:
        views = {False: "This result", True: f"Kept results ({len(draft.kept)})"}
        listing = Choice(draft.key("view"), lambda: draft.listing, partial(setattr, draft, "listing"))
        with box:
            fields.switch(listing, "Show", views)
    return "kept" if draft.listing else "current"


def keep_buttons(draft: Draft, spec: Spec) -> None:
    """No callbacks here: one would keep the last run's spec, without an edit that the click has just finished."""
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

        if waiting:
            notices.button("Leave those patients out", help="They are counted, and not analysed.", on_click=leave_out)
    with panel:
        numbers = {place: f"**{number}.** " for number, place in enumerate(results, 1)}
        for place, spec in enumerate(kept):
            _entry(upload, spec, numbers.get(place, ""), results.get(place))
    with main:
        _show_paper(kept, list(results.values()))


def _unplaced(result: MicResult) -> list[Any]:
    """The real answers that are in neither group."""
    study = result.study
    answers = enumerate(study.answers.values)
    return [value for code, value in answers if value in study.flow.left_out and code not in study.anchor.non_answers]


def _title(spec: Spec) -> str:
    name = quoted(spec.instrument or spec.columns[-1])
    return f"{name}, {'acceptable state' if spec.is_state else spec.direction}" if isinstance(spec, StudySpec) else name


def _entry(upload: Upload, spec: Spec, number: str, result: MicResult | None) -> None:
    draft = upload.draft

    def reopen() -> None:
        upload.reopen(spec, draft.kept)
        upload.draft.choice("reopened").set(spec)

    with st.container(border=True, gap="xxsmall"):
        show.text(number + _title(spec))
        show.caption("No result on this file." if result is None else _summary(result))
        with st.container(horizontal=True, gap="xsmall"):
            key = draft.key(f"kept {key_for(spec)}")
            st.button("Reopen", key=f"{key} reopen", help="Fill the form with its choices.", on_click=reopen)
            help = "Take it off the list."
            st.button("Remove", key=f"{key} remove", help=help, on_click=draft.kept.remove, args=(spec,))


def _summary(result: MicResult) -> str:
    row = summary_row(result)
    return f"{row['MIC or threshold']}, n = {row['n']}. {row['Anchor']}."


def _show_paper(kept: list[Spec], results: list[MicResult]) -> None:
    def report(progress: Progress) -> bytes:
        return word_report("Thresholds for interpreting the scores", paper_sections(results), progress)

    def tables(progress: Progress) -> bytes:
        return workbook(paper_sections(results), progress)

    with st.container(horizontal=True, gap="xsmall"):
        if results:
            help = "The summary table first, then the methods and each result. It holds no patient's row."
            show.download("Word report", report, "kept-results-report.docx", help=help, primary=True)
            show.download("Workbook", tables, "kept-results-tables.xlsx", help="All tables, unrounded.")
        save_choices(kept, "kept results", label="Save the list")
    if results:
        specs = [result.spec for result in results]
        show_blocks(state.remember("kept summary", specs, lambda _: list(summary_blocks(results))))
