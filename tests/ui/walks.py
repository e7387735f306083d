"""What the tests share that walk a page through random steps, and compare it with a new visitor's after each.

Set WALK_SEEDS to a range, such as 0-40, to try more walks than the few that always run.
"""

import copy
import os
from dataclasses import dataclass, field

from mic_core.reports.blocks import Chart, TableBlock
from mic_core.ui import result
from tests.ui.conftest import Visit


def seeds(*usual):
    first, _, last = os.environ.get("WALK_SEEDS", "").partition("-")
    return range(int(first), int(last) + 1) if last else usual


class Typist(Visit):
    """A visitor who can type in the page's table. Like a browser, it sends the table's edits with every run."""

    def __init__(self, page, **open_tabs):
        self.open_tabs = open_tabs
        self.edits = {}
        super().__init__(page)

    def run(self):
        for key, name in self.open_tabs.items():
            self.app.session_state[key] = name
        for grid in self.app.data_editor:
            if grid.key in self.edits:
                self.app.session_state[grid.key] = copy.deepcopy(self.edits[grid.key])
        return super().run()

    def _grid_edits(self):
        untouched = {"edited_rows": {}, "added_rows": [], "deleted_rows": []}
        return self.edits.setdefault(self.app.data_editor[0].key, untouched)

    def type_in(self, rows):
        """`rows` has the new cells of each row, by its place."""
        for place, cells in rows.items():
            self._grid_edits()["edited_rows"].setdefault(place, {}).update(cells)
        return self.run()

    def delete_row(self, place):
        self._grid_edits()["deleted_rows"].append(place)
        return self.run()


class Reports:
    """Notes what a page hands to `show_report`, from which its result and all of its downloads are made."""

    def __init__(self, monkeypatch, module):
        self.latest = None
        monkeypatch.setattr(module, "show_report", self._show)

    def _show(self, report, **options):
        self.latest = (report, options.get("specs"))
        result.show_report(report, **options)

    def on(self, page):
        """The whole report and the choices to save. Call it straight after a run of this page."""
        if not page.answer:
            return None
        report, specs = self.latest
        blocks = [_content(block) for section in report.sections for block in section.blocks]
        return {"answer": page.answer, "blocks": blocks, "specs": specs}


def _content(block):
    if isinstance(block, Chart):
        return block.caption, block.figure.to_json()
    if isinstance(block, TableBlock):
        return block.caption, [table.to_csv() for table in (block.shown, block.values) if table is not None]
    return block


@dataclass
class Undoable:
    """The table, and those that were put aside. Going back sends the present one to the end of the queue."""

    now: object
    earlier: list = field(default_factory=list)

    def replace(self, new):
        if self.now:
            self.earlier.append(self.now)
        self.now = new

    def go_back(self):
        if self.now:
            self.earlier.insert(0, self.now)
        self.now = self.earlier.pop()
