"""The part of a form that every `Spec` shares: the rows, the columns that make the score, and which way is better."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mic_core.patients.questions import WordsError
from mic_core.patients.selection import Selection, select_rows
from mic_core.patients.suggest import Suggestions, names_a_measure, suggest_columns
from mic_core.specs.base import Scoring, Spec
from mic_core.specs.frozen import freeze
from mic_core.tables.table import Table
from mic_core.types import Codes
from mic_core.ui import state
from mic_core.ui.files.opened import Upload
from mic_core.ui.forms import fields
from mic_core.ui.forms.draft import Choice, Draft, merged
from mic_core.ui.forms.histograms import note_columns
from mic_core.ui.forms.items_form import item_options, item_pickers, paired, points_form, typed_points
from mic_core.ui.forms.layout_form import PatientTable, check_values_chosen, layout_form, require_columns, where_form
from mic_core.ui.forms.questions import Unfinished
from mic_core.ui.forms.scale_form import scale_form

S = TypeVar("S", bound=Spec)

_MODES = {"totals": "Two scores", "items": "Items", "change": "A change score"}
_STATE_MODES = {"total": "One score", "items": "Items"}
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
        return _only(self.upload.missing, columns), _only(self.upload.real, columns)

    def check(self) -> None:
        if self.shared["higher_is_better"] is None:
            raise Unfinished("Say whether higher or lower scores are better.")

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
    upload: Upload, table: Table, *, state_only: bool = False, ask_unit: bool = True, more: DeltaGenerator | None = None
) -> Scored:
    """Draw the shared part of the form. Call it inside `questions.asking`, which shows what it still needs.

    With `state_only`, the score is that of one visit. Without `ask_unit`, the page asks for `change_as` itself.
    The rarer choices go to `more`, or else follow the others.
    """
    draft = upload.draft
    draft.in_use = ()
    layout = layout_form(upload, table)
    wide, source = layout.table, (upload.identity, layout.reshaping)
    for answer in ("missing", "real"):
        draft.choice(answer, layout.value_column)
    filters = draft.choice("where", bool(layout.reshaping))
    pairs = list(layout.pairs.values())
    likely = state.remember(f"{upload.slot} suggestions", source, lambda _: suggest_columns(wide, pairs))
    chosen = _columns(draft, layout, likely, state_only)
    columns = Scoring(**chosen).columns
    require_columns(wide, columns)
    draft.in_use = tuple(columns)
    note_columns(upload, wide, Scoring(**chosen))
    has_items = Scoring(**chosen).has_items
    measure = _score_identity(draft, layout, chosen.get("follow_up") or columns, filters.get() or {})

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
    return Scored(upload, layout, likely, scoring, selection, measure, shared)


def _score_identity(draft: Draft, layout: PatientTable, later: list[str], where: Codes) -> Hashable:
    """What the choices about a score belong to. It is the same at every visit, and for a change as for a state.

    `later` are the score's columns at follow-up. Where one column holds many measures, a filter says which it is.
    """
    measures_kept = {name: values for name, values in where.items() if values and names_a_measure(name)}
    return draft.family(map(layout.measure, later)), len(later) > 1, freeze(measures_kept)


def _patients(draft: Draft, layout: PatientTable, likely: Suggestions, where: Codes) -> dict[str, Any]:
    """What names a patient, and the answer about repeated ids. That answer holds for these very rows."""
    patient_id = []
    if layout.reshaping:
        draft.ignore("patient_id")
    else:
        help = "Choose several if ids start again at each site. They tell who has more than one row."
        empty = "The column that is named like an id"
        choice = draft.choice("patient_id")
        patient_id = fields.columns(choice, "What names a patient", layout.table, likely.columns, help, empty=empty)
    rows = freeze([bool(layout.reshaping), patient_id, where])
    return {"patient_id": patient_id, "repeated_ids": draft.choice("repeated_ids", rows).get()}


def _columns(draft: Draft, layout: PatientTable, likely: Suggestions, state_only: bool) -> dict[str, Any]:
    table, names, long = layout.table, likely.columns, bool(layout.reshaping)
    draft.ignore("baseline", "follow_up", "change", "score")
    if not draft.loaded("change"):
        draft.ignore("change_reversed")
    chosen: dict[str, Any]
    if state_only:
        chosen = _state_columns(draft, layout, likely)
    else:
        help = "With items, the dashboard also estimates the reliability of the score."
        mode = fields.radio(draft.choice("mode", long, _first_mode(draft, likely)), "The file holds", _MODES, help)
        if mode == "change":
            change = draft.choice("change", long, likely.change)
            chosen = {"change": fields.column(change, "Change score", table, names, "One column with each change.")}
        elif mode == "items":
            chosen = paired(draft, item_pickers(draft, table, likely, long))
        else:
            chosen = _totals(draft, layout, likely)
    if not all(chosen.values()):
        raise Unfinished("Choose the columns that hold the score.")
    return chosen


def _state_columns(draft: Draft, layout: PatientTable, likely: Suggestions) -> dict[str, Any]:
    """A total and a set of items are separate choices, so that picking another total never adds it to the first."""
    table, long = layout.table, bool(layout.reshaping)
    total, items = likely.totals and [likely.totals[1]], [second for _, second in likely.items]
    earlier = draft.loaded("score") or draft.current("follow_up").get() or total or items
    total, items = (total, earlier) if len(earlier) > 1 else (earlier, items)
    help = "With items, the dashboard adds them up, and estimates the reliability of the score."
    held = draft.choice("state mode", long, "items" if len(earlier) > 1 else "total")
    if fields.radio(held, "The file holds", _STATE_MODES, help) == "items":
        help = "The items of one score, at the visit at which patients judged their state."
        score = draft.suggested("score", ("items", long), items or None)
        return {"score": fields.columns(score, f"Items ({len(score.get() or [])})", table, likely.columns, help)}
    score = draft.suggested("score", ("total", long), total or None)
    help = "At the visit at which patients judged their state."
    column = fields.column(fields.single(score), "Score", table, likely.columns, help)
    return {"score": [] if column is None else [column]}


def _first_mode(draft: Draft, likely: Suggestions) -> str:
    if draft.loaded("change") or draft.loaded("baseline"):
        return "change" if draft.loaded("change") else "items" if len(draft.loaded("baseline")) > 1 else "totals"
    return "totals" if likely.totals else "items" if likely.items else "change" if likely.change else "totals"


def _totals(draft: Draft, layout: PatientTable, likely: Suggestions) -> dict[str, Any]:
    """The suggested follow-up is that of the baseline, whichever the user chooses."""
    scope = ("totals", bool(layout.reshaping))

    def pick(choice: Choice, label: str, when: str) -> list[str]:
        help = f"The score at the {when} visit."
        column = fields.column(fields.single(choice), label, layout.table, likely.columns, help)
        return [] if column is None else [column]

    baseline = pick(draft.choice("baseline", scope, likely.totals and [likely.totals[0]]), "Baseline score", "first")
    follow_up = pick(draft.suggested("follow_up", scope, likely.follow_ups_of(baseline)), "Follow-up score", "later")
    return {"baseline": baseline, "follow_up": follow_up}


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
        "missing": merged(_only(upload.missing, columns), dict.fromkeys(columns, typed) if typed else {}),
        "real": _only(upload.real, columns),
        "confirmed": draft.choice("confirmed", tuple(columns)).get(),
    }


def _only(by_column: dict[str, Any], columns: Iterable[str]) -> dict[str, Any]:
    return {name: by_column[name] for name in columns if name in by_column}
