"""The studies of tests/fixtures/leads_v1.json, which holds choices in format version 1 and the answers they gave.

Never write that fixture again with today's code: its worth is that the last release of that format computed it.
"""

import numpy as np

from tests.support import simulated


def _items(**settings):
    return simulated(items=8, proportion=0.5, anchor_reliability=0.8, gmic=3, **settings)


def _separated():
    table = simulated(n=200)
    return table.assign(improved=(table["follow_up"] - table["baseline"] > 15).astype(int))


def _two_values():
    """The model of the totals has no estimate for these."""
    table = simulated(n=300)
    return table.assign(baseline=1 * (table["baseline"] > 50), follow_up=1 * (table["follow_up"] > 50))


TABLES = {
    "usual": lambda: (
        simulated(n=300, proportion=0.7, anchor_reliability=0.6)
        .eval("delta = follow_up - baseline")
        .assign(site=np.resize(["a", "b"], 300))
    ),
    "49 patients": lambda: simulated(n=49),
    "50 patients": lambda: simulated(n=50),
    "items": lambda: _items(n=600),
    "skewed items": lambda: _items(n=4000, skew=2),
    "separated": _separated,
    "two values": _two_values,
    "admitted": lambda: simulated(n=1200, gmic=10, proportion=0.3).query("baseline <= 40"),
}
