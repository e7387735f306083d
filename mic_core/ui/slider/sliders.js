// A group of sliders. One move is on its way at a time, and the latest follows once the page has drawn that one.

// A thumb that rests this long does not wait for slow work on a value that it has left.
const REST_MS = 400, HELD_REST_MS = 2000;
const ROW = `<label></label><button class="ask" type="button" aria-expanded="false"></button>
  <input class="box" type="text" autocomplete="off"><input class="thumb" type="range">
  <p class="help" hidden></p><p class="refusal" role="alert"></p>`;
const groups = new WeakMap();

// The charts hold their axes, and nothing fades, for as long as this lasts.
function setDragging(dragging) {
  if (document.body.classList.contains("dragging") === dragging) return;
  document.body.classList.toggle("dragging", dragging);
  if (!dragging) dispatchEvent(new Event("slider-released"));
}

class Row {
  constructor(slider, move) {
    this.element = Object.assign(document.createElement("div"), { className: "slider", innerHTML: ROW });
    const [label, ask, box, thumb, help, refusal] = this.element.children;
    const [min, max] = slider.track ?? [slider.low, slider.high];
    Object.assign(this, { slider, box, thumb });
    Object.assign(label, { textContent: slider.label, htmlFor: slider.name });
    Object.assign(help, { textContent: slider.help, id: `${slider.name}-help` });
    Object.assign(thumb, { id: slider.name, min, max, step: slider.step });
    Object.assign(ask, { title: slider.help, ariaLabel: `Help for ${slider.label}` });
    Object.assign(box, { ariaLabel: `${slider.label}, typed`, inputMode: slider.low < 0 ? "text" : "decimal" });
    thumb.setAttribute("aria-describedby", help.id);

    const moveTo = value => { this.typing = false; this.show(value); refusal.textContent = ""; move(slider.name, value); };
    ask.onclick = () => { help.hidden = !help.hidden; ask.ariaExpanded = !help.hidden; };
    thumb.oninput = () => moveTo(thumb.valueAsNumber === slider.empty_at ? null : thumb.valueAsNumber);
    thumb.onpointerdown = event => setDragging(event.button === 0);
    thumb.onpointerup = thumb.onpointercancel = thumb.onlostpointercapture = () => setDragging(false);
    box.oninput = () => { this.typing = true; };
    box.onblur = () => { this.typing = false; this.show(this.value); };
    box.onfocus = () => box.select();
    box.onchange = () => {
      if (slider.empty_at !== null && /^\s*(none)?\s*$/i.test(box.value)) return moveTo(null);
      const value = Number(box.value.trim().replace("−", "-").replace(",", slider.whole ? "," : ".") || NaN);
      if (value >= slider.low && value <= slider.high && (!slider.whole || Number.isInteger(value))) return moveTo(value);
      refusal.textContent = `Enter a ${slider.whole ? "whole " : ""}number from ${slider.low} to ${slider.high}.`;
      box.onblur();
    };
    // Streamlit has shortcuts on single letters, and cannot see that a field in here has the focus.
    box.onkeydown = event => event.stopPropagation();
  }

  show(value) {
    const { thumb } = this, place = value ?? this.slider.empty_at;
    const text = value === null ? "None" : String(Number(value.toPrecision(6)));
    this.value = value;
    if (!this.typing) this.box.value = text;
    if (thumb.valueAsNumber !== place) thumb.value = place;
    thumb.ariaValueText = text;
    thumb.style.setProperty("--share", `${(100 * (thumb.value - thumb.min)) / (thumb.max - thumb.min)}%`);
  }
}

class Group {
  rows = new Map();
  unsent = {};
  sent = null;
  released = () => this.sendAfterRest();

  constructor(parent) {
    this.parent = parent;
    this.app = document.querySelector("[data-testid=stApp]");
    this.watcher = new MutationObserver(() => this.sendIfDrawn());
    addEventListener("slider-released", this.released);
    this.watcher.observe(this.app, { attributeFilter: ["data-test-script-state"] });
  }

  receive({ data, setStateValue }) {
    this.setStateValue = setStateValue;
    if (this.sent?.id === data.taken) this.sent = null;
    const ahead = { ...this.sent?.values, ...this.unsent };
    for (const slider of data.sliders) {
      if (!this.rows.has(slider.name)) {
        this.rows.set(slider.name, new Row(slider, (name, value) => this.move(name, value)));
        this.parent.append(this.rows.get(slider.name).element);
      }
      const row = this.rows.get(slider.name);
      row.show(slider.name in ahead ? ahead[slider.name] : slider.value);
    }
    this.sendIfDrawn();
  }

  move(name, value) {
    this.unsent[name] = value;
    this.sendAfterRest();
    this.sendIfDrawn();
  }

  sendAfterRest() {
    clearTimeout(this.resting);
    this.resting = setTimeout(() => this.send(), document.body.classList.contains("dragging") ? HELD_REST_MS : REST_MS);
  }

  sendIfDrawn() {
    if (!this.sent && this.app.dataset.testScriptState !== "running") this.send();
  }

  send() {
    if (!Object.keys(this.unsent).length) return;
    // This may overtake a move that the server has not taken yet, so it carries that one's values too.
    this.sent = { id: String(Math.random()), values: { ...this.sent?.values, ...this.unsent } };
    this.unsent = {};
    this.setStateValue("move", this.sent);
  }

  close() {
    this.watcher.disconnect();
    removeEventListener("slider-released", this.released);
    clearTimeout(this.resting);
    setDragging(false);
  }
}

export default function (component) {
  const parent = component.parentElement;
  if (!groups.has(parent)) groups.set(parent, new Group(parent));
  const group = groups.get(parent);
  group.receive(component);
  return () => parent.host.isConnected || group.close();
}
