"""The mic-dashboard command."""

import sys
from pathlib import Path

from streamlit.web.cli import main as streamlit

_PACKAGE = Path(__file__).resolve().parent.parent

# A wheel carries the app inside the package. In a clone it lies beside it.
APP_FOLDER = _PACKAGE / "dashboard" if (_PACKAGE / "dashboard" / "app.py").exists() else _PACKAGE.parent


def main() -> None:
    """Start the dashboard from any folder, and pass flags such as --server.port on to Streamlit."""
    streamlit(["run", str(APP_FOLDER / "app.py"), *sys.argv[1:]], prog_name="mic-dashboard")
