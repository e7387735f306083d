"""Put sentences, tables, charts and downloads on a page. The user's text stays literal in all of them."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st
from plotly.graph_objects import Figure
from streamlit.delta_generator import DeltaGenerator

from mic_core.errors import QUOTED, InputError
from mic_core.reports.definitions import take_terms
from mic_core.reports.glossary import GLOSSARY, glossary_markdown
from mic_core.reports.mic.findings import Explanation
from mic_core.reports.numbers import PLAIN_WORDS
from mic_core.reports.render.figures import to_image
from mic_core.reports.style import LiveFigure
from mic_core.ui import downloads

_FIGURE = r"−?\d(?:[\d.,]*\d)?(?:%(?: of baseline)?|(?: percentage)? points?)?"
_FIGURE_WITH_INTERVAL = rf"{_FIGURE}(?= \((?:\d[\d.]*% CI|range across))"
_SECOND_FIGURE = rf"(?:(?<=, or )|(?<=, or anywhere from )){_FIGURE}(?: to {_FIGURE})?(?= \(| after allowing| by )"
_OPENING_COUNT = r"^\d[\d,]* of \d[\d,]*\b"
_STRESSED = "|".join([_FIGURE_WITH_INTERVAL, _SECOND_FIGURE, _OPENING_COUNT])
_OWN_WORDS_OR_FIGURE = re.compile(f"{QUOTED.pattern}|(?P<figure>{_STRESSED})")
_UNEXPLAINED = "unexplained terms"


def begin_page() -> None:
    """No term has been explained yet. Call it once in a run, before the page."""
    st.session_state[_UNEXPLAINED] = list(GLOSSARY)


def _new_terms(sentence: str) -> str | None:
    """The help beside a text: the definitions of the terms that it is the first on the page to use."""
    return glossary_markdown(take_terms(sentence, st.session_state.get(_UNEXPLAINED, []))) or None


def markdown(text: str, *, quotes: bool = True) -> str:
    """Turn each stretch that `quoted` marked into a code span, the one form that Streamlit leaves alone."""

    def span(match: re.Match[str]) -> str:
        fence = "`" * (1 + max(map(len, re.findall("`+", match[1])), default=0))
        literal = match[1] if PLAIN_WORDS.fullmatch(match[1]) else f"{fence} {match[1]} {fence}"
        return f"“{literal}”" if quotes else literal

    return QUOTED.sub(span, text)


def message(error: InputError | str) -> str:
    """A message without its hint for programmers."""
    return markdown(error if isinstance(error, str) else error.message)


def problem(error: InputError) -> None:
    st.error(message(error))


@contextmanager
def problems() -> Iterator[None]:
    """Show an InputError in place, and go on with the rest of the page."""
    try:
        yield
    except InputError as error:
        problem(error)


def answer(sentence: str, *details: str) -> None:
    """A page's first sentence. A count that opens it stands out, as do an estimate and its alternative."""
    st.header(markdown(_OWN_WORDS_OR_FIGURE.sub(_stressed, sentence)), anchor=False, help=_new_terms(sentence))
    text(" ".join(filter(None, details)))


def heading(words: str) -> None:
    """Of a part of the page, below its answer."""
    st.subheader(markdown(words), anchor=False)


def _stressed(match: re.Match[str]) -> str:
    return f":primary-background[{match['figure']}]" if match["figure"] else match[0]


def text(sentence: str) -> None:
    if sentence:
        st.markdown(markdown(sentence), help=_new_terms(sentence))


def caption(sentence: str) -> None:
    if sentence:
        st.caption(markdown(sentence), help=_new_terms(sentence))


def findings(explanations: Iterable[Explanation]) -> None:
    for finding in explanations:
        (st.warning if finding.serious else st.info)(markdown(f"**{finding.title}.** {finding.in_full}"))


def table(frame: pd.DataFrame) -> None:
    shown = partial(markdown, quotes=False)
    rows = [[shown(str(cell)) for cell in row] for row in frame.astype(object).to_numpy()]
    texts = pd.DataFrame(rows, frame.index, frame.columns, dtype=object).rename(columns=shown)
    st.table(texts, hide_index=True, border="horizontal")


def download(label: str, build: downloads.Build, file_name: str, *, help: str, primary: bool = False) -> None:
    """A button that leads to one file. `help` says what it holds. The label is unique on the page."""
    downloads.offer(label, {file_name: build}, help=help, key=label, type="primary" if primary else "secondary")


def menu(label: str) -> DeltaGenerator:
    """A button that opens a list of further buttons."""
    return st.popover(label).container(gap="xxsmall", key=f"menu-{label.lower().replace(' ', '-')}")


def chart(figure: Figure, name: str, note: str = "") -> None:
    """`name` is unique on the page, and names the saved files."""
    with st.container(gap=None):
        figure_only(figure, name)
        save_figure(figure, name, note)


def figure_only(figure: Figure, name: str) -> None:
    """A chart without its note and its button."""
    config = {"displayModeBar": False, "showSendToCloud": False}
    st.plotly_chart(figure, key=f"chart {name}", config=config, alt=figure.layout.title.text)


def save_figure(figure: Figure | LiveFigure, name: str, note: str = "") -> None:
    """The line under a chart: its note, and the button that saves it."""
    with st.container(horizontal=True, horizontal_alignment="right", wrap=False):
        caption(note)
        files = {downloads.file_name(name, kind=k): partial(to_image, figure, k) for k in ("png", "svg")}
        help = "This chart without its title: as a PNG at print resolution, or as an SVG to edit or scale."
        downloads.offer(":small[:gray[Save figure]]", files, help=help, key=name, type="tertiary")


def charts(figures: Mapping[str, Figure], widths: Sequence[float] | None = None) -> None:
    """Side by side, by name. A column of `widths` without a figure stays empty."""
    for column, (name, figure) in zip(st.columns(widths or len(figures)), figures.items(), strict=False):
        with column:
            chart(figure, name)


def tabs(views: Mapping[str, Callable[..., None]], *arguments: Any, **options: Any) -> None:
    """Only the open tab's view runs. `options` hold its key."""
    for tab, view in zip(
        st.tabs(list(map(markdown, views)), on_change="rerun", **options), views.values(), strict=True
    ):
        if tab.open:
            with tab, problems():
                view(*arguments)
