"""The mic-dashboard command."""

import sys
from pathlib import Path

from streamlit.web.cli import main as streamlit


def main() -> None:
    """Start the dashboard from any folder, and pass flags such as --server.port on to Streamlit."""
    package = Path(__file__).resolve().parent.parent
    # A wheel carries the app inside the package. In an editable install it lies beside it.
    folder = package / "dashboard" if (package / "dashboard" / "app.py").exists() else package.parent
    streamlit(["run", str(folder / "app.py"), *sys.argv[1:]], prog_name="mic-dashboard")
