"""A result as the text of its report."""

from collections.abc import Sequence
from typing import Any

from mic_core.battery.assessment import Assessment
from mic_core.battery.pipeline import BatteryResult
from mic_core.errors import InputError
from mic_core.mic.result import Estimates, MicResult
from mic_core.reports.blocks import Chart, Report, Section, Text, numbered
from mic_core.reports.numbers import unquoted
from mic_core.review.pipeline import Review
from mic_core.several.results import Results
from mic_core.trial.result import TrialResult


def report_text(result: object) -> str:
    """Give every sentence and table of a result's report, as plain text.

    Parameters
    ----------
    result : MicResult, TrialResult, Results, BatteryResult, Assessment, Review or Estimates
        From `run`, or from any function that analyses data. A list of results is taken as `Results`.

    Returns
    -------
    str
        The answer, the findings, the rounded tables and the Methods. Of the figures, it has only the captions.
    """
    report = report_of(result)
    return plain_text(report.document() if report.document else report.sections)


def report_of(result: Any) -> Report:
    """The report that the dashboard gives for any kind of result."""
    # The sections hold figures, and the statistics alone should not load Plotly.
    from mic_core.reports.battery.sections import battery_report
    from mic_core.reports.mic.manuscript import study_report
    from mic_core.reports.review.sections import paper_report, review_report
    from mic_core.reports.several.paper import several_report
    from mic_core.reports.trial.manuscript import trial_report

    match result:
        case MicResult():
            return study_report(result)
        case Estimates():
            return paper_report(result)
        case Review() if not result.papers.empty:
            return review_report(result)
        case TrialResult():
            return trial_report(result)
        case [first, *_] if isinstance(first, TrialResult):
            return trial_report(*Results(result))
        case [first, *_] if isinstance(first, MicResult):
            return several_report(result if isinstance(result, Results) else Results(result))
        case BatteryResult():
            return battery_report(result)
        case Assessment():
            names = [f"row {number}" for number in range(1, len(result.people) + 1)]
            return battery_report(BatteryResult(result, names))
    raise InputError("Give the result of an analysis, such as that of run, estimate_mic or count_responders.")


def plain_text(sections: Sequence[Section]) -> str:
    """Every sentence, table and caption, with the numbers that the Word report gives them."""
    parts = []
    for section, blocks in numbered(sections):
        parts.append(f"{section.title}\n{'=' * len(section.title)}")
        for name, block in blocks:
            if isinstance(block, Text):
                parts.append(f"{block.lead} {block.text}".strip())
            elif isinstance(block, Chart):
                parts.append(f"{name}. {block.full_caption}")
            elif block.shown is not None:
                table = block.shown.map(unquoted).rename(columns=unquoted)
                parts.append(f"{name}. {block.caption}".strip() + f"\n{table.to_string(index=False)}")
    return "\n\n".join(parts) + "\n"
