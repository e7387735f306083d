"""Show what stops an analysis. A question's remedies are buttons, and each answer can be undone."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mic_core.errors import InputError, Remedy, listed, plain, quoted
from mic_core.patients.ids import RepeatedIdsError
from mic_core.patients.questions import SuspectCodesError, TotalError, WordsError, code_remedies
from mic_core.specs.frozen import thaw
from mic_core.ui import show
from mic_core.ui.files.opened import Upload
from mic_core.ui.files.upload import remedy_buttons
from mic_core.ui.forms.draft import Answered, merged
from mic_core.ui.forms.offers import Offer, Unfinished
from mic_core.ui.state import key_for

_BY_COLUMN = {"missing": "Missing", "real": "Real"}
_REPEATS = {"first": "Only the first row of a repeated id is used.", "all": "Every row of a repeated id is used."}
_IN_THE_FORM = {"scale", "reference", "patient_id", "id"}
"""An answer about these fills a field in plain view, and is changed there."""
_RESHAPING = {
    "repeated_visits": "Of several values at one visit, the {} counts.",
    "similar_ids": "Ids that are written almost alike count as: {}.",
}


@contextmanager
def asking(upload: Upload, place: DeltaGenerator | None = None) -> Iterator[None]:
    """Run the block. The answers that are in force go to `place`, with the InputError that ends the block, if any."""
    box = (place or st).container(gap="xsmall")
    try:
        yield
    except InputError as error:
        with box:
            _show_answers(upload)
            _ask(upload, error)
    else:
        with box:
            _show_answers(upload)


def _ask(upload: Upload, error: InputError) -> None:
    is_question = error.remedies or isinstance(error, WordsError)
    (st.info if isinstance(error, Unfinished) else st.warning if is_question else st.error)(show.message(error))
    if isinstance(error, TotalError):
        help = "Score the other items without it."
        st.button("Take it out of the items", help=help, on_click=_take_out, args=(upload, error), type="primary")
    if isinstance(error, RepeatedIdsError) and not upload.draft.current("long").get():
        help = "Or a row per visit and measure. You then choose the visits."
        st.button("Each row is a visit", help=help, on_click=upload.draft.current("long").set, args=(True,))
    if isinstance(error, Offer):
        with st.container(horizontal=True, gap="xsmall"):
            for label, fill in error.answers.items():
                st.button(
                    show.markdown(label), key=upload.draft.key(key_for(error.message, label)), on_click=fill, wrap=True
                )
    remedies = _narrowed(error) if isinstance(error, SuspectCodesError) else error.remedies
    remedy_buttons(remedies, lambda remedy: _answer(upload, remedy), upload.draft.key("remedy"))


def _take_out(upload: Upload, error: TotalError) -> None:
    for choice in map(upload.draft.current, ("baseline", "follow_up", "score")):
        if len(items := choice.get() or []) > 1:
            choice.set([name for name in items if name not in error.columns])


def _narrowed(error: SuspectCodesError) -> list[Remedy]:
    pairs = [(column, code) for column, codes in error.codes.items() for code in codes]
    if len(pairs) > 1:
        with st.expander("Answer for some of these only"):
            pairs = st.multiselect(
                "The answer below is for",
                pairs,
                pairs,
                format_func=lambda pair: f"{plain(pair[1])} in {pair[0]}",
                help="A value can be a code in one column and real in another. You will be asked about the rest next.",
            )
    return code_remedies({column: [code for name, code in pairs if name == column] for column, _ in pairs})


def _answer(upload: Upload, remedy: Remedy) -> None:
    upload.draft.choice("reading").set(upload.reading)
    upload.draft.answer(remedy)
    if "reading" in remedy.changes:
        upload.read_again(upload.source, merged(upload.reading, thaw(remedy.changes["reading"])))


def _undo(upload: Upload, answered: Answered) -> None:
    upload.draft.undo(answered)
    if "reading" in answered.before:
        upload.read_again(upload.source, answered.before["reading"][1])


def _show_answers(upload: Upload) -> None:
    """List the answers in force. Undo takes back the last click, or clears all answers if they came from a file."""
    draft, used = upload.draft, upload.draft.in_use
    clicked = [a for a in draft.answered if set(a.topic) <= set(used) or {"reading", "reshaping"} & set(a.before)]
    clicked = [a for a in clicked if not set(a.before) <= _IN_THE_FORM]
    mark = upload.reading.get("decimal")
    said = [*_codes(upload, used), _REPEATS.get(draft.current("repeated_ids").get(), "")]
    reshaping = (draft.current("long").get() and draft.current("reshaping").get()) or {}
    said += [words.format(quoted(reshaping[name])) for name, words in _RESHAPING.items() if reshaping.get(name)]
    labels = [a.label for a in clicked if not set(a.before) <= {*_BY_COLUMN, "repeated_ids", "reshaping"}]
    if labels:
        said.append(f"You answered: {'; '.join(labels)}.")
    else:
        said.append(f"Decimal mark: {quoted(mark)}." if mark else "")
        said.append("Your saved answers are in use." if draft.current("confirmed").get() else "")

    def undo() -> None:
        if clicked:
            _undo(upload, clicked[-1])
            return
        for name in _BY_COLUMN:
            held = draft.current(name).get() or {}
            draft.current(name).set({column: codes for column, codes in held.items() if used and column not in used})
        for name in ("repeated_ids", "confirmed"):
            draft.current(name).set(None)
        if reshaping:
            draft.current("reshaping").set({name: part for name, part in reshaping.items() if name not in _RESHAPING})
        if mark:
            upload.read_again(upload.source, upload.reading | {"decimal": None})

    if any(said):
        with st.container(horizontal=True, vertical_alignment="center"):
            show.caption(" ".join(filter(None, said)))
            st.button("Undo", key=upload.draft.key("undo"), help="Be asked again.", on_click=undo, type="tertiary")


def _codes(upload: Upload, used: Collection[str]) -> Iterator[str]:
    for name, verdict in _BY_COLUMN.items():
        held = upload.draft.current(name).get() or {}
        in_use = {column: codes for column, codes in held.items() if codes and (not used or column in used)}
        if parts := [f"{listed(map(quoted, codes))} in {quoted(column)}" for column, codes in in_use.items()]:
            yield f"{verdict}: {listed(parts, most=2)}."
