"""The part of a form that every `Spec` shares: the rows, the columns that make the score, and which way is better."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mic_core.patients.ids import names_a_measure
from mic_core.patients.pairs import check_names_agree
from mic_core.patients.questions import WordsError
from mic_core.patients.selection import Selection, select_rows
from mic_core.patients.suggest import Suggestions, suggest_columns
from mic_core.specs.base import Scoring, Spec
from mic_core.specs.frozen import freeze
from mic_core.tables.table import Table
from mic_core.types import Codes
from mic_core.ui import state
from mic_core.ui.files.opened import Upload
from mic_core.ui.forms import fields
from mic_core.ui.forms.draft import Draft, merged
from mic_core.ui.forms.items_form import item_options, points_form, typed_points
from mic_core.ui.forms.layout_form import PatientTable, check_values_chosen, layout_form, require_columns, where_form
from mic_core.ui.forms.offers import Offer, Unfinished
from mic_core.ui.forms.preview import SoFar
from mic_core.ui.forms.scale_form import scale_form
from mic_core.ui.forms.score_columns import score_columns

S = TypeVar("S", bound=Spec)

_BETTER = {True: "Higher is better", False: "Lower is better"}
_SUBTRACTION = {False: "Follow-up minus baseline", True: "Baseline minus follow-up"}
_UNITS = {"points": "Points", "percent": "Percent of baseline"}


@dataclass(frozen=True, eq=False)
class Scored:
    """What the shared part of the form has settled."""

    upload: Upload
    layout: PatientTable
    likely: Suggestions
    scoring: Scoring
    selection: Selection
    measure: Hashable
    """The scope of choices about the instrument, such as its reliability. It is the same at every visit."""
    shared: dict[str, Any]
    so_far: SoFar

    @property
    def table(self) -> Table:
        """With a row per patient. `run` takes `upload.table`, and reshapes it itself."""
        return self.layout.table

    @property
    def visits(self) -> list[Any]:
        """What stands for each visit of the score, as in `Spec.visits`."""
        return Spec(**self.scoring.arguments(), reshaping=self.layout.reshaping, higher_is_better=True).visits

    @property
    def visit_labels(self) -> dict[Any, str]:
        """The labels that a long file has for the values of its visit column."""
        table = self.upload.table
        return table.value_labels.get(self.layout.reshaping.get("visit", ""), {}) if table else {}

    def answered(self, columns: Iterable[str]) -> tuple[dict[str, Any], dict[str, Any]]:
        """The values of these columns that the user has called missing, and those that they have called real."""
        return _only(self.upload.draft.missing, columns), _only(self.upload.draft.real, columns)

    def check(self) -> None:
        if self.shared["higher_is_better"] is None:
            better = self.upload.draft.current("higher_is_better")
            answers = {words: partial(better.set, way) for way, words in _BETTER.items()}
            raise Offer("Say whether higher or lower scores are better.", answers)

    def spec(self, kind: type[S], **own: Any) -> S:
        """The whole spec, from the page's `own` fields. What `fields.number` returned may stand for a number."""
        self.check()
        own = {name: value.number if isinstance(value, fields.Typed) else value for name, value in own.items()}
        spec = kind(**self.scoring.arguments(), **self.shared, **own)
        require_columns(self.table, spec.needed_columns)
        self.upload.draft.in_use += tuple(own.get("characteristics", ()))
        missing, real = self.answered(spec.needed_columns)
        self.upload.draft.spec = spec = spec.replace(missing=missing | dict(spec.missing), real=real)
        return spec


def score_form(
    upload: Upload,
    so_far: SoFar,
    *,
    state_only: bool = False,
    ask_unit: bool = True,
    more: DeltaGenerator | None = None,
) -> Scored:
    """Draw the shared part of the form. Call it inside `questions.asking`, which shows what it still needs.

    With `state_only`, the score is that of one visit. Without `ask_unit`, the page asks for `change_as` itself.
    `so_far` starts with the file's table. The rarer choices go to `more`, or else follow the others.
    """
    draft, table = upload.draft, so_far.table
    draft.in_use = ()
    layout = layout_form(upload, table)
    wide, source = layout.table, (upload.identity, layout.reshaping)
    for answer in ("missing", "real"):
        draft.choice(answer, layout.value_column)
    filters = draft.choice("where", layout.kind)
    likely = state.remember(f"{upload.slot} suggestions", source, lambda _: suggest_columns(wide))
    so_far.table = wide
    chosen = score_columns(draft, layout, likely, state_only=state_only)
    bare = Scoring(**chosen)
    columns, has_items = bare.columns, bare.has_items
    require_columns(wide, columns)
    draft.in_use = tuple(columns)
    so_far.scoring, so_far.passed_over = bare, _other_visits(likely, bare)
    if bare.baseline:
        # Columns of two measures are asked about first, so that nothing is said of one that then holds for the other.
        confirmed = draft.choice("confirmed", tuple(columns)).get() or ()
        check_names_agree(wide.frame, bare.baseline, bare.follow_up, confirmed)
    measure = _score_identity(draft, layout, likely, bare, filters.get() or {})

    if "change" in chosen:
        help = "Check one patient if you are unsure. This is never guessed."
        subtraction = draft.choice("change_reversed", measure)
        chosen["change_reversed"] = fields.radio(subtraction, "The change score is", _SUBTRACTION, help)
    help = "Higher is better for function or quality of life, and lower for pain or symptoms. This is never guessed."
    better = fields.radio(draft.choice("higher_is_better", measure), "Which way is better?", _BETTER, help)
    scale = scale_form(draft.choice("scale", measure), wide, columns, has_items=has_items)
    points, place_for_points = draft.choice("points", measure), st.container()

    with (more or st).expander("More about the score and the patients", key=draft.key("more about the score")):
        if has_items:
            chosen |= item_options(draft, layout, chosen, measure)
        if ask_unit and "baseline" in chosen:
            help = "A percentage leaves out the patients whose baseline is 0 or less, and counts them."
            chosen["change_as"] = fields.radio(draft.choice("change_as", measure, "points"), "Change in", _UNITS, help)
        chosen |= _answers(upload, columns, measure)
        where = where_form(
            filters,
            wide,
            [name for name in likely.groupings if name not in columns],
            "Only patients where",
            "Analyse part of the file, such as first operations. The other rows are counted and left out.",
            "Everyone",
        )
        chosen |= _patients(draft, layout, likely, where)
    if chosen.get("change_reversed", False) is None:
        raise Unfinished("Say whether the change score is follow-up minus baseline, or the reverse.")
    require_columns(wide, [*where, *chosen["patient_id"]])
    check_values_chosen(where, "Only patients where")
    asked = None
    try:
        scoring = Scoring(**chosen, scale=scale(), points=typed_points(points))
        # Which way is better has no bearing on the rows or their scores.
        rough = Spec(**scoring.arguments(), where=where, higher_is_better=True)
        selection = state.remember(f"{upload.slot} scores", (source, rough), lambda _: select_rows(wide, rough))
    except WordsError as error:
        asked = error
        raise
    finally:
        with place_for_points:
            points_form(points, asked)
    file = {"reading": upload.reading, "reshaping": layout.reshaping, "digest": table.digest}
    shared = {"higher_is_better": better, "where": where, **file}
    so_far.scoring, so_far.selection = scoring, selection
    return Scored(upload, layout, likely, scoring, selection, measure, shared, so_far)


def _other_visits(likely: Suggestions, scoring: Scoring) -> list[str]:
    """The first column of the score at each later visit that is not used."""
    return [later[0] for later in likely.follow_ups_of(scoring.baseline).options if later[0] not in scoring.columns]


def _score_identity(
    draft: Draft, layout: PatientTable, likely: Suggestions, scoring: Scoring, where: Codes
) -> Hashable:
    """What the choices about a score belong to. It is the same at every visit, and for a change as for a state.

    Where one column holds many measures, a filter says which it is.
    """
    if scoring.has_items:
        measures = [layout.measure(name) for name in scoring.follow_up or scoring.columns]
    else:
        in_series = {} if layout.reshaping else likely.measures
        measures = [in_series[name] if name in in_series else layout.measure(name) for name in scoring.columns]
    measures_kept = {name: values for name, values in where.items() if values and names_a_measure(name)}
    return draft.family(measures, are_items=scoring.has_items), scoring.has_items, freeze(measures_kept)


def _patients(draft: Draft, layout: PatientTable, likely: Suggestions, where: Codes) -> dict[str, Any]:
    """What names a patient, and the answer about repeated ids. That answer holds for these very rows."""
    patient_id = []
    if not layout.reshaping:
        help = "Choose several if ids start again at each site. They tell who has more than one row."
        empty = "The column that is named like an id"
        choice = draft.choice("patient_id")
        patient_id = fields.columns(choice, "What names a patient", layout.table, likely.columns, help, empty=empty)
    rows = freeze([bool(layout.reshaping), patient_id, where])
    return {"patient_id": patient_id, "repeated_ids": draft.choice("repeated_ids", rows).get()}


def _answers(upload: Upload, columns: list[str], measure: Hashable) -> dict[str, Any]:
    """What the user has said about the values of these columns, and of no others."""
    draft = upload.draft
    typed = fields.several(
        draft.choice("typed codes", measure),
        "Other values that mean missing",
        [],
        "You are asked about values that stand apart. A code among the real scores has to be named here.",
        empty="Type a code, such as 99",
        accept_new_options=True,
    )
    return {
        "missing": merged(_only(upload.draft.missing, columns), dict.fromkeys(columns, typed) if typed else {}),
        "real": _only(upload.draft.real, columns),
        "confirmed": draft.choice("confirmed", tuple(columns)).get(),
    }


def _only(by_column: dict[str, Any], columns: Iterable[str]) -> dict[str, Any]:
    return {name: by_column[name] for name in columns if name in by_column}
