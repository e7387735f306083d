"""The Methods text of a count of responders."""

from mic_core.errors import plain, quoted
from mic_core.reports.references import JACOBSON_TRUAX, Citations
from mic_core.reports.scoring import SOFTWARE, scoring_sentences
from mic_core.reports.trial import sentences as words
from mic_core.trial.jacobson import RELIABLE_INDEX
from mic_core.trial.result import TrialResult


def methods(result: TrialResult, cite: Citations) -> list[str]:
    """Paragraphs for a paper."""
    spec = result.spec
    return [
        " ".join(filter(None, [*scoring_sentences(spec), words.rule_in_full(spec), words.left_out(result)])),
        _analysis(result),
        f"{_categories(result, cite)} {SOFTWARE}".strip(),
    ]


def _analysis(result: TrialResult) -> str:
    spec = result.spec
    text = (
        f"The main analysis used the {result.n:,} of {result.dropouts['patients'].sum():,} patients with a result. A "
        "second counted the others as not reaching the threshold. Shares have Wilson "
        f"{words.interval_name(spec)}s."
    )
    if result.differences["difference"].notna().any():
        many = " They are not adjusted for the number of comparisons." if len(result.differences) > 1 else ""
        text += (
            f" Each other arm of {quoted(spec.arm)} was compared with {words.arm_name(result, result.patients.arms[0])}"
            ", without adjustment for baseline or other covariates. Differences have Newcombe's intervals, from the "
            f"Wilson intervals of both shares.{many} The number needed to treat is 1 over the difference. In the plot "
            "of every threshold, each interval holds for its own threshold, and not for the whole curve."
        )
    return text


def _categories(result: TrialResult, cite: Citations) -> str:
    if (classes := result.classes) is None:
        return ""
    spec = result.spec
    cutoff = "two SDs from the patients' baseline mean towards health (criterion a)"
    if spec.healthy:
        mean, sd = map(words.number, spec.healthy)
        cutoff = f"the weighted midpoint between the patients and a healthy mean of {mean}, SD {sd} (criterion c)"
    return (
        f"Clinical significance followed Jacobson and Truax {cite(JACOBSON_TRUAX)}. A change was "
        f"reliable beyond {RELIABLE_INDEX} standard errors, from a score reliability of "
        f"{plain(spec.score_reliability)} and the baseline SD of the {classes.counts.to_numpy().sum():,} patients with "
        f"both scores. The cutoff was {cutoff}."
    )
