"""The two kinds of assessment on a battery, each as one record of its visits, its norms and its words."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple


class Ways(NamedTuple):
    """A word for each way that a test can turn out."""

    worse: str
    ordinary: str
    better: str


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Comparison:
    """What a person's scores are compared with: their own baseline, or the norms alone."""

    name: str
    """As the page offers it."""
    visits: tuple[str, ...]
    """What a person's scores on one test are called."""
    norms: tuple[str, ...]
    """The fields of `Norms` that are used."""
    needed_norms: tuple[str, ...]
    unknown_correlation: tuple[float, float]
    """The range that a healthy rate allows for, if there are no controls."""

    verdicts: Ways
    """As the column `verdict` of a test's results has them."""
    counts: Ways
    """The names of the columns that count each verdict."""
    labels: Ways
    """For legends and headings."""
    results: Ways
    """What several of each verdict are called."""
    tests_with: Ways
    """Heads a list of the tests that have each verdict."""

    title: str
    measured: str
    """What an index measures, in the plural."""
    unusual_results: str
    showing_them: str
    """Follows "How many people"."""
    how_often: str
    """Follows "took every test"."""
    complete_test: str
    """Follows "have every" and "have no"."""
    ordinary_band: str
    index_unit: str
    chart_name: str
    norms_caption: str
    norms_file: str
    """The name under which norms from controls are saved. Those of one visit must not replace those of two."""
    norms_file_note: str = ""

    headings: Mapping[str, str] = field(default_factory=dict)
    """Those of the norms that differ from the headings of the norms file."""
    norms_wanted: str
    scores_wanted: str
    scores_shape: str
    columns_wanted: str
    first_columns: str
    """The label of the field that takes one column of the controls for each test."""

    @property
    def has_baseline(self) -> bool:
        """Whether a test is taken twice, so that there are retests and models of change."""
        return len(self.visits) == 2

    def __repr__(self) -> str:
        return f"<Comparison: {self.title}>"


WITH_BASELINE = Comparison(
    name="A baseline",
    visits=("baseline", "retest"),
    norms=("mean_1", "sd_1", "reliability", "mean_2", "sd_2", "n"),
    needed_norms=("sd_1", "reliability"),
    unknown_correlation=(0.0, 0.3),
    verdicts=Ways("declined", "unchanged", "improved"),
    counts=Ways("declined", "unchanged", "improved"),
    labels=Ways("Declined", "Unchanged", "Improved"),
    results=Ways("declines", "ordinary changes", "improvements"),
    tests_with=Ways("Tests that declined", "Unchanged tests", "Tests that improved"),
    title="Reliable change",
    measured="changes",
    unusual_results="Reliable changes",
    showing_them="change reliably in one direction",
    how_often=" twice",
    complete_test="test twice",
    ordinary_band="Ordinary change",
    index_unit="SEs from predicted",
    chart_name="reliable-change",
    norms_caption="The norms, and the model that each test got.",
    norms_file="battery-norms.csv",
    norms_wanted="a baseline SD and a reliability",
    scores_wanted="a baseline and a retest score",
    scores_shape="(people, 2 visits, {tests} tests), as paired_scores gives",
    columns_wanted="a baseline and a retest column",
    first_columns="Baseline columns",
)

WITH_NORMS = Comparison(
    name="No baseline",
    visits=("score",),
    norms=("mean_1", "sd_1", "n"),
    needed_norms=("mean_1", "sd_1"),
    unknown_correlation=(0.0, 0.6),
    verdicts=Ways("worse", "ordinary", "better"),
    counts=Ways("worse_scores", "ordinary_scores", "better_scores"),
    labels=Ways("Worse than the norms", "Ordinary", "Better than the norms"),
    results=Ways("worse scores", "ordinary scores", "better scores"),
    tests_with=Ways("Worse on", "Ordinary on", "Better on"),
    title="Scores against norms",
    measured="scores",
    unusual_results="Scores that are worse or better than the norms,",
    showing_them="score worse than the norms, or better",
    how_often="",
    complete_test="score",
    ordinary_band="Ordinary scores",
    index_unit="SDs from the mean",
    chart_name="each-test",
    norms_caption="The norms.",
    norms_file="battery-norms-no-baseline.csv",
    norms_file_note="These come from one visit, so they only serve people with no baseline.",
    headings={"mean_1": "Mean", "sd_1": "SD"},
    norms_wanted="a mean and an SD",
    scores_wanted="a score",
    scores_shape="(people, {tests} tests)",
    columns_wanted="a column",
    first_columns="Score columns",
)

COMPARISONS = (WITH_BASELINE, WITH_NORMS)


def chosen_comparison(no_baseline: bool) -> Comparison:
    """The one that the option `no_baseline` stands for."""
    return WITH_NORMS if no_baseline else WITH_BASELINE


def comparison_of(visits: int) -> Comparison:
    """The one in which each test has this many scores."""
    return next(comparison for comparison in COMPARISONS if len(comparison.visits) == visits)
