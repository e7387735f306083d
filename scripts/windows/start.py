"""What a double-click runs in the zip for Windows: start the dashboard unless it is running, and open the browser."""

import hashlib
import socket
import sys
import tempfile
import threading
import time
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import TextIO

HOST = "127.0.0.1"
USUAL_PORT = 8501
PATIENCE_SECONDS = 600
"""At the first start, a virus scanner may read every file."""


def port_file() -> Path:
    """Where a running dashboard notes its port. Each user has one for each unpacked copy."""
    copy = hashlib.sha256(bytes(Path(__file__).resolve())).hexdigest()[:16]
    return Path(tempfile.gettempdir()) / f"mic-dashboard-{copy}.port"


def claim(path: Path) -> TextIO | None:
    """Open the file anew, or give None if a running dashboard has it open.

    Windows refuses to delete an open file, and closes a program's files however it ends. So no claim is left behind.
    """
    try:
        path.unlink(missing_ok=True)
        return path.open("x", encoding="ascii")
    except (PermissionError, FileExistsError):
        return None


def free_port(preferred: int) -> int:
    """The preferred port if it is free, so that bookmarks keep working, and otherwise any free one."""
    try:
        listener = socket.create_server((HOST, preferred))
    except OSError:
        listener = socket.create_server((HOST, 0))
    with listener:
        return int(listener.getsockname()[1])


def open_browser(path: Path) -> bool:
    """Open the dashboard once it listens on the port in this file. False if it never does."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        # The file is empty for a moment, and the port is closed until the libraries are loaded.
        with suppress(OSError, ValueError):
            port = int(path.read_text("ascii"))
            socket.create_connection((HOST, port), timeout=5).close()
            print(f"If your browser does not open, type this address into it: http://{HOST}:{port}", flush=True)
            webbrowser.open(f"http://{HOST}:{port}")
            return True
        time.sleep(0.25)
    return False


def serve(port: int) -> None:
    """Run the dashboard until its window is closed."""
    # Loaded late, so that the window speaks at once and a second click is quick.
    from mic_core.ui import launcher

    launcher.main(["--server.port", str(port), "--server.headless", "true", "--logger.hideWelcomeMessage", "true"])


def main() -> None:
    path = port_file()
    claimed = claim(path)
    if claimed is None:
        print("MIC Dashboard is already running in another window. Your browser will open it.", flush=True)
        if not open_browser(path):
            sys.exit("It does not answer. Close its window, and start it again.")
        return
    with claimed:
        print("MIC Dashboard is starting. The first time, this can take a few minutes.")
        print("Keep this window open while you work. Closing it ends the dashboard.", flush=True)
        port = free_port(USUAL_PORT)
        print(port, file=claimed, flush=True)
        threading.Thread(target=open_browser, args=[path], daemon=True).start()
        serve(port)


if __name__ == "__main__":
    main()
