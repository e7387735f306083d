"""What the tests of Analyse a study share."""

import io
import re

import pandas as pd

import mic_core as mc
from mic_core.reports.mic import answer as mic_answer
from mic_core.ui.show import markdown
from tests.support import SIMULATED, simulated

STUDY = simulated(n=200, proportion=0.7, floor=0)[["baseline", "follow_up", "improved"]]


def csv(table):
    return table.to_csv(index=False).encode()


def chosen(page):
    """The spec behind what the page shows, as Save choices gives it."""
    (spec,) = mc.load_specs(page.offered_file("Save choices"))
    return spec


def first_sentence(result):
    return mic_answer.rule(result)


def unstressed(heading):
    return re.sub(r":primary-background\[(.*?)\]", r"\1", heading)


def shows(page, table, **changes):
    """Whether the page leads with the API's sentence for this table."""
    result = mc.estimate_mic(table, **SIMULATED | changes)
    return page.answer == markdown(first_sentence(result))


def estimates(page):
    """The whole study's estimates by method, from the page's CSV."""
    table = pd.read_csv(io.BytesIO(page.offered_file("Results as CSV")))
    return table[table["patients"] == "All patients"].set_index("method")["estimate"].to_dict()
