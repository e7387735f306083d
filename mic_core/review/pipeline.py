"""The published MICs of one instrument, each adjusted, with their median and range."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mic_core.display import Displayed
from mic_core.errors import InputError, plain
from mic_core.mic.result import Estimates
from mic_core.review.adjust import adjust_published, may_fall
from mic_core.review.papers import Paper, read_paper
from mic_core.review.table import paper_table
from mic_core.specs.study import orientation

_COLUMNS = (
    *("paper", "method", "published", "adjusted", "low", "high", "sd_change", "proportion", "log_odds"),
    *("correlation", "correlation_from", "anchor_reliability", "sign_added"),
)
_LEAST_FOR_TREND = 3


@dataclass(frozen=True, eq=False, repr=False)
class Review(Displayed):
    """Published and adjusted MICs, as follow-up minus baseline.

    Attributes
    ----------
    papers : DataFrame
        A row per usable paper, under its row number from 1. It has the `published` MIC and the `adjusted` one (2017),
        which is the primary estimate. The sensitivity analysis runs from `low` to `high`, over the anchor's possible
        reliabilities. Where that is known, both are the 2022 estimate. The other columns say what these rest on.
    summary : DataFrame
        The median, min and max of published, adjusted, low and high. Every paper counts the same.
    trends : dict
        For "published" and "adjusted": the slope and intercept of the least-squares line on the log-odds. Empty with
        fewer than three different proportions.
    estimates : dict of Estimates
        By row number: what `adjust_published` gives, with the paper's findings.
    problems : dict of (str, str)
        By row number: the name of a paper that could not be used, and why.
    unused_columns : list of str
        Headings that were not recognised, or that gave way to another column in some row.
    """

    higher_is_better: bool
    direction: str
    papers: pd.DataFrame
    summary: pd.DataFrame
    trends: dict[str, tuple[float, float]]
    estimates: dict[int, Estimates]
    problems: dict[int, tuple[str, str]]
    unused_columns: list[str]

    def __repr__(self) -> str:
        medians = ", ".join(f"{name}={self.summary.at['median', name]:.4g}" for name in ("published", "adjusted"))
        return f"Review({len(self.papers)} papers, {len(self.problems)} not used, medians: {medians})"

    @property
    def sign(self) -> int:
        """1 if the change of interest is a rise, and otherwise -1."""
        return orientation(self.higher_is_better, self.direction)


def adjust_review(
    table: pd.DataFrame,
    *,
    higher_is_better: bool,
    direction: str = "improvement",
    columns: Mapping[str, str | None] | None = None,
) -> Review:
    """Adjust the published MICs of one instrument, and give their median and range.

    Parameters
    ----------
    table : DataFrame
        A row per paper, with numbers or with text such as "68%". It needs the columns `mic`, `sd_change` and
        `proportion`. Each row also needs a `correlation`, or `mean_changed` and `mean_others`, or an `auc`, and the
        first of those is used. `paper`, `method` ("predictive" or "ROC") and `anchor_reliability` are optional. The
        dashboard's headings work too.
    higher_is_better : bool
        Which way the score runs. Where the change is a fall, a MIC that is printed without its sign is given one.
    direction : {"improvement", "deterioration"}
        What the changed group did.
    columns : dict, optional
        What a heading holds: one of the names above, or "year", "roc" or "predictive" for a MIC by that method,
        "percent" or "count" for those who changed, or "n". None leaves the column out.

    Returns
    -------
    Review
        With `papers` and `summary`. A row that cannot be used is in `problems`, and does not stop the others.

    Examples
    --------
    >>> papers = pd.DataFrame(
    ...     {"mic": [15.6, 9.0], "sd_change": [19.3, 16], "proportion": [0.825, 0.538], "correlation": 0.36}
    ... )
    >>> adjust_review(papers, higher_is_better=True).papers["adjusted"].round(1).tolist()
    [11.8, 8.7]
    """
    orientation(higher_is_better, direction)
    texts, unused = paper_table(table, direction, columns)
    rows, estimates, problems = {}, {}, {}
    for number, cells in enumerate(texts.to_dict("records"), 1):
        if not any(cells.values()):
            continue
        try:
            paper = read_paper(cells)
            estimates[number] = adjust_paper(
                paper, _signed(paper, higher_is_better, direction), higher_is_better, direction
            )
        except InputError as error:
            problems[number] = (cells["paper"], error.message)
        else:
            rows[number] = _row(cells["paper"], paper, estimates[number])
    papers = pd.DataFrame(list(rows.values()), pd.Index(list(rows), name="row"), _COLUMNS)
    summary = papers[["published", "adjusted", "low", "high"]].astype(float).agg(["median", "min", "max"])
    trends = {}
    if papers["log_odds"].round(6).nunique() >= _LEAST_FOR_TREND:
        trends = {name: tuple(np.polyfit(papers["log_odds"], papers[name], 1)) for name in ("published", "adjusted")}
    return Review(higher_is_better, direction, papers, summary, trends, estimates, problems, unused)


def adjust_paper(paper: Paper, mic: float, higher_is_better: bool, direction: str) -> Estimates:
    """`mic` is the paper's, once its sign is settled."""
    if paper.means is not None:
        _check_order_of_means(*paper.means, higher_is_better, direction)
    return adjust_published(
        mic,
        sd_change=paper.sd_change,
        correlation=paper.correlation,
        proportion=paper.proportion,
        higher_is_better=higher_is_better,
        direction=direction,
        anchor_reliability=paper.anchor_reliability,
    )


def _check_order_of_means(changed: float, others: float, higher_is_better: bool, direction: str) -> None:
    """A paper may print a fall with either sign. By both conventions, the changed group has changed the more."""
    if not may_fall(higher_is_better, direction):
        if changed < others:
            raise InputError(
                "The changed group has the lower mean, yet improvement is a rise in this score. Check the order of the "
                "two means, and which way is better."
            )
        return
    # Beside those who deteriorated, the others include those who improved, and can have moved further the other way.
    others_improved = direction == "deterioration" and changed * others <= 0
    if abs(changed) < abs(others) and not others_improved:
        raise InputError(
            f"The changed group's mean change, {plain(changed)}, is smaller in size than that of the others, "
            f"{plain(others)}. Check the order of the two means. If it is right, give the correlation or the AUC."
        )


def _signed(paper: Paper, higher_is_better: bool, direction: str) -> float:
    if paper.mic < 0 and not may_fall(higher_is_better, direction):
        raise InputError(
            f"The MIC is {plain(paper.mic)}, yet improvement is a rise in this score. Check which way is better, and "
            "how the paper counts change."
        )
    return orientation(higher_is_better, direction) * abs(paper.mic)


def _row(name: str, paper: Paper, result: Estimates) -> tuple[object, ...]:
    summary = result.summary
    span = result.plausible_range or (result.estimates["reliability_adjusted"].estimate,) * 2
    return (
        *(name, paper.method, summary.predictive, result.headline.estimate, *span),
        *(paper.sd_change, paper.proportion, summary.log_odds, summary.correlation, paper.correlation_from),
        *(paper.anchor_reliability or np.nan, summary.predictive != paper.mic),
    )
