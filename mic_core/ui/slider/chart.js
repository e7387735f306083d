// A Plotly chart that stays on the page and is redrawn in place, in the colours of the page's theme.

const charts = new WeakMap();

function template(element) {
  const style = getComputedStyle(element), theme = name => style.getPropertyValue(`--st-${name}`);
  const grid = "rgba(128, 132, 149, 0.22)", text = theme("text-color"), clear = "rgba(0, 0, 0, 0)";
  const axis = { gridcolor: grid, zerolinecolor: grid, ticklabelstandoff: 4, title: { font: { size: 14 } } };
  const hoverlabel = { bgcolor: theme("background-color"), bordercolor: grid, font: { color: text } };
  const layout = { paper_bgcolor: clear, plot_bgcolor: clear, font: { family: theme("font"), color: text }, hoverlabel };
  return { layout: { ...layout, title: { font: { weight: 700 } }, xaxis: { ...axis, showgrid: false }, yaxis: axis } };
}

class Chart {
  released = () => this.draw();

  constructor(parent) {
    this.element = Object.assign(document.createElement("div"), { className: "live-chart", role: "figure" });
    parent.append(this.element);
    this.watcher = new ResizeObserver(([{ contentRect }]) => {
      this.width = contentRect.width;
      this.draw();
    });
    this.watcher.observe(this.element);
    addEventListener("slider-released", this.released);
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
    else if (this.width) {
      const { data, layout } = JSON.parse(this.figure);
      this.element.ariaLabel = layout.title.text;
      Object.assign(layout, { width: this.width, template: template(this.element) });
      // Axes that have to widen do so once the thumb is let go.
      if (this.axes && document.body.classList.contains("dragging")) Object.assign(layout, this.axes);
      this.axes = { xaxis: layout.xaxis, yaxis: layout.yaxis };
      Plotly.react(this.element, data, layout, { displayModeBar: false, showSendToCloud: false });
    }
  }

  close() {
    clearTimeout(this.waiting);
    this.watcher.disconnect();
    removeEventListener("slider-released", this.released);
    window.Plotly?.purge(this.element);
  }
}

export default function ({ parentElement, data }) {
  if (!charts.has(parentElement)) charts.set(parentElement, new Chart(parentElement));
  const chart = charts.get(parentElement);
  chart.figure = data.figure;
  chart.drawAfterRun();
  return () => parentElement.isConnected || chart.close();
}
