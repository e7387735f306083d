"""The questions about a table that a page can do more with than draw their remedies as buttons."""

from collections.abc import Iterable

from mic_core import errors
from mic_core.errors import InputError, Remedy, quoted


class SheetChoiceError(errors.SheetChoiceError):
    """The caller has to say which of a workbook's `sheets` to read."""

    def __init__(self, message: str, sheets: list[str]) -> None:
        remedies = [Remedy(quoted(name), "Read this sheet.", {"reading": {"sheet": name}}) for name in sheets]
        InputError.__init__(self, message, hint="sheet=", remedies=remedies)
        self.sheets = sheets


class SuspectCodesError(errors.SuspectCodesError):
    """Columns hold values that look like undeclared `codes` for a missing answer. They can be settled one by one."""

    def __init__(self, message: str, codes: dict[str, list[float]]) -> None:
        InputError.__init__(self, message, hint="missing= or real=", remedies=code_remedies(codes))
        self.codes = codes


class WordsError(InputError):
    """Answers are `words`, and each needs its points. `points` holds those that are known so far."""

    def __init__(self, message: str, words: list[str], points: dict[str, float], remedies: Iterable[Remedy]) -> None:
        super().__init__(message, hint="points={'Never': 0, 'Rarely': 1, ...}", remedies=remedies)
        self.words, self.points = words, points


def code_remedies(codes: dict[str, list[float]]) -> list[Remedy]:
    return [
        Remedy("Treat as missing", "These cells become gaps.", {"missing": codes}),
        Remedy("They are real values", "Analyse them as they stand.", {"real": codes}),
    ]
