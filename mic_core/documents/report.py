"""A result as the text of its report."""

from mic_core.documents.plain import plain_text
from mic_core.errors import InputError
from mic_core.mic.result import MicResult


def report_text(result: object) -> str:
    """Give every sentence and table that the dashboard shows for a result, as plain text.

    Parameters
    ----------
    result : MicResult or TrialResult
        From `run`, `estimate_mic`, `estimate_threshold` or `count_responders`.

    Returns
    -------
    str
        The answer, the findings, the rounded tables and the Methods. Figures are left out.
    """
    # The sections hold figures, and the statistics alone should not load Plotly.
    from mic_core.documents.study import study_sections

    if not isinstance(result, MicResult):
        raise InputError("Give the result of run, estimate_mic, estimate_threshold or count_responders.")
    return plain_text(study_sections(result))
