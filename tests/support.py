"""Paths, arguments and small builders that many tests share. All the data are synthetic."""

import io
import json
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
from docx import Document

import mic_core as mc
from mic_core.patients.doubts import MIXED_SCALES, doubt_name

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "tests" / "fixtures"
FROM_R = json.loads((FIXTURES / "references.json").read_text())

IMPROVED = ["Much improved", "Completely recovered"]
WORSE = ["Slightly worse", "Much worse", "Worse than ever"]
MIDDLE = ["Slightly improved", "No change"]
BACK_PAIN = {
    "baseline": "disability_baseline",
    "follow_up": "disability_follow_up",
    "anchor": "global_rating",
    "changed": IMPROVED,
    "unchanged": MIDDLE + WORSE,
    "higher_is_better": False,
}
FIRST = [f"mobility_{item}_baseline" for item in range(1, 9)]
SECOND = [f"mobility_{item}_follow_up" for item in range(1, 9)]
BINARY = {"anchor": "improved", "changed": [1], "unchanged": [0], "higher_is_better": True}
ITEMS = {"baseline": FIRST, "follow_up": SECOND, **BINARY}
SIMULATED = {"baseline": "baseline", "follow_up": "follow_up", "missing": {"baseline": [], "follow_up": []}, **BINARY}
SIMULATED |= {"entry_rule": False}


def simulated(seed=0, **settings):
    return mc.simulate(mc.Settings(**settings), seed).to_frame()


def from_changes(unchanged, changed, **options):
    frame = pd.DataFrame(
        {"delta": [*unchanged, *changed], "improved": np.repeat([0, 1], [len(unchanged), len(changed)])}
    )
    return mc.estimate_mic(
        frame, **{"change": "delta", "missing": {"delta": []}, "n_resamples": 0, **BINARY, **options}
    )


def codes(result):
    return {finding.code for finding in result.findings}


def workbook(**sheets):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(buffer)
    return buffer.getvalue()


def word_text(data):
    document = Document(io.BytesIO(data))
    cells = [cell.text for table in document.tables for row in table.rows for cell in row.cells]
    return "\n".join([paragraph.text for paragraph in document.paragraphs] + cells)


def mixed(choices):
    """The same choices, with the answer that their items may be combined although their scales differ."""
    return choices | {"confirmed": [doubt_name(MIXED_SCALES, [*choices["baseline"], *choices["follow_up"]])]}
