"""Questions about a table. Those with a class of their own let a page do more than draw their remedies as buttons."""

from dataclasses import dataclass, field

from mic_core.errors import InputError, Remedy, quoted


class SheetChoiceError(InputError):
    """The caller has to say which of a workbook's `sheets` to read."""

    def __init__(self, message: str, sheets: list[str]) -> None:
        remedies = [Remedy(quoted(name), "Read this sheet.", {"reading": {"sheet": name}}) for name in sheets]
        super().__init__(message, hint="sheet=", remedies=remedies)
        self.sheets = sheets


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
