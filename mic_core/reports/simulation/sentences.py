"""The sentences and tables of a simulated study."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from mic_core.errors import listed
from mic_core.reports.mic.presentation import PRESENTATION, in_sentence
from mic_core.reports.numbers import percent
from mic_core.reports.simulation.scale import PAPERS_SCALE, ScoreScale
from mic_core.simulation.comparison import UNINFORMED_MODEL
from mic_core.simulation.plan import LARGEST_PLAN, Plan
from mic_core.simulation.settings import Settings

LONGEST_BIAS_SENTENCE = (
    "The genuine MIC is 20.5, recorded as 20.0. With 88% improved, in a very large study, the adjusted MIC (2017) is "
    "20.0 too high, the model-based MIC is 20.0 too high and the predictive MIC is 20.0 too high."
)


def truth_sentence(settings: Settings, scale: ScoreScale) -> str:
    """A floor, a ceiling or a questionnaire's steps make the same true change show as another number of points."""
    truth = settings.oriented.true_mic
    recorded = "" if _is_negligible(truth - settings.gmic, scale) else f", recorded as {scale.shown(truth)}"
    return f"The genuine MIC is {'' if settings.higher_is_better else 'a fall of '}{settings.gmic:g}{recorded}."


def _is_negligible(points: float, scale: ScoreScale) -> bool:
    return round(points, scale.decimals) == 0


def bias_sentence(settings: Settings, estimates: Mapping[str, float], scale: ScoreScale) -> str:
    """`estimates` are sizes of an improvement, in a very large study. A method that they lack is pending."""
    truth = settings.oriented.true_mic

    def verdict(method: str) -> str:
        if method not in estimates:
            return "is pending"
        gap = estimates[method] - truth
        if np.isnan(gap):
            return "has no estimate"
        if _is_negligible(gap, scale):
            return "has no bias"
        return f"is {scale.shown(abs(gap))} too {'high' if gap > 0 else 'low'}"

    verdicts = {key: verdict(key) for key in ("adjusted", "model_based", "predictive")}
    if set(verdicts.values()) == {"has no bias"}:
        verdicts_in_words = f"{listed(f'the {in_sentence(key)}' for key in verdicts)} have no bias"
    else:
        verdicts_in_words = listed(f"the {in_sentence(key)} {text}" for key, text in verdicts.items())
    study = f"With {percent(settings.proportion)} {scale.changed}, in a very large study"
    return f"{truth_sentence(settings, scale)} {study}, {verdicts_in_words}."


def sample_table(methods: Sequence[str], numbers: Sequence[str]) -> str:
    """As HTML, whose columns hold still while the numbers change. It holds none of the user's text.

    `numbers` are each method's large-sample value, and then its value in the sample.
    """
    cell = 'style="padding:4px 6px;border-bottom:1px solid #80849540;font-weight:400"'
    rows = [
        f'<th scope="col" {cell}>MIC</th>'
        + "".join(f'<th scope="col" {cell}>{PRESENTATION[key].name}</th>' for key in methods)
    ]
    for name, row in (("Large-sample value", numbers[: len(methods)]), ("In this sample", numbers[len(methods) :])):
        rows.append(f'<th scope="row" {cell}>{name}</th>' + "".join(f"<td {cell}>{number}</td>" for number in row))
    look = "width:100%;table-layout:fixed;border-collapse:collapse;text-align:left;font-size:0.9rem"
    return f'<table style="{look}">{"".join(f"<tr>{row}</tr>" for row in rows)}</table>'


def method_name(key: str) -> str:
    return "Model-based, no reliability given" if key == UNINFORMED_MODEL else PRESENTATION[key].name


def accuracy_table(accuracy: pd.DataFrame, scale: ScoreScale = PAPERS_SCALE) -> pd.DataFrame:
    table = {
        "Method": accuracy.index.map(method_name),
        "Bias": accuracy["bias"].map(lambda v: scale.shown(v, 1, signed=True)),
    }
    table["RMSE"] = accuracy["rmse"].map(lambda v: scale.shown(v, 1))
    if "low" in accuracy:
        table["95% range"] = [f"{scale.shown(row.low)} to {scale.shown(row.high)}" for row in accuracy.itertuples()]
    if "coverage" in accuracy:
        table["Coverage of the 95% interval"] = accuracy["coverage"].map(percent)
    return pd.DataFrame(table | {"No estimate": accuracy["undefined"].map(percent)})


def accuracy_sentence(accuracy: pd.DataFrame, scale: ScoreScale = PAPERS_SCALE) -> str:
    usable = accuracy[accuracy["undefined"] < 0.5]["rmse"].dropna()
    if usable.empty:
        return "Most samples of this setting give no estimate. Raise the sample size."
    among = "" if len(usable) == len(accuracy) else "among methods that mostly give an estimate, "
    best = in_sentence(usable.idxmin())
    return f"Here, {among}the {best} comes closest, with a typical error of {scale.shown(usable.min(), 1)} points."


def _patients_needed(plan: Plan, size: float) -> str:
    if np.isinf(size):
        return f"more than {LARGEST_PLAN:,}"
    return f"{'at most' if size == plan.widths.index[0] else 'about'} {size:,.0f}"


def plan_table(plan: Plan, width: float, scale: ScoreScale = PAPERS_SCALE) -> pd.DataFrame:
    rows = [
        (
            PRESENTATION[key].name,
            "no estimate" if np.isnan(size) else _patients_needed(plan, size),
            scale.shown(plan.bias[key], signed=True),
        )
        for key, size in plan.size_for(width).items()
    ]
    return pd.DataFrame(rows, columns=["Method", "Patients needed", "Bias that remains"])


def plan_sentence(plan: Plan, width: float, method: str, scale: ScoreScale = PAPERS_SCALE) -> str:
    size, bias, name = plan.size_for(width)[method], plan.bias[method], in_sentence(method)
    if np.isnan(size):
        return f"The {name} has no estimate in most studies of this kind, even with {plan.widths.index[-1]:,} patients."
    off = f", and would still be {scale.shown(abs(bias))} points off, through bias" if abs(bias) > width / 4 else ""
    unit = "point" if width == 1 else "points"
    return f"The {name} needs {_patients_needed(plan, size)} patients for a 95% range {width:g} {unit} wide{off}."
