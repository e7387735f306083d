"""Analyse a study: run the form's spec, and show its sections with their downloads."""

from functools import partial

import streamlit as st

from mic_core.documents.blocks import Section
from mic_core.documents.script import HOW_TO_RUN, script
from mic_core.documents.study import results_frame, study_sections, study_title
from mic_core.documents.word import word_report
from mic_core.documents.workbook import workbook
from mic_core.examples import bundled_name
from mic_core.mic.result import MicResult
from mic_core.specs.study import StudySpec
from mic_core.tables.export import to_csv
from mic_core.tables.table import Table
from mic_core.ui import downloads, show, state
from mic_core.ui.analyse.kept import keep_buttons
from mic_core.ui.analyse.running import result_of
from mic_core.ui.opened import Upload
from mic_core.ui.responders.handover import send_threshold
from mic_core.ui.sections import show_blocks
from mic_core.ui.upload import save_choices
from mic_core.words.methods import PRESENTATION


def show_result(upload: Upload, table: Table, spec: StudySpec) -> None:
    result = result_of(upload, table, spec)
    sections = state.remember("study sections", (spec, table.name), lambda _: study_sections(result))
    show_blocks(sections[0].blocks)
    _actions(upload, result, sections)
    views = {section.title: partial(show_blocks, section.blocks) for section in sections[1:]}
    show.tabs(views | {"Script": partial(_script, upload, spec, table)}, key="analysis view")


def file_stem(spec: StudySpec) -> list[str]:
    """The words that begin the name of each file."""
    goal = "threshold" if spec.is_state else "mic" if spec.direction == "improvement" else "mic deterioration"
    return [spec.instrument, goal]


def _actions(upload: Upload, result: MicResult, sections: list[Section]) -> None:
    spec = result.spec
    name = partial(downloads.file_name, *file_stem(spec))
    with st.container(horizontal=True, gap="xsmall"):
        help = "Methods, results, figures and references. It holds no patient's row."
        report = partial(word_report, study_title(result), sections)
        show.download("Word report", report, name("report", kind="docx"), help=help, primary=True)
        show.download(
            "Workbook", partial(workbook, sections), name("tables", kind="xlsx"), help="All tables, unrounded."
        )
        help = "Every estimate, unrounded."
        show.download("Results as CSV", lambda: to_csv(results_frame(result)), name("results", kind="csv"), help=help)
        save_choices([spec], *file_stem(spec))
        keep_buttons(upload.draft, spec)
        if result.doubt is None or result.doubt.allows_range:
            help = "Take this threshold to Count responders, to apply it to a trial."
            if st.button("Count responders", help=help):
                source = f"{PRESENTATION[result.headline_method].name} estimate"
                send_threshold(spec, result.headline.estimate, result.span, source)


def _script(upload: Upload, spec: StudySpec, table: Table) -> None:
    code = script(spec, table.name)
    show.text(HOW_TO_RUN)
    files: dict[str, downloads.Build] = {"mic_analysis.py": lambda: code}
    if (source := upload.source) and source.about and not bundled_name(table.digest):
        # The user does not have the file of a simulated sample yet.
        files[source.name] = lambda: source.data
    downloads.offer("Download the script", files, help=HOW_TO_RUN, key="script")
    st.code(code, wrap_lines=True)
