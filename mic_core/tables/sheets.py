"""The tables that one file offers: the sheets of a workbook, or the datasets of a SAS transport file."""

from dataclasses import dataclass


@dataclass(frozen=True)
class SheetList:
    names: tuple[str, ...] = ()
    """Those that hold data."""
    hidden: frozenset[str] = frozenset()
    """Those that the file's owner does not see on opening it."""
    kind: str = "sheet"
    """What the owner calls one of them: a sheet or a dataset."""

    def mark(self, name: str) -> str:
        """What follows the name wherever it is offered."""
        return " (hidden)" if name in self.hidden else ""
