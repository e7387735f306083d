"""Compare a text with its stored sample, or renew that."""

import difflib
import re
from pathlib import Path

import mic_core as mc

FOLDER = Path(__file__).parent

_NUMBER = re.compile(r"(\d[\d,]*\.\d+%?|\d+%)")
"""Whole numbers are counts, thresholds and years, and must be the same on every machine."""


def as_sample(text):
    """A sentence to a line, so that a diff points at it, and without the day or the version."""
    text = re.sub(r"(Date +)\d{4}-\d\d-\d\d", r"\1YYYY-MM-DD", text).replace(mc.__version__, "X.Y.Z")
    paragraphs = [
        paragraph
        if "\n" in paragraph or paragraph.startswith("[")
        else re.sub(r"(?<=[.?]) (?=[A-Z“])", "\n", paragraph)
        for paragraph in text.strip().split("\n\n")
    ]
    return "\n\n".join(paragraphs) + "\n"


def lines_agree(stored, new):
    """Whether the words are the same, and each number is within one of its last digit."""
    old_parts, new_parts = (_NUMBER.split(" ".join(line.split())) for line in (stored, new))
    if old_parts[::2] != new_parts[::2]:
        return False
    for old, now in zip(old_parts[1::2], new_parts[1::2], strict=True):
        last_digit = 10.0 ** -len(old.rstrip("%").partition(".")[2])
        difference = float(old.rstrip("%").replace(",", "")) - float(now.rstrip("%").replace(",", ""))
        if old.endswith("%") != now.endswith("%") or abs(difference) > 1.01 * last_digit:
            return False
    return True


def check_sample(name, text, *, renew):
    path, new = FOLDER / f"{name}.txt", as_sample(text)
    stored = path.read_text("utf-8") if path.exists() else ""
    old_lines, new_lines = stored.splitlines(), new.splitlines()
    if len(old_lines) == len(new_lines) and all(map(lines_agree, old_lines, new_lines)):
        return
    if renew:
        path.write_text(new, "utf-8", newline="\n")
        return
    diff = "\n".join(difflib.unified_diff(old_lines, new_lines, "stored", "now", lineterm="", n=1))
    raise AssertionError(f"{path.name} differs. If that is right, run the tests with --renew.\n{diff}")
