"""The sentences and tables that set our figures beside the papers', and one estimator beside another."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from mic_core.agreement import SPREADS_ALLOWED, Check
from mic_core.mic.totals import RELIABILITY_RANGE
from mic_core.reports.numbers import NOTHING, count_of, fixed, percent
from mic_core.reports.simulation.sentences import method_name
from mic_core.simulation.comparison import UNINFORMED_MODEL
from mic_core.simulation.published import SPREAD_SEEDS, TABLE_5

TERLUIN_GAP = (
    "The Paper column holds the figures as printed. The allowed difference is the paper's rounding, plus chance: "
    f"{SPREADS_ALLOWED} standard deviations of the difference between two runs, as measured over "
    f"{len(SPREAD_SEEDS)} runs."
)
NELSON_GAP = (
    "The Paper column holds the figures as printed. The allowed difference is the paper's rounding, plus chance: "
    f"{SPREADS_ALLOWED} standard errors of its simulation."
)
CLAIMS = {
    "none_at_half": "When half improve, present-state bias leaves the ROC and predictive MICs unbiased.",
    "extra_elsewhere": "At proportions 0.25 and 0.75 it adds bias.",
    "not_removed": "The 2017 formula does not remove that added bias.",
    "still_better": "Even at full present-state bias, the adjusted MIC beats the unadjusted MIC of an unbiased anchor.",
}


def claims_table(claims: Mapping[str, bool]) -> pd.DataFrame:
    rows = [(CLAIMS[key], "holds" if holds else "DOES NOT HOLD") for key, holds in claims.items()]
    return pd.DataFrame(rows, columns=["The paper's claim", "In our model"])


def checks_table(checks: Iterable[Check]) -> pd.DataFrame:
    """The paper's figure as it is printed, and ours with enough decimals to judge the gap."""
    rows = []
    for check in checks:
        is_count = check.exact and not check.decimals and check.ours % 1 == 0
        decimals = 0 if is_count else max(check.decimals + 1, -math.floor(math.log10(check.allowed_gap)))
        ours, gap = fixed(check.ours, decimals), fixed(check.allowed_gap, decimals)
        verdict = "agrees" if check.agrees else "DIFFERS"
        rows.append((check.name, fixed(check.published, check.decimals), ours, verdict, gap))
    return pd.DataFrame(rows, columns=["Quantity", "Paper", "Ours", "Verdict", "Allowed difference"])


def table_5_inputs() -> pd.DataFrame:
    headings = {
        "predictive": "Predictive MIC",
        "sd_change": "SD of change",
        "correlation": "Correlation with the anchor",
        "log_odds": "Log-odds of improvement",
    }
    inputs = pd.DataFrame(TABLE_5).T[list(headings)].rename(columns=headings)
    return inputs.rename_axis("Patients").reset_index()


def checks_file(checks: Iterable[Check]) -> pd.DataFrame:
    """Unrounded, for a download."""
    rows = [(check.name, check.published, check.ours, check.allowed_gap, check.agrees) for check in checks]
    return pd.DataFrame(rows, columns=["quantity", "published", "ours", "allowed_gap", "agrees"])


def checks_sentence(checks: Iterable[Check]) -> str:
    verdicts = [check.agrees for check in checks]
    if verdicts == [True]:
        return "The published number agrees with ours."
    if all(verdicts):
        return f"All {len(verdicts)} published numbers agree with ours."
    return f"Of {count_of(len(verdicts), 'published number')}, {count_of(sum(verdicts), 'agrees', 'agree')} with ours."


def slopes_sentence(papers: float, ours: float) -> str:
    return (
        "The two terms are almost collinear, so their coefficients trade off while the slope that they imply holds. "
        f"Over our samples it averages {fixed(papers)} with the paper's coefficients, and {fixed(ours)} with ours. "
        "Both of those are our own figures."
    )


CONDITIONS = {
    "anchor_reliability": "Anchor reliability",
    "present_state_bias": "Present-state bias",
    "proportion": "Proportion improved",
    "reliability": "Score reliability",
    "n": "n",
}


def condition_name(cell: Mapping[str, Any]) -> str:
    return ", ".join(f"{label.lower()} {cell[key]:,g}" for key, label in CONDITIONS.items() if key in cell).capitalize()


def _cell(accuracy: pd.Series, best: float) -> str:
    if accuracy["undefined"] > 0.995:
        return "no estimate"
    rmse = f"**{fixed(accuracy['rmse'], 1)}**" if accuracy["rmse"] == best else fixed(accuracy["rmse"], 1)
    text = " / ".join([fixed(accuracy["bias"], 1, signed=True), rmse, fixed(100 * accuracy["coverage"], 0)])
    return text.replace(" ", "\u00a0") + (
        f" ({percent(accuracy['undefined'])} none)" if accuracy["undefined"] >= 0.01 else ""
    )


def comparison_table(cells: pd.DataFrame) -> pd.DataFrame:
    """A row per condition. Each cell reads bias / RMSE / coverage, and the smallest RMSE of the row is in bold."""
    rows, keys = [], [key for key in CONDITIONS if key in cells]
    for levels, cell in cells.groupby(keys, sort=False):
        row = {CONDITIONS[key]: f"{level:,g}" for key, level in zip(keys, levels, strict=True)}
        best = cell.loc[cell["undefined"] < 0.5, "rmse"].min()
        rows.append(row | {method_name(one["method"]): _cell(one, best) for _, one in cell.iterrows()})
    return pd.DataFrame(rows).fillna(NOTHING)


def comparison_sentences(table: pd.DataFrame) -> tuple[str, str]:
    """What the whole stored comparison shows of the 2017 formula, and of the model that checks it."""
    by_method = table.groupby("method")
    adjusted, model = (by_method.get_group(key).reset_index() for key in ("adjusted", UNINFORMED_MODEL))
    closer = int((adjusted["rmse"] < model["rmse"]).sum())
    lowest, highest = map(fixed, RELIABILITY_RANGE)
    return (
        f"Over {len(model)} conditions, the adjusted MIC's 95% interval held the truth in as few as "
        f"{percent(adjusted['coverage'].min())} of studies, so it is never reported alone. That of the model-based "
        f"MIC, a sensitivity analysis, held it in at least {percent(model['coverage'].min())}.",
        f"The model was not told the score's reliability. Its interval assumes one from {lowest} to {highest}, as in "
        f"all these conditions, and can miss outside that range. The adjusted MIC has the smaller typical error in "
        f"{closer} conditions. It is the primary method because it is published, and the model is not peer reviewed.",
    )


def bias_table(bias: pd.DataFrame) -> pd.DataFrame:
    shown = bias.map(lambda value: fixed(value, signed=True)).rename(columns=method_name)
    return shown.reset_index().rename(columns=CONDITIONS)
