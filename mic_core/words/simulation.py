"""The sentences and tables of simulations and replications."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from mic_core.agreement import Check
from mic_core.simulation.model import Settings
from mic_core.simulation.repeat import LARGEST_PLAN, Plan
from mic_core.words.names import METHOD_NAMES, in_sentence
from mic_core.words.numbers import NOTHING, count_of, fixed, percent

CLAIMS = {
    "none_at_half": "When half improve, present-state bias leaves the ROC and predictive MICs unbiased.",
    "extra_elsewhere": "At proportions 0.25 and 0.75 it adds bias.",
    "not_removed": "The 2017 formula does not remove that added bias.",
    "still_better": "Even at full present-state bias, the adjusted MIC beats the unadjusted MIC of an unbiased anchor.",
}


def bias_sentence(settings: Settings, estimates: Mapping[str, float]) -> str:
    def verdict(method: str) -> str:
        gap = estimates[method] - settings.gmic
        if np.isnan(gap):
            return "is undefined"
        return "finds it" if abs(gap) < 0.05 else f"is {fixed(abs(gap), 1)} too {'high' if gap > 0 else 'low'}"

    first, second = verdict("predictive"), verdict("adjusted")
    both = (
        f"{first}, and so does the adjusted MIC"
        if first == second == "finds it"
        else f"{first} and the adjusted MIC {second}"
    )
    return (
        f"The genuine MIC is {settings.gmic:g}. With {percent(settings.proportion)} improved, the predictive MIC "
        f"{both}."
    )


def sample_table(large: Mapping[str, float], sample: Mapping[str, float], methods: Iterable[str]) -> pd.DataFrame:
    rows = {"In an endless study": large, "In this sample": sample}
    table = {METHOD_NAMES[key]: {name: fixed(row.get(key, np.nan), 1) for name, row in rows.items()} for key in methods}
    return pd.DataFrame(table).rename_axis("").reset_index()


def accuracy_table(accuracy: pd.DataFrame) -> pd.DataFrame:
    table = {"Method": accuracy.index.map(METHOD_NAMES), "Bias": accuracy["bias"].map(lambda v: fixed(v, signed=True))}
    table["RMSE"] = accuracy["rmse"].map(fixed)
    if "low" in accuracy:
        table["95% range"] = [f"{fixed(row.low, 1)} to {fixed(row.high, 1)}" for row in accuracy.itertuples()]
    if "coverage" in accuracy:
        table["Coverage of the 95% interval"] = accuracy["coverage"].map(percent)
    return pd.DataFrame(table | {"No estimate": accuracy["undefined"].map(percent)})


def accuracy_sentence(accuracy: pd.DataFrame) -> str:
    usable = accuracy[accuracy["undefined"] < 0.5]["rmse"].dropna()
    if usable.empty:
        return "Most samples of this setting give no estimate. Raise the sample size."
    among = "" if len(usable) == len(accuracy) else "among methods that mostly give an estimate, "
    best = in_sentence(usable.idxmin())
    return f"Here, {among}the {best} comes closest, with a typical error of {fixed(usable.min())} points."


def plan_table(plan: Plan, width: float) -> pd.DataFrame:
    def needed(method: str, size: float) -> str:
        if np.isnan(size):
            return f"over {LARGEST_PLAN:,}" if plan.widths[method].notna().any() else NOTHING
        return f"{size:,.0f} or fewer" if size == plan.widths.index[0] else f"about {size:,.0f}"

    sizes = plan.size_for(width)
    rows = [
        (METHOD_NAMES[key], needed(key, size), fixed(plan.bias[key], 1, signed=True)) for key, size in sizes.items()
    ]
    return pd.DataFrame(rows, columns=["Method", "Patients needed", "Bias that remains"])


def plan_sentence(plan: Plan, width: float, method: str) -> str:
    size = plan.size_for(width)[method]
    needs = (
        f"more than {LARGEST_PLAN:,}"
        if np.isnan(size)
        else f"{'at most' if size == plan.widths.index[0] else 'about'} {size:,.0f}"
    )
    text = f"The {in_sentence(method)} needs {needs} patients for a 95% range {width:g} points wide."
    bias = plan.bias[method]
    return text + (
        f" It would still be {fixed(abs(bias), 1)} points off, through bias." if abs(bias) > width / 4 else ""
    )


def checks_table(checks: Iterable[Check]) -> pd.DataFrame:
    verdicts = {True: "agrees", False: "DIFFERS", None: "varies by chance"}
    rows = [
        (c.name, fixed(c.published, c.decimals), fixed(c.ours, c.decimals), verdicts[c.agrees], _tolerance(c))
        for c in checks
    ]
    return pd.DataFrame(rows, columns=["Figure", "Published", "Ours", "Verdict", "Allowed gap"])


def _tolerance(check: Check) -> str:
    return NOTHING if check.tolerance is None else f"{check.tolerance:.2g}"


def checks_sentence(checks: Iterable[Check]) -> str:
    judged = [check.agrees for check in checks if check.agrees is not None]
    if all(judged):
        return f"All {len(judged)} published figures agree with ours."
    return f"Of {count_of(len(judged), 'published figure')}, {sum(map(bool, judged))} agree with ours."


def claims_table(claims: Mapping[str, bool]) -> pd.DataFrame:
    rows = [(CLAIMS[key], "holds" if holds else "DOES NOT HOLD") for key, holds in claims.items()]
    return pd.DataFrame(rows, columns=["The paper's claim", "In our model"])


def comparison_table(cells: pd.DataFrame, methods: Iterable[str]) -> pd.DataFrame:
    """A row per setting. Each cell reads bias / RMSE / coverage, and the smallest RMSE of the row is in bold."""
    rows = []
    for (reliability, bias, n), cell in cells.groupby(["anchor_reliability", "present_state_bias", "n"], sort=False):
        results = cell.set_index("method")
        row = {"Anchor reliability": f"{reliability:g}", "Present-state bias": f"{bias:g}", "n": f"{n:,}"}
        for key in methods:
            found = results.loc[key]
            rmse = (
                f"**{fixed(found['rmse'], 1)}**" if found["rmse"] == results["rmse"].min() else fixed(found["rmse"], 1)
            )
            text = f"{fixed(found['bias'], 1, signed=True)} / {rmse} / {fixed(100 * found['coverage'], 0)}"
            row[METHOD_NAMES[key]] = (
                "no estimate"
                if found["undefined"] > 0.995
                else text + (f" ({percent(found['undefined'])} none)" if found["undefined"] >= 0.01 else "")
            )
        rows.append(row)
    return pd.DataFrame(rows)


def pipe_table(table: pd.DataFrame) -> str:
    """A Markdown table, for cells that hold none of the user's text."""
    rows = [table.columns, ["---"] * table.shape[1], *table.itertuples(index=False)]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)
