"""The mean scores of a trial: sentences, a table and a chart."""

from typing import Any

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from mic_core.reports import style
from mic_core.reports.numbers import NOTHING, Scale, capital, in_full, unquoted
from mic_core.reports.trial import sentences as words
from mic_core.reports.trial.charts import arm_colour
from mic_core.trial.result import TrialResult

_SCORES = {"baseline": "Baseline", "follow_up": "Follow-up", "change": "Change", "score": "Score"}


def scale_of(result: TrialResult) -> Scale:
    sd = result.means.filter(like="_sd").max().max()
    return Scale.of(sd) if sd > 0 else Scale()


def compared(result: TrialResult) -> list[Any]:
    return list(result.mean_differences.dropna().itertuples())


def difference_name(result: TrialResult) -> str:
    return "baseline-adjusted difference" if result.spec.baseline else "unadjusted difference"


def difference_cell(result: TrialResult, arm: Any) -> str:
    row, scale = result.mean_differences.loc[arm], scale_of(result)
    return NOTHING if np.isnan(row["low"]) else f"{scale(row['difference'])} ({scale.span(row['low'], row['high'])})"


def sentences(result: TrialResult) -> list[str]:
    """One for each other arm: the means, their difference, and what it rules in or out."""
    spec, scale, reference = result.spec, scale_of(result), result.patients.arms[0]
    key = next(key for key in ("follow_up", "score", "change") if key in result.means)
    what = {"follow_up": "follow-up score", "score": "score", "change": "change"}[key]

    def mean(arm: Any) -> str:
        return f"{scale(result.means.at[arm, key])} in {words.arm_name(result, arm)}"

    return [
        f"The mean {what} was {mean(row.Index)} and {mean(reference)}. The {difference_name(result)} was "
        f"{scale(row.difference)} {words.unit(spec)} ({words.interval_name(spec)} {scale.span(row.low, row.high)}). "
        f"{importance(result, [row])}".strip()
        for row in compared(result)
    ]


def importance(result: TrialResult, rows: list[Any]) -> str:
    """What the intervals of these differences rule in or out, if the user has said what difference matters."""
    if (matters := result.spec.between_groups) is None:
        return ""
    if len(rows) == 1:
        verdicts = [f"this interval {_verdict(result, rows[0], matters)}"]
    else:
        verdicts = [
            f"the interval for {words.arm_name(result, row.Index)} {_verdict(result, row, matters)}" for row in rows
        ]
    size = f"{in_full(matters)} {words.unit(result.spec, matters)}"
    return f"Judged against an important difference of {size}, {'; '.join(verdicts)}."


def _verdict(result: TrialResult, row: Any, matters: float) -> str:
    worst, best = sorted(end if result.spec.higher_is_better else -end for end in (row.low, row.high))
    if worst > 0 or best < 0:
        effect, (least, most) = "benefit" if worst > 0 else "harm", sorted((abs(worst), abs(best)))
        size = "is important" if least >= matters else "is too small to be important"
        verdict = f"shows a {effect} that {'may or may not be important' if least < matters <= most else size}"
    elif not (possible := [name for name, end in (("benefit", best), ("harm", -worst)) if end >= matters]):
        verdict = "rules out an important difference either way"
    elif len(possible) == 1:
        other = "harm" if possible == ["benefit"] else "benefit"
        verdict = f"allows both no difference and an important {possible[0]}, and rules out an important {other}"
    else:
        verdict = "rules out neither an important benefit nor an important harm"
    return verdict


def table(result: TrialResult) -> pd.DataFrame:
    scale, means = scale_of(result), result.means
    shown = {"Arm": [capital(words.arm_name(result, arm)) for arm in means.index], "n": means["n"].map("{:,}".format)}
    for key in (key for key in _SCORES if key in means):
        pairs = zip(means[key], means[f"{key}_sd"], strict=True)
        shown[_SCORES[key]] = [NOTHING if np.isnan(mean) else f"{scale(mean)} ({scale(sd)})" for mean, sd in pairs]
    if len(means) > 1:
        cells = [difference_cell(result, arm) for arm in means.index[1:]]
        shown[capital(difference_name(result))] = ["Reference", *cells]
    return pd.DataFrame({name: list(cells) for name, cells in shown.items()})


def difference_plot(result: TrialResult) -> Figure:
    """Each arm's interval against 0, and against the difference that matters."""
    spec, rows = result.spec, compared(result)
    heights = [-0.6, len(rows) - 0.4]
    traces = [style.line([0, 0], heights, "No difference", style.NEUTRAL, width=1.2)]
    if spec.between_groups is not None:
        benefit = spec.between_groups if spec.higher_is_better else -spec.between_groups
        for place, name, dash in ((benefit, "Important benefit", "dash"), (-benefit, "Important harm", "dot")):
            traces.append(style.line([place] * 2, heights, name, style.NEUTRAL, dash=dash, width=1.8))
    places = [result.patients.arms.index(row.Index) for row in rows]
    for height, (row, place) in enumerate(zip(rows, places, strict=True)):
        traces.append(style.line([row.low, row.high], [height] * 2, "", arm_colour(place), width=3))
        traces.append(style.points([row.difference], [height], "", arm_colour(place), size=12))
    x = style.axis(f"{capital(difference_name(result))}, in {style.literal(unquoted(words.unit(spec)))}")
    y = style.rows_axis([style.literal(result.patients.names[place]) for place in places])
    return style.figure("The difference in means", traces, x, y, height=190 + 36 * len(rows))
