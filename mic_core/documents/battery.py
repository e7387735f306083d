"""The Word report and the workbook of a reliable change assessment."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from mic_core.battery.assessment import Assessment
from mic_core.battery.norms import battery_to_frame
from mic_core.charts import battery as charts
from mic_core.documents.word import Report
from mic_core.tables.export import to_workbook
from mic_core.tables.table import Table
from mic_core.words import battery as words
from mic_core.words.citations import Citations
from mic_core.words.provenance import provenance

_MOST_LISTED = 200
_SEED = "None to choose: the same input always gives the same result"


def battery_document(
    assessment: Assessment, ids: Sequence[Any] | None, files: Mapping[str, Table], note: str = ""
) -> bytes:
    """Without `ids` the report is about one person. `note` is printed first, such as that the norms are synthetic."""
    report, cite = Report("Reliable change"), Citations()
    report.paragraph(note)
    if ids is None:
        report.paragraph(bold=words.person_sentence(assessment))
        report.paragraphs([words.person_details(assessment), words.NOT_CLEARANCE])
        report.heading("Results")
        report.table(words.person_table(assessment), f"Each test. {words.INDEX_SIGN}")
        report.figure(charts.index_plot(assessment), "Each index against the band of ordinary change.")
    else:
        report.paragraph(bold=words.group_sentence(assessment))
        report.paragraphs([words.group_details(assessment), words.NOT_CLEARANCE])
        report.heading("Results")
        report.figure(
            charts.group_plot(assessment), "People with each number of declines, among those who took every test."
        )
        rest = f" These are the first {_MOST_LISTED}; the workbook has everyone." if len(ids) > _MOST_LISTED else ""
        report.table(words.people_table(assessment, ids, _MOST_LISTED), f"Each person, the most unusual first.{rest}")
    report.table(
        words.rates_table(assessment, with_people=ids is not None),
        f"Base rates for someone who takes all {len(assessment.battery)} tests twice.",
    )

    report.heading("Methods")
    report.paragraph(words.methods_paragraph(assessment, cite))
    report.table(words.norms_table(assessment.battery), "Norms.")
    report.heading("References")
    report.paragraphs(cite.references)
    report.heading("Record")
    report.table(provenance(files, _SEED), "What this report was made from.")
    return report.to_bytes()


def battery_workbook(
    assessment: Assessment, ids: Sequence[Any] | None, files: Mapping[str, Table], note: str = ""
) -> bytes:
    names, cite = [measure.name for measure in assessment.battery], Citations()
    sheets = {"People": words.people_frame(assessment, [1] if ids is None else ids)}
    if ids is None:
        scores = pd.DataFrame({"test": names, "baseline": assessment.scores[0, 0], "retest": assessment.scores[0, 1]})
        sheets["Tests"] = scores.join(pd.concat(assessment.tests, ignore_index=True)).assign(model=assessment.models)
    sheets |= {"Base rates": assessment.rates.reset_index(), "Norms": battery_to_frame(assessment.battery)}
    if assessment.correlations is not None:
        correlations = pd.DataFrame(assessment.correlations, columns=names)
        correlations.insert(0, "", names)
        sheets["Correlations"] = correlations
    texts = [note, words.methods_paragraph(assessment, cite), words.NOT_CLEARANCE, *cite.references]
    return to_workbook(
        sheets | {"Methods": pd.DataFrame({"text": filter(None, texts)}), "Record": provenance(files, _SEED)}
    )
