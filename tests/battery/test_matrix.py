import numpy as np
import pytest

import mic_core as mc
from mic_core.battery.matrix import matrix_from_frame, typed_matrix
from tests.support import workbook

MATRIX = [[1, 0.3, -0.2], [0.3, 1, 0.4], [-0.2, 0.4, 1]]
TITLE, NOTE = "Table 1\nCorrelations of the 3 tests (N = 60)\n", "\nNote. N = 60.\n*p < .05. **p < .01."
JOURNAL = "Variable\t1\t2\t3\n1. Verbal memory\t—\t\t\n2. Visual memory\t.30**\t—\t\n3. Speed\t−.20\t.40*\t—"
SPSS = """Correlations
\t\tMemory\tTrails 2\tN
Memory\tPearson Correlation\t1\t,300**\t-,200
\tSig. (2-tailed)\t\t,001\t,120
\tN\t60\t60\t58
Trails 2\tPearson Correlation\t,300**\t1\t,400*
\tSig. (2-tailed)\t,001\t\t<,001
\tN\t60\t60\t58
N\tPearson Correlation\t-,200\t,400*\t1
\tSig. (2-tailed)\t,120\t<,001\t
\tN\t58\t58\t58
** Correlation is significant at the 0.01 level (2-tailed)."""
PRINTED = {
    "journal": JOURNAL,
    "journal with title": TITLE + JOURNAL + NOTE,
    "journal from a PDF": TITLE + JOURNAL.replace("\t", " ") + NOTE,
    "journal as CSV": TITLE + JOURNAL.replace("\t", ","),
    "means first": "Test\tM\tSD\t1\t2\t3\n1. A\t45.2\t5.1\t—\n2. B\t0.55\t0.1\t.30\t—\n3. C\t100\t15\t-.20\t.40\t—",
    "means last": "\t1\t2\t3\tM\tSD\n1. A\t—\t.30\t-.20\t45\t5\n2. B\t\t—\t.40\t0.5\t0.1\n3. C\t\t\t—\t100\t15",
    "SDs alone": "Test\tSD\tA\tB\tC\nA\t0.5\t1\nB\t0.1\t.30\t1\nC\t15\t-.20\t.40\t1",
    "a numbered name": "\t1\t2\t3\n1. Trails 2\t1.00\n2. B\t.30\t1.00\n3. C\t-.20\t.40\t1.00",
    "means below": JOURNAL + "\nM\t45.2\t0.55\t100\nSD\t5.1\t0.1\t15",
    "no diagonal": "Variable\t1\t2\n1. A\t\t\n2. B\t.30\t\n3. C\t-.20\t.40",
    "no last column": "Variable\t1\t2\n1. A\t—\t\n2. B\t.30\t—\n3. C\t-.20\t.40",
    "a sign in a label": "Memory\t1\nSpeed\t.3\t1\nErrors <5\t-.2\t.4\t1",
    "reliabilities": "1. A (.85)\n2. B .30 (.90)\n3. C -.20 .40 (.75)",
    "only numbers as labels": "\t1\t2\t3\n1\t1\t.3\t-.2\n2\t.3\t1\t.4\n3\t-.2\t.4\t1",
    "SPSS": SPSS,
    "SPSS with points": SPSS.replace(",", "."),
    "R": "> cor(x)\n      t1  t2   t3\nt1  1.0 0.3 -0.2\nt2  0.3 1.0  0.4\nt3 -0.2 0.4  1.0",
    "R without names": "     [,1] [,2] [,3]\n[1,]  1.0  0.3 -0.2\n[2,]  0.3  1.0  0.4\n[3,] -0.2  0.4  1.0",
    "R wrapped": "     a   b\na  1.0 0.3\nb  0.3 1.0\nc -0.2 0.4\n     c\na -0.2\nb  0.4\nc  1.0",
    "R as CSV": '"","a","b","c"\n"a",1,0.3,-0.2\n"b",0.3,1,0.4\n"c",-0.2,0.4,1',
}


@pytest.mark.parametrize("kind", PRINTED)
def test_printed_matrices_pasted_or_uploaded(kind):
    np.testing.assert_array_equal(typed_matrix(PRINTED[kind]), MATRIX)
    np.testing.assert_array_equal(matrix_from_frame(mc.read_file(PRINTED[kind].encode(), header=False).frame), MATRIX)


@pytest.mark.parametrize(
    "text",
    [
        "1 .3 -.2\n.3 1 .4\n-.2 .4 1",
        "1,0.3,-0.2\n0.3,1,0.4\n-0.2,0.4,1\n",
        "1, 0.3, -0.2\n0.3, 1, 0.4\n-0.2, 0.4, 1",
        "1 0,3 −0,2\n0,3 1 0,4\n−0,2 0,4 1",
        "1,000;0,300;-0,200\n0,300;1,000;0,400\n-0,200;0,400;1,000",
        "1\n0.3 1\n-0.2  0.4 1",
        "\tVerbal memory\tSpeed\tRT\nVerbal memory\t1\t.3\t-.2\nSpeed\t\t1\t.4\nRT\t\t\t1",
        "1 .3 -.2\n1 .4\n1",
        ".3\n-.2 .4",
        ".3 -.2\n.4",
        "Memory\nSpeed .3\nErrors -.2 .4",
        "Verbal memory -\nMotor speed .3** -\nRT -.2* .4 -",
        "a b c\na 1 .3 -.2\nb .3 1 .4\nc -.2 .4 1",
    ],
)
def test_typed_matrices(text):
    np.testing.assert_array_equal(typed_matrix(text), MATRIX)


def test_a_matrix_in_a_workbook():
    rows = [["Table 1"], [None, "a", "b", "c"], *([name, *row] for name, row in zip("abc", MATRIX, strict=True))]
    np.testing.assert_array_equal(matrix_from_frame(mc.read_file(workbook(R=rows), header=False).frame), MATRIX)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 .3 -.2\n.3 1\n-.2 .4 1", "rows hold 3, 2 and 3"),
        ("1\n.3 1\n-.2 .4x 1", "Row 3 of the matrix holds “.4x”"),
        ("a 1\nb .3 1\nc -.2 ns 1", "“ns”"),
        ("a 1\nb .3 1\nc ns ns 1", "rows hold 1, 2 and 1"),
        ("1 (0.3)\n(0.3) 1", "Brackets can mean"),
        (".85\n.3 .9\n-.2 .4 .75", "correlations or reliabilities"),
        ("Memory and speed", "no numbers"),
    ],
)
def test_a_slip_is_named_and_no_row_is_dropped_for_it(text, message):
    with pytest.raises(mc.InputError, match=message):
        typed_matrix(text)


AWKWARD_NAMES = ["RT SD", "SD of RT", "Mean RT", "RT mean", "RT (SD)", "N back", "Trails 1", "Trails 2", "Stroop CI"]


def printed(names, matrix, layout, gap):
    """The matrix under these names, with `gap` between its cells."""
    numbers = [str(number) for number in range(1, len(names) + 1)]
    cells = [[f"{value:.2f}" for value in row] for row in matrix]
    lower = [row[:place] for place, row in enumerate(cells)]
    numbered = [f"{number}. {name}" for number, name in zip(numbers, names, strict=True)]
    header, labels, rows = {
        "whole": (None, names, cells),
        "whole under its names": (["", *names], names, cells),
        "lower": (None, names, [[*row, "1"] for row in lower]),
        "lower under its names": (["Test", *names], names, [[*row, "1"] for row in lower]),
        "upper": (None, names, [row[place:] for place, row in enumerate(cells)]),
        "numbered": (None, numbered, [[*row, "—"] for row in lower]),
        "journal": (["Test", *numbers], numbered, [[*row, "—"] for row in lower]),
        "no diagonal": (["Test", *numbers[:-1]], numbered, lower),
        "means": (["Test", "M", "SD", *numbers], numbered, [["0.55", "0.12", *row, "—"] for row in lower]),
        "means and names": (["Test", "M", "SD", *names], names, [["0.55", "0.12", *row] for row in cells]),
        "means last": (["Test", *names, "M", "SD"], names, [[*row, "0.55", "0.12"] for row in cells]),
    }[layout]
    lines = [[label, *row] for label, row in zip(labels, rows, strict=True)]
    return "\n".join(gap.join(line) for line in ([header] if header else []) + lines)


@pytest.mark.parametrize("gap", ["\t", " ", ","])
@pytest.mark.parametrize(
    "layout",
    [
        *("whole", "whole under its names", "lower", "lower under its names", "upper", "numbered", "journal"),
        *("no diagonal", "means", "means and names", "means last"),
    ],
)
def test_a_name_with_a_statistic_in_it_loses_no_test(layout, gap):
    rng = np.random.default_rng(1)
    # Between spaces alone, nothing tells a number that ends a name from an entry.
    usable = [name for name in AWKWARD_NAMES if gap != " " or not name[-1].isdigit()]
    for _ in range(20):
        size = rng.integers(3, 6)
        lower = np.tril(rng.integers(5, 45, (size, size)) / 100, -1)
        matrix = lower + lower.T + np.eye(size)
        text = printed(rng.choice(usable, size, replace=False).tolist(), matrix, layout, gap)
        np.testing.assert_array_equal(typed_matrix(text), matrix, err_msg=text)


@pytest.mark.parametrize("words", ["Table 2. Means, SD and correlations", "Note. SD is the standard deviation"])
def test_a_title_or_note_that_mentions_the_sd_is_no_header(words):
    for text in (JOURNAL, PRINTED["means first"], "a 1\nb .3 1\nc -.2 .4 1"):
        np.testing.assert_array_equal(typed_matrix(f"{words}\n{text}"), MATRIX)
        np.testing.assert_array_equal(typed_matrix(f"{text}\n{words}"), MATRIX)


@pytest.mark.parametrize("name", ["SD", "Mean", "CI"])
def test_a_test_that_is_called_by_a_statistic_alone_is_known_by_its_diagonal(name):
    for names in ([name, "b", "c"], ["a", name, "c"], ["a", "b", name]):
        for layout in ("whole", "whole under its names", "lower", "upper", "journal"):
            np.testing.assert_array_equal(typed_matrix(printed(names, MATRIX, layout, "\t")), MATRIX)
