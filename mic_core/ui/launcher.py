"""The mic-dashboard command."""

import sys
from pathlib import Path

from streamlit.web.cli import main as streamlit

_PACKAGE = Path(__file__).resolve().parent.parent

# A wheel carries the app inside the package. In a clone it lies beside it.
APP_FOLDER = _PACKAGE / "dashboard" if (_PACKAGE / "dashboard" / "app.py").exists() else _PACKAGE.parent


def main(flags: list[str] | None = None) -> None:
    """Start the dashboard from any folder. The flags, by default those of the command, go to Streamlit."""
    if flags is None:
        flags = sys.argv[1:]
    streamlit(["run", str(APP_FOLDER / "app.py"), *flags], prog_name="mic-dashboard")
