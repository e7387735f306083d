"""The workbook of a large group, against XlsxWriter writing its whole table of results in memory.

Both use XlsxWriter. Ours is quicker and smaller because it leaves each test's figures to the CSV.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

import mic_core as mc
from benchmarks.measure import Figure, in_new_process
from mic_core.reports.battery.sections import battery_report
from mic_core.reports.blocks import Section

PEOPLE, TESTS = 20_000, 30

_OURS = """
from benchmarks.battery import large_group
from mic_core.reports.render.workbook import workbook
workbook(large_group())
"""
_PEER = """
import io, xlsxwriter
from benchmarks.battery import PEOPLE, assessed
from mic_core.reports.battery.tables import people_values
people = people_values(assessed(), [f"P{person}" for person in range(PEOPLE)])
with xlsxwriter.Workbook(io.BytesIO(), {"in_memory": True}) as book:
    sheet = book.add_worksheet()
    for column, (name, values) in enumerate(people.items()):
        sheet.write_column(0, column, [name, *values])
"""


def assessed() -> mc.Assessment:
    """Synthetic healthy people."""
    rng = np.random.default_rng(0)
    scores = rng.multivariate_normal([100, 104], [[225, 135], [135, 225]], (PEOPLE, TESTS)).transpose(0, 2, 1)
    battery = [mc.Measure(f"Test {test}", True, mc.Norms(100, 15, 0.6, 104, 15, 200)) for test in range(TESTS)]
    return mc.assess_battery(scores, battery, allow_extreme=True)


def large_group() -> list[Section]:
    return list(battery_report(mc.BatteryResult(assessed(), [f"P{person}" for person in range(PEOPLE)])).sections)


def workbook(_: Path | None) -> Iterator[Figure]:
    """Each side runs in a new process, and both figures include the assessment."""
    (ours, our_peak), (peer, peer_peak) = (in_new_process(code)[::2] for code in (_OURS, _PEER))
    name = f"Workbook of {PEOPLE:,} people and {TESTS} tests"
    yield Figure(name, peer / ours, "x", 2, detail=f"whole table {peer:.3g} s, ours {ours:.3g} s")
    detail = f"whole table {peer_peak:.0f} MB, ours {our_peak:.0f} MB"
    yield Figure("  peak memory, as a share of the peer's", our_peak / peer_peak, "x", most=0.5, detail=detail)
