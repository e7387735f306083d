"""The live pages in Chromium: redraws during a drag, and the server's memory over many of them.

On its own: python -m benchmarks.browser [first_drag] [slider] [leak]
"""

import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psutil

from benchmarks.measure import ROOT, Figure
from mic_core.ui.simulation.controls import FURTHER, MAIN
from tests.browser.dragging import drag
from tests.browser.driver import STREAMLIT, WINDOW, browsing, serving
from tests.browser.proxy import delayed

SLIDERS = {
    "/simulate": tuple(slider.label for slider in MAIN.values()),
    "/base_rates": ("Number of scores", "Correlation", "Cutoff z"),
}
_FURTHER_SLIDERS = tuple(slider.label for slider in FURTHER.values())
_SECONDS, _ROUNDS = 3, 3
_WARM_UP, _REDRAWS = 300, 5000


@contextmanager
def _server(script: str) -> Iterator[tuple[str, psutil.Process]]:
    with (
        tempfile.TemporaryDirectory() as folder,
        serving([*STREAMLIT, script], ROOT, Path(folder) / "log") as (url, server),
    ):
        yield url, psutil.Process(server.pid)


def _open(browser: Any, url: str) -> Any:
    """A plain window. The script with which the tests watch a page would slow its every timer and message."""
    page = browser.new_context(viewport=WINDOW).new_page()
    page.goto(url)
    page.locator(".js-plotly-plot .trace").last.wait_for(state="attached")
    page.wait_for_timeout(1500)
    return page


def _rate(page: Any, label: str) -> float:
    page.bring_to_front()
    seen = drag(page, label, _SECONDS)
    page.wait_for_timeout(700)
    return seen["redraws"] / seen["seconds"]


def first_drag(_: Path | None) -> Iterator[Figure]:
    """Each slider has a new server, so no frame is in its cache. The bare page is dragged before and after it."""
    sliders = SLIDERS | {"/simulate": SLIDERS["/simulate"] + _FURTHER_SLIDERS}
    with browsing() as browser, _server("benchmarks/bare_page.py") as (peer_url, _peer):
        bare = _open(browser, peer_url)
        for path, labels in sliders.items():
            for label in labels:
                with _server("app.py") as (url, _us):
                    # The baseline mean changes nothing that could be redrawn, unless there is a floor or a ceiling.
                    page = _open(browser, url + path + ("?ceiling=80" if label == "Baseline mean" else ""))
                    if label in _FURTHER_SLIDERS:
                        page.get_by_text("Further controls", exact=True).click()
                    before, ours, after = _rate(bare, "Value"), _rate(page, label), _rate(bare, "Value")
                    page.context.close()
                peer = (before + after) / 2
                detail = f"{ours:.1f}/s, bare {peer:.1f}/s"
                yield Figure(f"First drag against a bare page, {label}", ours / peer, "x", 1.5, detail=detail)


def slider(_: Path | None) -> Iterator[Figure]:
    """Three drags of each slider, from the page's first setting. They take turns with the bare page."""
    with (
        browsing() as browser,
        _server("benchmarks/bare_page.py") as (peer_url, _peer),
        _server("app.py") as (url, _us),
    ):
        bare = _open(browser, peer_url)
        for path, labels in SLIDERS.items():
            for label in labels:
                page = _open(browser, url + path)
                rounds = [(_rate(bare, "Value"), _rate(page, label)) for _round in range(_ROUNDS)]
                page.context.close()
                peer, ours = (sum(rates) / _ROUNDS for rates in zip(*rounds, strict=True))
                yield Figure(f"Redraws against a bare page, {label}", ours / peer, "x", 2, detail=f"bare {peer:.1f}/s")
                yield Figure(f"Redraws, {label}", ours, " a second", 5)
        with delayed(url, 0.2) as slow:
            page = _open(browser, f"{slow}/simulate")
            rounds = [(_rate(bare, "Value"), _rate(page, "Proportion improved")) for _round in range(_ROUNDS)]
            page.context.close()
        peer, ours = (sum(rates) / _ROUNDS for rates in zip(*rounds, strict=True))
        name = "Redraws with 200 ms more for a round trip, against the bare page without"
        yield Figure(name, ours / peer, "x", 2, detail=f"{ours:.1f}/s")


def leak(_: Path | None) -> Iterator[Figure]:
    """The sliders take turns and are left where they stop, so the settings keep being new."""
    labels, done, turn, megabytes = SLIDERS["/simulate"], 0, 0, []
    with browsing() as browser, _server("app.py") as (url, server):
        page = _open(browser, f"{url}/simulate")
        for goal in (_WARM_UP, _WARM_UP + _REDRAWS // 2, _WARM_UP + _REDRAWS):
            while done < goal:
                redraws = drag(page, labels[turn % len(labels)], 60, between=(0.2, 0.9), redraws=40)["redraws"]
                if not redraws:
                    raise TimeoutError("The charts stopped following the slider.")
                done, turn = done + redraws, turn + 1
                page.wait_for_timeout(700)
            megabytes.append(server.memory_info().rss / 2**20)
    detail = "{:.0f} MB, {:.0f} MB halfway, then {:.0f} MB".format(*megabytes)
    yield Figure(f"Server memory after {_REDRAWS:,} redraws", megabytes[2] / megabytes[0], "x", most=1.1, detail=detail)


if __name__ == "__main__":
    figures = []
    for name in sys.argv[1:] or ["slider"]:
        for figure in {"first_drag": first_drag, "slider": slider, "leak": leak}[name](None):
            print(figure, flush=True)
            figures.append(figure)
    sys.exit(not all(figure.met for figure in figures))
