"""A result as the text of its report."""

from collections.abc import Sequence
from typing import Any

from mic_core.battery.assessment import Assessment
from mic_core.battery.pipeline import BatteryResult
from mic_core.errors import InputError
from mic_core.mic.result import MicResult
from mic_core.reports.blocks import Section, TableBlock, Text
from mic_core.reports.numbers import unquoted
from mic_core.trial.result import TrialResult
from mic_core.trial.visits import check_same_choices


def report_text(result: object) -> str:
    """Give every sentence and table that the dashboard shows for a result, as plain text.

    Parameters
    ----------
    result : MicResult, TrialResult, BatteryResult or Assessment
        From `run`, `estimate_mic`, `estimate_threshold`, `count_responders` or `assess_battery`. A list of
        `TrialResult` stands for the follow-up visits of one trial, with the same choices at each.

    Returns
    -------
    str
        The answer, the findings, the rounded tables and the Methods. Figures are left out.
    """
    # The sections hold figures, and the statistics alone should not load Plotly.
    from mic_core.reports.battery.sections import battery_report
    from mic_core.reports.mic.manuscript import study_report
    from mic_core.reports.trial.manuscript import trial_report

    if isinstance(result, Assessment):
        result = BatteryResult(result, [f"row {number}" for number in range(1, len(result.people) + 1)])
    reports: dict[type, Any] = {MicResult: study_report, TrialResult: trial_report, BatteryResult: battery_report}
    if isinstance(result, list | tuple) and result and all(isinstance(visit, TrialResult) for visit in result):
        check_same_choices([visit.spec for visit in result])
        report = trial_report(*result)
    elif type(result) in reports:
        report = reports[type(result)](result)
    else:
        raise InputError(
            "Give the result of run, estimate_mic, estimate_threshold, count_responders or assess_battery."
        )
    return plain_text(report.document() if report.document else report.sections)


def plain_text(sections: Sequence[Section]) -> str:
    """Every sentence and table. Figures are left out."""
    parts = []
    for section in sections:
        parts.append(f"{section.title}\n{'=' * len(section.title)}")
        for block in section.blocks:
            if isinstance(block, Text):
                parts.append(f"{block.lead} {block.text}".strip())
            elif isinstance(block, TableBlock) and block.shown is not None:
                table = block.shown.map(unquoted).rename(columns=unquoted)
                parts.append(f"{block.caption}\n{table.to_string(index=False)}")
    return "\n\n".join(parts) + "\n"
