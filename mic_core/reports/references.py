"""What a report rests on: the sources that it cites, and the files that it was made from."""

from collections.abc import Iterable, Mapping
from datetime import date

import pandas as pd

from mic_core.errors import quoted
from mic_core.reports.blocks import Text
from mic_core.tables.table import Table
from mic_core.version import __version__

NELSON = (
    "Nelson LD. False-positive rates of reliable change indices for concussion test batteries: a Monte Carlo "
    "simulation. J Athl Train 2015;50(12):1319-1322."
)

JAESCHKE = (
    "Jaeschke R, Singer J, Guyatt GH. Measurement of health status. Ascertaining the minimal clinically important "
    "difference. Control Clin Trials 1989;10:407–15."
)
YOUDEN = "Youden WJ. Index for rating diagnostic tests. Cancer 1950;3:32–5."
TERLUIN_2015 = (
    "Terluin B, Eekhout I, Terwee CB, de Vet HCW. Minimal important change (MIC) based on a predictive modeling "
    "approach was more precise than MIC based on ROC analysis. J Clin Epidemiol 2015;68:1388–96. "
    "doi:10.1016/j.jclinepi.2015.03.015"
)
TERLUIN_2017 = (
    "Terluin B, Eekhout I, Terwee CB. The anchor-based minimal important change, based on receiver operating "
    "characteristic analysis or predictive modeling, may need to be adjusted for the proportion of improved patients. "
    "J Clin Epidemiol 2017;83:90–100. doi:10.1016/j.jclinepi.2016.12.015"
)

TERLUIN_2022 = (
    "Terluin B, Eekhout I, Terwee CB. Improved adjusted minimal important change took reliability of transition "
    "ratings into account. J Clin Epidemiol 2022;148:48–53. doi:10.1016/j.jclinepi.2022.04.018"
)
TERLUIN_2023 = (
    "Terluin B, et al. Estimating meaningful thresholds for multi-item questionnaires using item response theory. "
    "Qual Life Res 2023;32(6):1819–1830. doi:10.1007/s11136-023-03355-8"
)
TERLUIN_2024 = (
    "Terluin B, Trigg A, Fromy P, Schuller W, Terwee CB, Bjorner JB. Estimating anchor-based minimal important change "
    "using longitudinal confirmatory factor analysis. Qual Life Res 2024;33:963–973. doi:10.1007/s11136-023-03577-w"
)
GRIFFITHS = (
    "Griffiths P, Terluin B, Trigg A, Schuller W, Bjorner JB. A confirmatory factor analysis approach was found to "
    "accurately estimate the reliability of transition ratings. J Clin Epidemiol 2022;141:36–45. "
    "doi:10.1016/j.jclinepi.2021.08.029"
)
TERWEE = (
    "Terwee CB, Peipert JD, Chapman R, et al. Minimal important change (MIC): a conceptual clarification and "
    "systematic review of MIC estimates of PROMIS measures. Qual Life Res 2021;30(10):2729–2754. "
    "doi:10.1007/s11136-021-02925-y"
)
TRIGG = (
    "Trigg A, Griffiths P. Triangulation of multiple meaningful change thresholds for patient-reported outcome scores. "
    "Qual Life Res 2021;30(10):2755–2764. doi:10.1007/s11136-021-02957-4"
)
WYRWICH = (
    "Wyrwich KW, Norquist JM, Lenderking WR, Acaster S. Methods for interpreting change over time in patient-reported "
    "outcome measures. Qual Life Res 2013;22(3):475–483. doi:10.1007/s11136-012-0175-x"
)
REVICKI = (
    "Revicki D, Hays RD, Cella D, Sloan J. Recommended methods for determining responsiveness and minimally important "
    "differences for patient-reported outcomes. J Clin Epidemiol 2008;61(2):102–109. "
    "doi:10.1016/j.jclinepi.2007.03.012"
)
NORMAN = (
    "Norman GR, Sloan JA, Wyrwich KW. Interpretation of changes in health-related quality of life: the remarkable "
    "universality of half a standard deviation. Med Care 2003;41(5):582–592. doi:10.1097/01.MLR.0000062554.74615.4C"
)
WYRWICH_1999 = (
    "Wyrwich KW, Tierney WM, Wolinsky FD. Further evidence supporting an SEM-based criterion for identifying "
    "meaningful intra-individual changes in health-related quality of life. J Clin Epidemiol 1999;52(9):861–873."
)
DEVJI = (
    "Devji T, Carrasco-Labra A, Qasim A, et al. Evaluating the credibility of anchor based estimates of minimal "
    "important differences for patient reported outcomes: instrument development and reliability study. BMJ "
    "2020;369:m1714. doi:10.1136/bmj.m1714"
)
JACOBSON_TRUAX = (
    "Jacobson NS, Truax P. Clinical significance: a statistical approach to defining meaningful change in "
    "psychotherapy research. J Consult Clin Psychol 1991;59(1):12–19. doi:10.1037//0022-006X.59.1.12"
)
NEWCOMBE = (
    "Newcombe RG. Interval estimation for the difference between independent proportions: comparison of eleven "
    "methods. Stat Med 1998;17(8):873–890."
)
CRAWFORD_HOWELL = (
    "Crawford JR, Howell DC. Comparing an individual's test score against norms derived from small samples. The "
    "Clinical Neuropsychologist 1998;12(4):482–486. doi:10.1076/clin.12.4.482.7241"
)


class Citations:
    """Numbers the sources in the order that a text cites them, so that only those are listed."""

    def __init__(self) -> None:
        self._sources: list[str] = []

    def __call__(self, source: str) -> str:
        """Give the whole reference, and get its number in brackets."""
        if source not in self._sources:
            self._sources.append(source)
        return f"[{self._sources.index(source) + 1}]"

    def entries(self) -> list[Text]:
        return [Text(f"[{number}] {source}", "note") for number, source in enumerate(self._sources, 1)]

    def blocks(self) -> list[Text]:
        """The entries under their heading, or nothing if no source was cited."""
        return [Text("References", "heading"), *self.entries()] if self._sources else []


def provenance(files: Mapping[str, Table], seed: int | str, choices: Iterable[tuple[str, str]] = ()) -> pd.DataFrame:
    """`choices` are further rows, such as the columns that were used."""
    rows = [("Software", f"MIC Dashboard {__version__}"), ("Date", date.today().isoformat()), ("Seed", str(seed))]
    for role, table in files.items():
        rows += (
            [(role, quoted(table.name) + (f", {table.sheet_list.kind} {quoted(table.sheet)}" if table.sheet else ""))]
            if table.name
            else []
        )
        rows += [("SHA-256", table.digest)] if table.digest else []
        rows += [("On reading", note) for note in table.notes]
    return pd.DataFrame([*rows, *choices], columns=["Item", "Value"])
