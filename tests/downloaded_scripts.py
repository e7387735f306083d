"""Run a downloaded script beside its files, and return what it prints.

A new Python takes seconds to load the libraries. So one test of each kind of spec starts one, and the others do not.
"""

import io
import os
import runpy
import subprocess
import sys
from contextlib import chdir, redirect_stdout

from mic_core.reports.render.script import SCRIPT_NAME
from tests.support import ROOT


def _write(files, folder):
    for name, content in files.items():
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)


def run_script(files, folder):
    """In this process. `files` has the script and any data, by name. The terminal starts out knowing only ASCII."""
    _write(files, folder)
    terminal = io.TextIOWrapper(io.BytesIO(), encoding="ascii", write_through=True)
    with chdir(folder), redirect_stdout(terminal):
        runpy.run_path(SCRIPT_NAME, run_name="__main__")
    return terminal.buffer.getvalue().decode()


def run_script_in_new_python(files, folder):
    _write(files, folder)
    environment = os.environ | {"PYTHONPATH": str(ROOT), "PYTHONIOENCODING": "ascii"}
    return subprocess.check_output([sys.executable, SCRIPT_NAME], cwd=folder, env=environment).decode()
