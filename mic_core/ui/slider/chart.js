// A Plotly chart that stays on the page and is redrawn in place, in the colours of the page's theme.

const charts = new WeakMap();

function template(element) {
  const style = getComputedStyle(element), theme = name => style.getPropertyValue(`--st-${name}`);
  const grid = "rgba(128, 132, 149, 0.22)", text = theme("text-color"), clear = "rgba(0, 0, 0, 0)";
  const axis = { gridcolor: grid, zerolinecolor: grid, ticklabelstandoff: 4 };
  const hoverlabel = { bgcolor: theme("background-color"), bordercolor: grid, font: { color: text } };
  const layout = { paper_bgcolor: clear, plot_bgcolor: clear, font: { family: theme("font"), color: text }, hoverlabel };
  return { layout: { ...layout, title: { font: { weight: 700 } }, xaxis: { ...axis, showgrid: false }, yaxis: axis } };
}

// A page can ask for larger lettering, with room for it, by the style property --zoom.
function enlarge(layout, zoom) {
  layout.font = { size: 12 * zoom };
  layout.title.font.size *= Math.sqrt(zoom);
  for (const axis of [layout.xaxis, layout.yaxis]) axis.title.font = { size: 14 * zoom };
  for (const name of layout.annotations ?? []) name.font.size *= Math.sqrt(zoom);
  for (const side of ["l", "b"]) layout.margin[side] *= zoom;
}

// Everything about a figure but where its points lie.
const lookOf = figure => JSON.stringify(figure, (key, value) => (["x", "y", "customdata"].includes(key) ? 0 : value));

// Moves the lines, dots and bars that Plotly has drawn, in a small part of the time of a redraw. False if that will not do.
function moveMarks(element, data) {
  const { xaxis, yaxis } = element._fullLayout, groups = element.querySelectorAll(":is(.scatterlayer, .barlayer) > .trace");
  if (groups.length !== data.length || xaxis.type !== "linear" || yaxis.type !== "linear") return false;
  return data.every(({ type, x, y, mode, line, fill }, place) => {
    if (x.includes(null) || y.includes(null)) return false;
    const across = x.map(value => xaxis.l2p(value)), down = y.map(value => yaxis.l2p(value));
    const marks = kind => groups[place].querySelectorAll(kind);
    if (type === "bar" && marks(".point path").length === x.length) {
      const half = Math.abs(xaxis.l2p(0.4) - xaxis.l2p(0)), base = yaxis.l2p(0);
      const outline = i => `M${across[i] - half},${base}V${down[i]}h${2 * half}V${base}Z`;
      marks(".point path").forEach((bar, i) => bar.setAttribute("d", outline(i)));
      return true;
    }
    if (mode === "markers" && marks(".point").length === x.length) {
      marks(".point").forEach((dot, i) => dot.setAttribute("transform", `translate(${across[i]},${down[i]})`));
      return true;
    }
    if (mode !== "lines" || marks(".js-line").length !== 1 || (fill ?? "tozeroy") !== "tozeroy") return false;
    const step = i => (i === 0 ? `M${across[i]},` : line.shape === "hv" ? `H${across[i]}V` : `L${across[i]},`);
    const path = down.map((height, i) => step(i) + height).join("");
    marks(".js-line")[0].setAttribute("d", path);
    if (fill) marks(".js-fill")[0].setAttribute("d", `${path}V${yaxis.l2p(0)}H${across[0]}Z`);
    return true;
  });
}

// Moves the names on the lines from where Plotly drew them. False if one has not been drawn, as happens off the axes.
function moveNames(element, names = []) {
  const { xaxis, yaxis } = element._fullLayout;
  return names.every((name, place) => {
    const drawn = element.layout.annotations[place];
    const across = name.xref === "paper" ? 0 : xaxis.l2p(name.x) - xaxis.l2p(drawn.x);
    const down = name.yref === "paper" ? 0 : yaxis.l2p(name.y) - yaxis.l2p(drawn.y);
    const box = element.querySelector(`.annotation[data-index="${place}"]:has(text)`);
    box?.setAttribute("transform", `translate(${across},${down})`);
    return box !== null;
  });
}

class Chart {
  released = () => this.draw();

  // During a drag, a frame that was sent ahead stands in for the page's own figure, or says where its last line is.
  chosen = ({ detail: frame }) => {
    const ahead = frame?.charts?.[this.name], line = frame?.lines?.[this.name];
    if (ahead === this.ahead && line === this.line) return;
    Object.assign(this, { ahead, line });
    cancelAnimationFrame(this.nextFrame);
    this.nextFrame = requestAnimationFrame(() => this.draw());
  };

  constructor(parent) {
    this.element = Object.assign(document.createElement("div"), { className: "live-chart", role: "figure" });
    parent.append(this.element);
    this.watcher = new ResizeObserver(([{ contentRect }]) => {
      this.width = contentRect.width;
      this.draw();
    });
    this.watcher.observe(this.element);
    addEventListener("slider-released", this.released);
    addEventListener("frame-chosen", this.chosen);
  }

  // The slider sends its next move when the run ends. The server then works on that while this is drawn.
  drawAfterRun(tries = 20) {
    clearTimeout(this.waiting);
    const running = document.querySelector("[data-testid=stApp][data-test-script-state=running]");
    this.waiting = setTimeout(() => (running && tries ? this.drawAfterRun(tries - 1) : this.draw()), 4);
  }

  draw() {
    clearTimeout(this.waiting);
    if (!window.Plotly) this.waiting = setTimeout(() => this.draw(), 50);
    if (!window.Plotly || !this.width) return;
    const { data, layout } = JSON.parse(this.ahead ?? this.figure), dragging = document.body.classList.contains("dragging");
    if (this.line !== undefined) data.at(-1).x.fill(this.line);
    if (!dragging || !this.zoom) this.zoom = Number(getComputedStyle(this.element).getPropertyValue("--zoom") || 1);
    enlarge(layout, this.zoom);
    // Axes that have to widen do so once the thumb is let go.
    Object.assign(layout, { width: this.width }, dragging && structuredClone(this.axes));
    const look = lookOf({ data, layout });
    if (dragging && look === this.look && moveMarks(this.element, data) && moveNames(this.element, layout.annotations)) return;
    Object.assign(this, { look, axes: structuredClone({ xaxis: layout.xaxis, yaxis: layout.yaxis }) });
    this.element.ariaLabel = layout.title.text;
    layout.template = template(this.element);
    Plotly.react(this.element, data, layout, { displayModeBar: false, showSendToCloud: false });
  }

  close() {
    clearTimeout(this.waiting);
    this.watcher.disconnect();
    removeEventListener("slider-released", this.released);
    removeEventListener("frame-chosen", this.chosen);
    cancelAnimationFrame(this.nextFrame);
    window.Plotly?.purge(this.element);
  }
}

export default function ({ parentElement, data }) {
  if (!charts.has(parentElement)) charts.set(parentElement, new Chart(parentElement));
  const chart = charts.get(parentElement);
  Object.assign(chart, data);
  chart.drawAfterRun();
  return () => parentElement.isConnected || chart.close();
}
