from types import SimpleNamespace
from unittest.mock import patch

import pytest
import streamlit as st
from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.elements.widgets import radio, selectbox, text_widgets
from streamlit.runtime.pages_manager import PagesManager
from streamlit.runtime.scriptrunner.script_cache import ScriptCache
from streamlit.testing.v1 import AppTest, app_test, local_script_runner

from mic_core.reports.render import figures
from mic_core.simulation import experiments
from mic_core.ui import downloads, faults, show
from mic_core.ui.forms import fields
from tests.simulation.replicated import replicate
from tests.support import ROOT
from tests.ui.analysing import unstressed

COMPILED_PAGES = ScriptCache()


class Visit:
    """One visitor's session. Every run checks that nothing unexpected went wrong."""

    def __init__(self, page, **query):
        self.app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=180)
        # The guard against a cold server would start each visit's first run over. The browser tests cover it.
        self.app.session_state["navigation_ready"] = True
        self.app.query_params.update(query)
        self.go(page)

    def run(self):
        self.offered = {}
        offer = downloads.offer

        def note(label, builds, *, key, **options):
            self.offered[f"download {key}"] = builds
            offer(label, builds, key=key, **options)

        with patch.object(downloads, "offer", note):
            self.app.run()
        assert not self.app.exception
        assert faults.UNEXPECTED not in self.errors
        return self

    def go(self, page):
        self.app.switch_page(f"pages/{page}.py")
        return self.run()

    def widget(self, label):
        kinds = (
            "radio",
            "selectbox",
            "multiselect",
            "number_input",
            "slider",
            "toggle",
            "checkbox",
            "text_area",
            "text_input",
            "button",
        )
        widgets = [widget for kind in kinds for widget in getattr(self.app, kind) if widget.label.startswith(label)]
        assert widgets, f"No {label!r} on a page that says: {self.text[-700:]}"
        return min(widgets, key=lambda widget: widget.disabled)

    def set(self, label, value):
        widget = self.widget(label)
        widget.set_value(fields._NO_VALUE if value is None and widget.type == "selectbox" else value)
        return self.run()

    def enter(self, label, value):
        """Like `set`, but it goes with the next run, as when a quick visitor does not wait for the page."""
        self.widget(label).set_value(value)
        return self

    def click(self, label):
        self.widget(label).click()
        return self.run()

    def tick(self, *answers, on=True):
        """Anchor answers, by the start of their names."""
        for answer in answers:
            self.set(f"**{answer}", on)
        return self

    def download(self, label):
        """The content of the first file that a button leads to."""
        return next(iter(self.files(label).values()))

    def offered_file(self, label):
        """What `download` would give, built without a further run of the page."""
        (build,) = self.offered[self.widget(label).key].values()
        return build()

    def files(self, label):
        files = {}
        with patch.object(st, "download_button", lambda _, data, name, *more, **options: files.update({name: data})):
            self.click(label)
        # The next run finds the dialog closed.
        del self.app.session_state["open download"]
        return files

    def load(self, choices):
        uploader = next(widget for widget in self.app.file_uploader if widget.label == "Saved choices")
        uploader.set_value(("choices.json", choices.encode(), "application/json"))
        return self.run()

    def tab(self, key, name):
        self.app.session_state[key] = name
        return self.run()

    def upload(self, data, name="study.csv", place=0):
        [box for box in self.app.file_uploader if box.label != "Saved choices"][place].set_value(
            (name, data, "application/octet-stream")
        )
        return self.run()

    @property
    def errors(self):
        return " ".join(box.value for box in self.app.error)

    @property
    def answer(self):
        return unstressed(" ".join(heading.value for heading in self.app.header))

    @property
    def text(self):
        kinds = ("header", "subheader", "markdown", "caption", "text", "info", "warning", "error")
        tables = [table.value.to_csv() for table in self.app.table]
        return " ".join([element.value for kind in kinds for element in getattr(self.app, kind)] + tables)


@pytest.fixture
def visit(monkeypatch):
    # AppTest would otherwise skip app.py. The browser tests cover the cold start that this hides.
    monkeypatch.setattr(PagesManager, "is_pages_directory_enabled", False)
    # Each new session would search every installed package for components, which takes longer than its runs.
    monkeypatch.setattr(BidiComponentManager, "discover_and_register_components", lambda *_, **__: None)
    # AppTest would compile the pages again for each run, and take the interpreter from the run to ask if it has ended.
    for module in (app_test, local_script_runner):
        monkeypatch.setattr(module, "ScriptCache", lambda: COMPILED_PAGES)
    monkeypatch.setattr(local_script_runner, "require_widgets_deltas", wait_for_run)
    # Each of these widgets would copy the whole session to look up its own key.
    for module in (radio, selectbox, text_widgets):
        monkeypatch.setattr(module, "get_session_state", lambda: SimpleNamespace(filtered_state=st.session_state))
    # A report's figures are drawn, but these tests never look at their pixels.
    monkeypatch.setattr(figures, "_DOTS_PER_INCH", 30)
    monkeypatch.setattr(experiments, "replicate", replicate)
    return Visit


def wait_for_run(runner, timeout):
    runner._script_thread.join(timeout)
    if not runner.script_stopped():
        runner.request_stop()
        raise TimeoutError(f"The page ran for over {timeout} s.")


@pytest.fixture
def saved_charts(monkeypatch):
    """Every chart that a page shows, as the SVG that its button would save."""
    saved, save_figure = {}, show.save_figure

    def save_too(figure, name, note=""):
        if name not in saved:
            saved[name] = figures.to_image(figure, "svg")
        save_figure(figure, name, note)

    monkeypatch.setattr(show, "save_figure", save_too)
    return saved
