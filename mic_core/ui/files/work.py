"""All that belongs to one study of the user's, and how to tell which file it is for."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from mic_core.patients.selection import absent_columns
from mic_core.specs.base import Spec
from mic_core.specs.battery import ScoreFile
from mic_core.specs.frozen import thaw
from mic_core.specs.reshaping import Reshaping
from mic_core.tables.fingerprint import Fingerprint
from mic_core.tables.options import ROW_OPTIONS
from mic_core.tables.table import Table
from mic_core.ui.forms.draft import Draft
from mic_core.ui.forms.filling import fields_of


@dataclass(frozen=True, eq=False)
class Loaded:
    """What Load choices or an example gave."""

    specs: tuple[Any, ...]
    """Those of a study or a trial, in order. A battery has one `ScoreFile` for each of its files."""
    parts: Any = None
    """What the page saved beside them, such as the parts of a paper."""

    def lacking(self, table: Table) -> list[str]:
        """The columns that keep these choices from the table. None do, if any one spec has all of its own."""
        return min((_lacking(spec, table) for spec in self.specs), key=len)


@dataclass(frozen=True, eq=False)
class KnownFile:
    """What is remembered of a file once it is closed. It holds no cell."""

    digest: str = ""
    reading: dict[str, Any] = field(default_factory=dict)
    columns: frozenset[str] = frozenset()
    rows: Fingerprint | None = None


@dataclass(eq=False)
class Work:
    """The choices for one study. They last through a corrected file, a closed file and a look at an example."""

    draft: Draft = field(default_factory=Draft)
    loaded: Loaded | None = None
    paper: Any = None
    """The scores, anchors and visits of Analyse a study."""
    earlier_paper: Any = None
    """The paper of the workbook's other sheet, if the user came from one."""
    replaced: "Work | None" = None
    """What Load choices put aside, for undo."""
    file: KnownFile = KnownFile()
    """The latest version of the study's file."""
    was_corrected: bool = False
    """Whether the choices began on an earlier version."""

    @classmethod
    def starting_from(cls, loaded: Loaded) -> "Work":
        """The first spec fills the form. A battery's form reads its choices itself, test by test."""
        work = cls(loaded=loaded)
        if isinstance(first := loaded.specs[0], Spec):
            work.draft.fill(fields_of(first))
        if len(loaded.specs) > 1:
            # The form asks about a later visit in another file. Here that visit may be another spec's.
            work.draft.current("digest").set(None)
        return work

    @property
    def has_choices(self) -> bool:
        """Whether there is anything that another study must not inherit unasked."""
        return bool(self.draft.spec or self.draft.answered or self.loaded or self.earlier_paper)

    def has_columns_of(self, table: Table) -> bool:
        """A corrected file may gain, lose or rename a few columns. One with other columns is another study."""
        before, now = self.file.columns, frozenset(table.frame.columns)
        chosen = self.draft.spec or (self.loaded and self.loaded.specs[0])
        has_most = 2 * len(before & now) > max(len(before), len(now))
        return has_most or bool(chosen and not _lacking(chosen, table))

    def has_rows_of(self, table: Table) -> bool:
        """Whether the table is from the same file, or has mostly the same rows."""
        return self.file.digest == table.digest or bool(self.file.rows and self.file.rows.matches(table.frame))

    def move_to(self, table: Table, reading: dict[str, Any]) -> None:
        """Belong to this table from now on. What would read the old file again can no longer be undone."""
        if self.file.digest not in ("", table.digest):
            self.was_corrected = self.has_choices
            self.replaced = None
            self.draft.answered = [answered for answered in self.draft.answered if "reading" not in answered.before]
        self.file = KnownFile(table.digest, reading, frozenset(table.frame.columns), Fingerprint.of(table.frame))


def reading_for(spec: Spec | ScoreFile, digest: str) -> dict[str, Any]:
    """How to read the file with this digest, for a spec that may have been made for another."""
    reading = thaw(spec.reading)
    return dict(reading) if spec.digest in (digest, "") else lasting(reading)


def lasting(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options that hold for a corrected file.

    An old last row would cut off its new patients, and it may have other formulas that were never calculated.
    """
    return {name: value for name, value in options.items() if name not in (*ROW_OPTIONS, "skip_uncalculated")}


def _lacking(spec: Spec | ScoreFile, table: Table) -> list[str]:
    """A battery's file may be without some of its tests, but not without all of them."""
    if isinstance(spec, Spec):
        return absent_columns(spec, table)
    if spec.reshaping:
        return [name for name in Reshaping(**spec.reshaping).key_columns if name not in table.frame.columns]
    tests = [columns[0] for columns in spec.columns.values()]
    return [] if any(name in table.frame.columns for name in tests) else tests
