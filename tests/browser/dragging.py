"""Drag a slider with the mouse, and watch what each frame of the page shows. The benchmarks share this."""

import time

# A redraw counts when a frame holds new marks in a chart. Faults are what a viewer would see as a flicker or a jump.
# Charts are followed by their column: Streamlit replaces its own, and for a moment holds both the old and the new.
_WATCH = """faults => {
  const columns = [...document.querySelectorAll('[data-testid=stColumn]:has(.js-plotly-plot)')];
  const plotIn = column => [...column.querySelectorAll('.js-plotly-plot')].find(plot => plot.querySelector('.trace'));
  const places = () => columns.map(column => Math.round(column.getBoundingClientRect().top)).join();
  const shown = plot => ({
    text: [...plot.querySelectorAll('.trace path')]
      .map(path => path.getAttribute('transform') ?? path.getAttribute('d')).join(),
    ranges: [plot._fullLayout.xaxis.range, plot._fullLayout.yaxis.range].join(),
  });
  const seen = window.seen = {redraws: columns.map(() => 0), faults: {}, sentences: 0, stop: false};
  const note = fault => { seen.faults[fault] = (seen.faults[fault] ?? 0) + 1; };
  const last = columns.map(column => shown(plotIn(column)));
  let place = places(), sentence = document.querySelector('h2')?.textContent;
  addEventListener('error', event => { seen.error = event.message; });
  (function look() {
    if (faults && place !== (place = places())) note('jump');
    if (sentence !== (sentence = document.querySelector('h2')?.textContent)) seen.sentences++;
    for (const stale of faults ? document.querySelectorAll('[data-stale=true]') : []) {
      if (getComputedStyle(stale).opacity < 1) note('fade');
    }
    columns.map(plotIn).forEach((plot, i) => {
      if (!plot) return note('blank');
      const now = shown(plot);
      if (now.text !== last[i].text) seen.redraws[i]++;
      if (now.ranges !== last[i].ranges) note('axis');
      last[i] = now;
    });
    if (!seen.stop) requestAnimationFrame(look);
  })();
}"""


def along_track(page, label):
    """A function that moves the mouse to a share of this slider's track. A share over 1 lies past its end."""
    box = page.get_by_role("slider", name=label).bounding_box()

    def move(share, steps=1):
        page.mouse.move(box["x"] + share * box["width"], box["y"] + box["height"] / 2, steps=steps)

    return move


def drag(page, label, seconds, *, between=(0.05, 0.95), crossing=1.5, redraws=None, faults=False):
    """Move the thumb to and fro, `crossing` seconds each way. Returns what was seen before the button was let go.

    `between` holds the ends of the move, as shares of the track. With `redraws`, it ends once that many are seen.
    Looking for `faults` slows the page. Each move returns once the page has taken it, which is once a frame at most.
    """
    page.get_by_role("slider", name=label).scroll_into_view_if_needed()
    move = along_track(page, label)
    low, high = between
    page.evaluate(_WATCH, faults)
    move(low)
    page.mouse.down()
    start = time.perf_counter()
    while (elapsed := time.perf_counter() - start) < seconds:
        across = 1 - abs(elapsed / crossing % 2 - 1)
        move(low + across * (high - low))
        if redraws and page.evaluate("Math.max(...seen.redraws)") >= redraws:
            break
    seen = page.evaluate("Object.assign(seen, {stop: true})")
    page.mouse.up()
    if "error" in seen:
        raise RuntimeError(f"The page's script failed during the drag: {seen['error']}")
    return seen | {"redraws": max(seen["redraws"]), "seconds": time.perf_counter() - start}
