"""A whole review. The example never enters the user's table: it is only shown while that is empty."""

from functools import partial

import pandas as pd
import streamlit as st

from mic_core.examples import REVIEW
from mic_core.reports.review.sections import problem_blocks, review_report, table_file
from mic_core.review.papers import HEADINGS
from mic_core.review.pipeline import adjust_review
from mic_core.review.table import paper_table
from mic_core.tables.reader import read_table
from mic_core.ui import show
from mic_core.ui.result import show_blocks, show_report
from mic_core.ui.review.one_paper import direction_radios
from mic_core.ui.review.table import Papers, edit, filled, headings_form, table_buttons


def whole_review() -> None:
    papers = st.session_state.setdefault("review", Papers())
    st.caption(
        "A row for each paper on one instrument. Each needs its MIC, the SD of change, the proportion changed, and "
        "one of these three: a correlation, both group means, or an AUC."
    )
    edit(papers)
    own = papers.has_work
    (ways, buttons), notes = st.columns(2, vertical_alignment="bottom"), st.container()
    with ways.container(horizontal=True, gap="large"):
        better, direction = direction_radios(papers.sheet.draft, None, " on the instrument")
    with buttons.container(horizontal=True, horizontal_alignment="right", gap="xsmall"):
        table_buttons(papers, notes)
        help = "Your rows as you typed them, to load again. The dashboard forgets them when you close it."
        help = help if own else "The headings alone, to fill in with a spreadsheet and load here."
        show.download("Save table", partial(table_file, filled(papers.texts)), "review.csv", help=help)
    with notes:
        show_blocks([papers.note] if papers.note else [])
        headings_form(papers)
    with show.problems():
        if not own:
            example = paper_table(read_table(REVIEW.data, as_text=True))[0]
            _show(example, True, "improvement", REVIEW.about)
            st.caption("The example's table. It gives way to yours as soon as you enter a row above.")
            st.dataframe(example.rename(columns=HEADINGS), hide_index=True)
        elif better is None:
            st.info("Say whether higher or lower scores are better.")
        else:
            _show(papers.texts, better, direction)


def _show(rows: pd.DataFrame, better: bool, direction: str, about: str = "") -> None:
    review = adjust_review(rows, higher_is_better=better, direction=direction)
    if review.papers.empty:
        show_blocks(problem_blocks(review))
    else:
        show_report(review_report(review, about))
