"""The simulator in Chromium: the wait after a slider is released, and the server's memory over many moves."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import Any

import psutil

from benchmarks.measure import ROOT, Figure
from tests.browser.driver import STREAMLIT, browsing, open_page, serving, settle

# Resolves with the milliseconds from the release until a frame in which both charts hold new data.
_WATCH = """() => {
  const drawn = () => [...document.querySelectorAll('.js-plotly-plot')].map(chart => chart._fullData);
  window.redrawn = new Promise(resolve => document.addEventListener('pointerup', () => {
    const start = performance.now(), text = data => JSON.stringify(data.map(trace => [trace.x, trace.y]));
    const before = drawn(), texts = before.map(text);
    setTimeout(() => resolve(null), 20000);
    const look = () => drawn().filter((data, i) => data && data !== before[i] && text(data) !== texts[i]).length === 2
      ? resolve(performance.now() - start) : requestAnimationFrame(look);
    look();
  }, {once: true, capture: true}));
}"""


@contextmanager
def _visit(browser: Any, script: str, path: str = "") -> Iterator[tuple[Any, Any]]:
    with (
        tempfile.TemporaryDirectory() as folder,
        serving([*STREAMLIT, script], ROOT, Path(folder) / "log") as (url, server),
    ):
        page = open_page(browser, url + path)
        page.locator(".js-plotly-plot").nth(1).wait_for()
        yield page, server


def _drag(page: Any, label: str, pixels: int) -> float:
    thumb = page.get_by_role("slider", name=label).locator("xpath=../..").bounding_box()
    x, y = thumb["x"] + thumb["width"] / 2, thumb["y"] + thumb["height"] / 2
    page.evaluate(_WATCH)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + pixels, y, steps=2)
    page.mouse.up()
    if (milliseconds := page.evaluate("window.redrawn")) is None:
        raise TimeoutError(f"The charts did not change after a move of {label}.")
    return milliseconds


def slider(_: Path | None) -> Iterator[Figure]:
    """The pages take turns. No value comes twice, so nothing is served from a cache."""
    with (
        browsing() as browser,
        _visit(browser, "benchmarks/bare_page.py") as (bare, _bare),
        _visit(browser, "app.py", "/simulate") as (ours, _ours),
    ):
        waits: dict[str, list[float]] = {"Value": [], "Proportion improved": [], "SD of change": []}
        for move in range(20):
            for label, times in waits.items():
                page = bare if label == "Value" else ours
                page.bring_to_front()
                times.append(_drag(page, label, (12 + 10 * move) * (-1) ** move))
                settle(page)
    peer = median(waits.pop("Value"))
    for label, times in waits.items():
        detail = f"bare {peer:.0f} ms, ours {median(times):.0f} ms"
        yield Figure(f"Release to redraw, {label}", median(times) / peer, "x", most=1.5, detail=detail)


def leak(_: Path | None) -> Iterator[Figure]:
    labels, megabytes = ("Proportion improved", "Genuine MIC", "SD of change"), {}
    with browsing() as browser, _visit(browser, "app.py", "/simulate") as (page, server):
        for move in range(551):
            turn, label = divmod(move, len(labels))
            _drag(page, labels[label], (20 + turn // 2 * 7 % 50) * (-1) ** turn)
            megabytes[move] = psutil.Process(server.pid).memory_info().rss / 2**20
    detail = f"{megabytes[50]:.0f} MB, {megabytes[300]:.0f} MB halfway, then {megabytes[550]:.0f} MB"
    yield Figure(
        "Server memory after 500 more slider moves", megabytes[550] / megabytes[50], "x", most=1.1, detail=detail
    )
