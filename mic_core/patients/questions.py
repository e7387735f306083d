"""Questions about a score's columns. Those with a class of their own let a page do more than draw buttons."""

from collections.abc import Iterable

from mic_core.errors import InputError, Remedy, listed, quoted

_MOST_TEXTS = 20


class SuspectCodesError(InputError):
    """Columns hold values that look like undeclared `codes` for a missing answer. They can be settled one by one."""

    def __init__(self, message: str, codes: dict[str, list[float]]) -> None:
        super().__init__(message, hint="missing= or real=", remedies=code_remedies(codes))
        self.codes = codes


class WordsError(InputError):
    """Answers are `words`, and each needs its points. `points` holds those that are known so far."""

    def __init__(self, message: str, words: list[str], points: dict[str, float], remedies: Iterable[Remedy]) -> None:
        super().__init__(message, hint="points={'Never': 0, 'Rarely': 1, ...}", remedies=remedies)
        self.words, self.points = words, points


def code_remedies(codes: dict[str, list[float]]) -> list[Remedy]:
    return [
        Remedy("Treat as missing", "These cells count as empty.", {"missing": codes}),
        Remedy("They are real values", "Analyse them as they stand.", {"real": codes}),
    ]


class TotalError(InputError):
    """One of the chosen items seems to be the total of the others. `columns` names it at each visit."""

    def __init__(self, message: str, columns: list[str], *, hint: str, remedies: Iterable[Remedy]) -> None:
        super().__init__(message, hint=hint, remedies=remedies)
        self.columns = columns


def decimal_error(where: str, text: str) -> InputError:
    whole = text.replace(".", "").replace(",", "")
    return InputError(
        f"{where}, which could be a decimal number or {whole}. Say which decimal mark the file uses.",
        hint="decimal= in read_table",
        remedies=[
            Remedy("Decimal point", "1.234 is about 1, and 1,234 is over a thousand.", {"reading": {"decimal": "."}}),
            Remedy("Decimal comma", "1,234 is about 1, and 1.234 is over a thousand.", {"reading": {"decimal": ","}}),
        ],
    )


def text_error(where: str, column: str, texts: list[str], cells: int) -> InputError:
    others = f" In all, {cells:,} cells hold text: {listed(map(quoted, texts), most=4)}." if cells > 1 else ""
    gaps = Remedy("Treat this text as missing", "These cells count as empty.", {"missing": {column: texts}})
    return InputError(
        f"{where}, which is text and not a number.{others} Correct the file, choose another column, or declare the "
        "text missing.",
        hint="missing=",
        remedies=[gaps] if len(texts) <= _MOST_TEXTS else [],
    )
