"""How a result shows itself in a notebook.

The statistics import nothing from `reports`, so reports/notebook.py registers the two functions here.
"""

from functools import singledispatch
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


@singledispatch
def as_html(result: object) -> str:
    """A result's answer and main table."""
    raise NotImplementedError


@singledispatch
def main_chart(result: object) -> "Figure":
    """The first chart of a result's report."""
    raise NotImplementedError


class Displayed:
    """A result that has a report."""

    def figure(self) -> "Figure":
        """The result's main chart, as a Plotly figure. A notebook shows it, and ``write_html`` saves it."""
        return main_chart(self)

    def _repr_html_(self) -> str:
        return as_html(self)
