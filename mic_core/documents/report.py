"""A result as the text of its report."""

from mic_core.documents.plain import plain_text
from mic_core.errors import InputError
from mic_core.mic.result import MicResult
from mic_core.trial.result import TrialResult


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
    from mic_core.documents.trial import trial_sections

    if not isinstance(result, MicResult | TrialResult):
        raise InputError("Give the result of run, estimate_mic, estimate_threshold or count_responders.")
    return plain_text(study_sections(result) if isinstance(result, MicResult) else trial_sections(result))
