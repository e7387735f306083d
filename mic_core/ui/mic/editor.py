"""Analyse a study: the user's paper, and which of its results the form and the page have open."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from mic_core.errors import quoted
from mic_core.patients.visit_names import from_another_visit
from mic_core.several.grid import fill_in_columns
from mic_core.several.paper import Combination, WholePaper, without
from mic_core.several.parts import Fields
from mic_core.several.product import choices_at, in_order, names_of
from mic_core.several.saved import open_paper
from mic_core.specs.study import DIRECTIONS, StudySpec
from mic_core.tables.table import Table
from mic_core.ui.files.opened import Upload
from mic_core.ui.forms.draft import Draft
from mic_core.ui.forms.offers import Unfinished

STATE = "state"


@dataclass(eq=False)
class PaperEditor:
    """The form edits the parts of the `open` combination. Whenever it is complete, the paper takes what it says."""

    paper: WholePaper = field(default_factory=WholePaper)
    open: Combination = field(default_factory=Combination)
    """It may name a part that is being added, and is not in the paper yet."""
    shows_all: bool = False
    """Whether the page shows the overview, and not one result."""
    shown_copy: int | None = None
    """The kept result that the page shows in the place of the form's own."""
    planning_for: list[str] = field(default_factory=list)
    """The columns of the score whose plan is open."""
    grid_is_open: bool = False
    earlier_lead: str = ""
    """The primary method, if it comes from the rule of format version 1."""
    loaded_on: str = ""
    """The digest of the file on which saved choices were opened, until their form has been complete once."""
    _edits: list[Callable[[], None]] = field(default_factory=list)

    @property
    def has_several(self) -> bool:
        """Whether the paper has more than one of any part, counting one that is being added."""
        paper = self.paper
        parts: list[Collection[Any]] = [paper.scores, paper.anchors, paper.follow_ups, paper.directions]
        return any(numbers and list(numbers) != [number] for numbers, number in zip(parts, self.open, strict=True))

    @property
    def has_overview(self) -> bool:
        """Whether the page lists the parts, and offers all the results."""
        return self.has_several or bool(self.paper.kept and self.paper.scores)

    @property
    def is_state(self) -> bool:
        """Whether the paper is about acceptable states."""
        return any(score.choices["score"] for score in self.paper.scores.values())

    @property
    def goals(self) -> list[str]:
        """What the form may offer to find the threshold for. A paper of changes has no states."""
        if not self.has_several:
            return [*DIRECTIONS, STATE]
        if self.is_state:
            return [STATE]
        # With both directions in the paper, their list switches between them.
        return list(DIRECTIONS) if self.paper.directions == [self.open.direction] else [self.open.direction]

    def take(self, spec: StudySpec, left_out: list[Any], table: Table) -> None:
        """Put a complete form into the paper."""
        paper = self.paper
        if twin := paper.twin_of(self.open, spec):
            part, number = twin
            name = quoted(names_of(paper, part, table)[number])
            raise Unfinished(
                f"The paper already has this {part.replace('_', '-')}, as {name}. Choose another. "
                "To compare two analyses of the same columns, use Keep this result."
            )
        if spec.direction != self.open.direction:
            paper.directions = []
            self.open = self.open._replace(direction=spec.direction)
        is_new = self.open not in paper.combinations
        paper.describe(self.open, spec, left_out)
        self.loaded_on = ""
        has_guessed = fill_in_columns(paper, table.frame.columns)
        looks_mispaired = is_new and self.has_several and from_another_visit(spec.anchor, spec.columns[-1])
        self.grid_is_open |= has_guessed or looks_mispaired

    def later(self, edit: Callable[[], None]) -> None:
        """Make this edit once the form is drawn, so that a field that was typed just before the click still counts."""
        self._edits.append(edit)

    def make_edits(self, draft: Draft, table: Table) -> None:
        """Then draw the page again, with the form filled afresh if its parts have changed."""
        if not self._edits:
            return
        was_open, before = self.open, self._form_fields()
        edits, self._edits = self._edits, []
        for edit in edits:
            edit()
        self.grid_is_open |= fill_in_columns(self.paper, table.frame.columns)
        if self.open == was_open and self._form_fields() != before and self.open not in self.paper.combinations:
            self.open = self.nearest(table) or self.open
        if self.open != was_open or self._form_fields() != before:
            self.fill(draft)
        st.rerun()

    def show(self, at: Combination | None = None, *, everything: bool = False, copy: int | None = None) -> None:
        """Turn to one result, to the overview, or to a kept result."""
        self.open, self.shows_all, self.shown_copy, self.planning_for = at or self.open, everything, copy, []

    def nearest(self, table: Table, **parts: Any) -> Combination | None:
        """The result with these parts that shares most of its others with the open one."""

        def distance(at: Combination) -> tuple[bool, int]:
            return at in self.paper.dropped, sum(own != other for own, other in zip(at, self.open, strict=True))

        fitting = (at for at in in_order(self.paper, table) if at == at._replace(**parts))
        return min(fitting, key=distance, default=None)

    def fill(self, draft: Draft) -> None:
        """Start the form from the parts of the open combination."""
        paper, at = self.paper, self.open
        score, anchor = paper.scores.get(at.score), paper.anchors.get(at.anchor)
        open_fields = [] if score else ["baseline"]
        if score is None or not (paper.is_long or score.has_columns(at.follow_up)):
            open_fields += ["follow_up", "change", "score"]
        if anchor is None or not (paper.is_long or anchor.has_columns(at.follow_up)):
            open_fields += ["anchor"]
        # A part that is being added is not offered the columns of the others.
        others = [choices_at(paper, other._replace(follow_up=at.follow_up)) for other in paper.combinations]
        taken = [column for other in others for column in (*other["baseline"][:1], other["anchor"])]
        draft.fill(self._form_fields() | {"in the paper": taken if open_fields else []}, open_fields)

    def _form_fields(self) -> Fields:
        fields = choices_at(self.paper, self.open)
        if len(self.paper.follow_ups) > 1:
            # With another file's digest, the form would ask whether to use a later visit that the paper already has.
            fields["digest"] = None
        if anchor := self.paper.anchors.get(self.open.anchor):
            fields["left out"] = without(anchor.left_out, fields["changed"])
        return fields


def editor_of(upload: Upload, table: Table) -> PaperEditor:
    """The one that belongs to the open study. Saved choices become a paper when there is a file to open them on."""
    work = upload.work
    kept = list(work.earlier_paper.paper.kept) if work.earlier_paper else []
    editor = work.paper or PaperEditor(WholePaper(kept=kept), loaded_on="no file yet" if work.loaded else "")
    if work.loaded and editor.loaded_on not in ("", table.digest):
        editor.paper, editor.loaded_on = open_paper(work.loaded.specs, work.loaded.parts, table), table.digest
        editor.show(editor.nearest(table), everything=len(work.loaded.specs) > 1)
        editor.fill(work.draft)
        work.paper = editor
    return editor
