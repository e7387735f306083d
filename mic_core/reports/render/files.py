"""A report as its two files: the Word report and the workbook."""

from mic_core.progress import part_of
from mic_core.reports.blocks import Report, Section, TableBlock
from mic_core.reports.definitions import with_definitions
from mic_core.reports.render.word import word_report
from mic_core.reports.render.workbook import workbook
from mic_core.types import Progress


def word_file(report: Report, progress: Progress | None = None) -> bytes:
    """A manuscript's readers know the field's terms. Those of any other report may not, so it defines them."""
    parts = report.document(part_of(progress, 0, 2)) if report.document else with_definitions(report.sections)
    return word_report(report.title, parts, part_of(progress, 1, 2))


def workbook_file(report: Report, progress: Progress | None = None) -> bytes:
    """The tables of the Word report, and those that it has no room for."""
    parts = report.document(part_of(progress, 0, 2)) if report.document else report.sections
    further = Section("", (block for block in report.further_tables() if isinstance(block, TableBlock)))
    return workbook([*parts, further], part_of(progress, 1, 2))
