"""What a report rests on: the sources that it cites, and the files that it was made from."""

from collections.abc import Mapping
from datetime import date

import pandas as pd

from mic_core.errors import quoted
from mic_core.reports.blocks import Text
from mic_core.tables.table import Table
from mic_core.version import __version__

JACOBSON_TRUAX = "Jacobson and Truax, 1991."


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
    "J Clin Epidemiol 2017. doi:10.1016/j.jclinepi.2016.12.015"
)
TERLUIN_2022 = "Terluin, 2022. doi:10.1016/j.jclinepi.2022.04.018"
TERLUIN_2023 = "Terluin, 2023. Qual Life Res 32:1819–1830."
TERLUIN_2024 = "Terluin, 2024. doi:10.1007/s11136-023-03577-w"
GRIFFITHS = "Griffiths, 2022. doi:10.1016/j.jclinepi.2021.08.029"


class Citations:
    """Numbers the sources in the order that a text cites them, so that only those are listed."""

    def __init__(self) -> None:
        self._sources: list[str] = []

    def __call__(self, source: str) -> str:
        """Give the whole reference, and get its number in brackets."""
        if source not in self._sources:
            self._sources.append(source)
        return f"[{self._sources.index(source) + 1}]"

    def blocks(self) -> list[Text]:
        """The list of references under its heading, or nothing if no source was cited."""
        entries = [Text(f"[{number}] {source}", "note") for number, source in enumerate(self._sources, 1)]
        return [Text("References", "heading"), *entries] if entries else []


def provenance(files: Mapping[str, Table], seed: int | str) -> pd.DataFrame:
    rows = [("Software", f"MIC Dashboard {__version__}"), ("Date", date.today().isoformat()), ("Seed", str(seed))]
    for role, table in files.items():
        rows += (
            [(role, quoted(table.name) + (f", sheet {quoted(table.sheet)}" if table.sheet else ""))]
            if table.name
            else []
        )
        rows += [("SHA-256", table.digest)] if table.digest else []
        rows += [("On reading", note) for note in table.notes]
    return pd.DataFrame(rows, columns=["Item", "Value"])
