"""A review of published MICs as sections, and its table as a file that can be loaded again."""

import re
from collections.abc import Iterator

import pandas as pd

from mic_core.mic.result import Estimates
from mic_core.reports.blocks import Block, Chart, Report, TableBlock, Text, sections
from mic_core.reports.mic.charts import reliability_plot
from mic_core.reports.mic.findings import explain
from mic_core.reports.mic.tables import estimates_table
from mic_core.reports.references import Citations
from mic_core.reports.review import charts
from mic_core.reports.review import sentences as words
from mic_core.review.papers import HEADINGS
from mic_core.review.pipeline import Review
from mic_core.tables.export import to_csv


def review_report(review: Review, about: str = "") -> Report:
    """At least one paper is usable. `about` says that the papers are an example's."""
    cite = Citations()
    methods = [Text(words.methods(review, cite)), *cite.blocks()]
    parts = sections(("Answer", _answer(review, about)), ("Each paper", _papers(review)), ("Methods", methods))
    return Report("Review of published MICs", "review", parts)


def paper_report(result: Estimates) -> Report:
    """For the adjustments of one published MIC."""
    answer, basis = words.paper_answer(result)
    blocks: list[Block] = [Text(answer, "answer"), Text(basis)]
    blocks += [Text(finding.in_full, "warning", f"{finding.title}.") for finding in explain(result)]
    blocks.append(TableBlock("The MIC by each method.", estimates_table(result)))
    blocks.append(
        Chart("mic-by-anchor-reliability", "The 2017 estimate, and the 2022 formula.", reliability_plot(result))
    )
    return Report("A published MIC, adjusted", "published mic", sections(("Answer", blocks)))


def table_file(texts: pd.DataFrame) -> bytes:
    """Every row as it was typed, usable or not. Negative numbers stay numbers in a spreadsheet."""
    cells = texts.astype(object).map(lambda text: float(text) if re.fullmatch(r"-\d+(\.\d+)?", text) else text)
    return to_csv(cells.rename(columns=HEADINGS))


def problem_blocks(review: Review) -> Iterator[Block]:
    """One box names the rows that are not used, and a line for each says why."""
    if len(problems := words.problems(review)) == 1:
        yield Text(problems[0][1], "warning", problems[0][0])
    elif problems:
        yield Text(f"{len(problems):,} rows are not used.", "warning")
        yield from (Text(why, "point", title) for title, why in problems)


def _answer(review: Review, about: str) -> Iterator[Block]:
    yield Text(about, "warning")
    yield Text(words.answer(review), "answer")
    yield Text(words.basis(review))
    yield from problem_blocks(review)
    yield Text(" ".join(words.findings(review)), "warning", "Take care.")
    yield Text(" ".join(words.derivations(review)), "note")
    starts = range(0, len(review.papers), charts.MOST_ROWS)
    for place, start in enumerate(starts, 1):
        caption = "Each paper's MIC" + (", and the median and range of all." if len(review.papers) > 1 else ".")
        name = f"forest-{place}" if len(starts) > 1 else "forest"
        yield Chart(name, caption, charts.forest_plot(review, start), leads=len(starts) == 1)
    yield Chart("mic-by-log-odds", words.trend(review), charts.log_odds_plot(review))


def _papers(review: Review) -> Iterator[Block]:
    caption = "Published and adjusted MICs, as follow-up minus baseline."
    yield TableBlock(caption, words.papers_table(review), "Papers", review.papers.reset_index())
    yield from (Text(text, "point", title) for title, text in words.explanations(review))
    yield TableBlock("", None, "Summary", review.summary.rename_axis("statistic").reset_index())
