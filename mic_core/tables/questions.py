"""Questions about a table. Those with a class of their own let a page do more than draw their remedies as buttons."""

from dataclasses import dataclass, field

from mic_core.errors import InputError, Remedy, listed, quoted
from mic_core.tables.sheets import SheetList


class SheetChoiceError(InputError):
    """The caller has to say which of a file's `sheets` to read."""

    def __init__(self, problem: str, sheets: SheetList) -> None:
        labels = {name: quoted(name) + sheets.mark(name) for name in sheets.names}
        choices = listed(labels.values(), most=30, last="or")
        help = f"Read this {sheets.kind}."
        remedies = [Remedy(label, help, {"reading": {"sheet": name}}) for name, label in labels.items()]
        super().__init__(f"{problem} Choose {choices}.", hint="sheet=", remedies=remedies)
        self.sheets = sheets


def choose_sheet(wanted: str | int | None, sheets: SheetList, every_name: list[str]) -> str:
    """The name of the one to read. A position counts in `every_name`, which has those without data too."""
    if not sheets.names:
        raise InputError("No sheet in the workbook holds a table with column names and rows of data.")
    if isinstance(wanted, int) and 0 <= wanted < len(every_name):
        wanted = every_name[wanted]
    if wanted in sheets.names:
        return str(wanted)
    if wanted is not None:
        raise SheetChoiceError(f"There is no {sheets.kind} {quoted(wanted)} with data.", sheets)
    if len(sheets.names) > 1:
        raise SheetChoiceError(f"Several {sheets.kind}s hold data.", sheets)
    return sheets.names[0]


@dataclass(frozen=True)
class Clash:
    """Stands in the cell of a person whose rows of one visit disagree. It is raised if its column is used."""

    message: str = field(repr=False)

    def __str__(self) -> str:
        return "(several values)"

    def question(self) -> InputError:
        return InputError(
            f"{self.message} Keep one row for each id and visit, or say which counts.",
            hint="repeated_visits='first' or 'last' in to_wide",
            remedies=[
                Remedy(f"Use the {which}", "In the order of the file.", {"reshaping": {"repeated_visits": which}})
                for which in ("first", "last")
            ],
        )
