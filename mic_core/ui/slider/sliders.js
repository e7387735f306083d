// A group of sliders. One move is on its way at a time, and the latest follows once the page has drawn that one.
// A page may answer the start of a drag with frames for the whole track (ahead.py). No move is then sent until it ends.
// A slider may also come with a frame for each of its stops (stepped.py).

// A thumb that rests this long does not wait for slow work on a value that it has left.
const REST_MS = 400, HELD_REST_MS = 2000;
// A finger that has moved this far shows whether it drags the thumb or scrolls the page.
const SWIPE_PX = 6;
const ROW = `<label></label><button class="ask" type="button" aria-expanded="false"></button>
  <input class="box" type="text" autocomplete="off"><input class="thumb" type="range">
  <span class="mark" title="Your study" hidden>▲</span>
  <p class="help" hidden></p><p class="refusal" role="alert"></p>`;
const groups = new WeakMap();
// Moves that the server had not taken when the visitor left the page, by group. They are sent on the way back.
const leftBehind = {};

const isDragging = () => document.body.classList.contains("dragging");

// The charts hold their axes, and nothing fades, for as long as this lasts.
function setDragging(dragging) {
  if (isDragging() === dragging) return;
  document.body.classList.toggle("dragging", dragging);
  if (!dragging) dispatchEvent(new Event("slider-released"));
}

// In a whole number, a comma, a point or a space before each three digits sets off the thousands.
function typedNumber(text, whole) {
  const plain = text.trim().replace("−", "-"), grouped = whole && /^\d{1,3}([,. ]\d{3})+$/.test(plain);
  return Number((grouped ? plain.replace(/\D/g, "") : plain.replace(",", ".")) || NaN);
}

// A slider that stays at the foot of a phone's screen brings the first chart into view, which is the one that it is about.
function showChart(slider) {
  const chart = document.querySelector(".live-chart");
  if (!chart || !getComputedStyle(slider).getPropertyValue("--docked")) return;
  const { top, bottom } = chart.getBoundingClientRect();
  if (top < 0 || bottom > slider.getBoundingClientRect().top) chart.scrollIntoView({ block: "center" });
}

// The browser moves a thumb as soon as a finger lands on its track, also when the finger goes on to scroll the page.
// So the place is held back until the touch proves to be a tap or a sideways drag.
function followThumb(thumb, take, putBack) {
  let touch = null;
  const takeHeld = () => touch.place === undefined || take(touch.place);
  const listen = (kind, listener) => thumb.addEventListener(kind, listener, { passive: true });
  listen("touchstart", ({ targetTouches: [finger] }) => {
    touch = { x: finger.clientX, y: finger.clientY, kind: "tap" };
  });
  listen("touchmove", ({ targetTouches: [finger] }) => {
    const across = Math.abs(finger.clientX - touch.x);
    const down = Math.abs(finger.clientY - touch.y);
    if (touch.kind !== "tap" || Math.max(across, down) < SWIPE_PX) return;
    touch.kind = across > down ? "drag" : "scroll";
    if (touch.kind === "drag") takeHeld();
  });
  listen("touchend", () => {
    if (touch?.kind === "tap") takeHeld();
    touch = null;
  });
  listen("touchcancel", () => { touch = null; });
  listen("input", () => {
    if (!touch || touch.kind === "drag") return take(thumb.valueAsNumber);
    touch.place = thumb.valueAsNumber;
    putBack();
  });
}

class Row {
  constructor(slider, move) {
    this.element = Object.assign(document.createElement("div"), { className: "slider", innerHTML: ROW });
    const [label, ask, box, thumb, mark, help, refusal] = this.element.children, { stops } = slider;
    const [min, max] = stops.length ? [0, stops.length - 1] : slider.track ?? [slider.low, slider.high];
    Object.assign(this, { slider, box, thumb, refusal, min, max });
    Object.assign(label, { textContent: slider.label, htmlFor: slider.name });
    Object.assign(help, { textContent: slider.help, id: `${slider.name}-help` });
    Object.assign(thumb, { id: slider.name, min, max, step: stops.length ? 1 : slider.step });
    mark.hidden = slider.mark === null;
    mark.style.setProperty("--place", this.share(slider.mark));
    Object.assign(ask, { title: slider.help, ariaLabel: `Help for ${slider.label}` });
    Object.assign(box, { ariaLabel: `${slider.label}, typed`, inputMode: slider.low < 0 ? "text" : "decimal" });
    thumb.setAttribute("aria-describedby", help.id);

    const moveTo = value => { this.typing = false; this.show(value); refusal.textContent = ""; move(slider.name, value); };
    ask.onclick = () => { help.hidden = !help.hidden; ask.ariaExpanded = !help.hidden; };
    const moveToPlace = place => {
      const empty = Math.abs(place - (slider.empty_at ?? NaN)) < slider.step / 2;
      moveTo(empty ? null : stops.length ? stops[place] : place);
    };
    followThumb(thumb, moveToPlace, () => this.show(this.value));
    thumb.onpointerdown = event => setDragging(event.button === 0);
    thumb.onpointerup = thumb.onpointercancel = thumb.onlostpointercapture = () => setDragging(false);
    box.oninput = () => { this.typing = true; };
    box.onblur = () => { this.typing = false; this.show(this.value); };
    box.onfocus = () => box.select();
    box.onchange = () => {
      if (slider.empty_at !== null && /^\s*(none)?\s*$/i.test(box.value)) return moveTo(null);
      const value = typedNumber(box.value, slider.whole);
      if (value >= slider.low && value <= slider.high && (!slider.whole || Number.isInteger(value))) return moveTo(value);
      refusal.textContent = `Enter a ${slider.whole ? "whole " : ""}number from ${slider.low} to ${slider.high}.`;
      box.onblur();
    };
    // Streamlit has shortcuts on single letters, and cannot see that a field in here has the focus.
    box.onkeydown = event => event.stopPropagation();
  }

  // The thumb's own value for a setting's value.
  place(value) {
    const { stops, empty_at } = this.slider, gaps = stops.map(stop => Math.abs(stop - value));
    return stops.length ? gaps.indexOf(Math.min(...gaps)) : value ?? empty_at;
  }

  share(value) {
    return Math.min(Math.max((this.place(value) - this.min) / (this.max - this.min), 0), 1);
  }

  show(value) {
    const { thumb } = this, place = this.place(value);
    const text = value === null ? "None" : String(Number(value.toPrecision(6)));
    this.value = value;
    if (!this.typing) this.box.value = text;
    if (thumb.valueAsNumber !== place) thumb.value = place;
    thumb.ariaValueText = text;
    thumb.hidden = value === null && this.slider.empty_at === null;
    thumb.style.setProperty("--share", `${100 * this.share(value)}%`);
  }
}

class Group {
  rows = new Map();
  unsent = {};
  sent = null;
  hold = null;

  released = () => {
    // Even a drag that ends where it began needs a move, to stop the frames.
    if (this.hold) this.unsent[this.hold.name] = this.rows.get(this.hold.name).value;
    this.hold = this.lastMoved = null;
    this.send();
  };

  arrived = ({ detail }) => {
    if (detail.hold !== this.hold?.id) return;
    // Drafts are replaced all at once, so that no line blinks while the thumb passes over both kinds.
    (detail.round === 0 ? this.hold.frames : this.hold.complete).push(...detail.frames);
    if (detail.round > 0 && detail.endsRound) this.hold.frames = this.hold.complete;
    this.chooseFrame();
  };

  constructor(parent, data) {
    this.parent = parent;
    this.app = document.querySelector("[data-testid=stApp]");
    this.watcher = new MutationObserver(changes => {
      if (changes.some(change => change.attributeName === "data-test-connection-state")) this.takeBack();
      this.sendIfDrawn();
    });
    addEventListener("slider-released", this.released);
    addEventListener("frames-arrived", this.arrived);
    this.watcher.observe(this.app, { attributeFilter: ["data-test-script-state", "data-test-connection-state"] });
    const left = leftBehind[data.group];
    if (left?.session === data.session && left.resets === data.resets) this.unsent = left.values;
    delete leftBehind[data.group];
  }

  get ahead() {
    return { ...this.sent?.values, ...this.unsent };
  }

  // A move on its way may have been lost with the connection or the session, so it counts as unsent again.
  takeBack() {
    Object.assign(this, { unsent: this.ahead, sent: null });
  }

  receive({ data, setStateValue }) {
    if (this.sent?.id === data.taken) this.sent = null;
    if (this.data?.session !== data.session) this.takeBack();
    const reset = this.data?.resets !== data.resets, { ahead } = this;
    Object.assign(this, { data, setStateValue });
    for (const { slider, value } of data.rows) {
      const old = this.rows.get(slider.name);
      if (JSON.stringify(old?.slider) !== JSON.stringify(slider)) {
        const { element } = this.rows.set(slider.name, new Row(slider, (name, to) => this.move(name, to))).get(slider.name);
        if (old) old.element.replaceWith(element);
        else this.parent.append(element);
      }
      const row = this.rows.get(slider.name);
      if (reset) row.refusal.textContent = "";
      row.show(slider.name in ahead ? ahead[slider.name] : value);
    }
    this.sendIfDrawn();
  }

  move(name, value) {
    if (this.data.frames) return this.moveAmongFrames(name, value);
    const begins = !this.hold && name === this.lastMoved && isDragging();
    this.unsent[name] = value;
    this.lastMoved = isDragging() ? name : null;
    // A click moves the thumb once, and a drag twice or more.
    if (begins) {
      showChart(this.parent.host);
      this.hold = { name, id: String(Math.random()), frames: [], complete: [] };
      this.send({ name, id: this.hold.id });
    }
    this.chooseFrame();
    this.sendAfterRest();
    this.sendIfDrawn();
  }

  // This move waits for no run, so that a click straight after it cannot overtake it.
  moveAmongFrames(name, value) {
    this.unsent[name] = value;
    this.showFrame(this.data.frames.find(frame => frame.value === value) ?? null);
    if (!isDragging()) this.send();
  }

  // The nearest to the thumb among those that have arrived.
  chooseFrame() {
    if (!this.hold?.frames.length) return;
    const row = this.rows.get(this.hold.name), gap = frame => Math.abs(row.place(frame.value) - row.place(row.value));
    this.showFrame(this.hold.frames.reduce((best, frame) => (gap(frame) < gap(best) ? frame : best)));
  }

  showFrame(frame) {
    if (frame !== (this.frame ?? null)) dispatchEvent(new CustomEvent("frame-chosen", { detail: (this.frame = frame) }));
  }

  sendAfterRest() {
    clearTimeout(this.resting);
    this.resting = setTimeout(() => this.hold?.frames.length || this.send(), isDragging() ? HELD_REST_MS : REST_MS);
  }

  sendIfDrawn() {
    if (this.data?.frames && isDragging()) return;
    if (this.sent || this.hold?.frames.length || this.app.dataset.testScriptState === "running") return;
    this.send();
    // The page now shows every move, so it takes over from the frames.
    if (!this.sent && !Object.keys(this.unsent).length) this.showFrame(null);
  }

  send(hold = null) {
    if (!Object.keys(this.unsent).length || this.app.dataset.testConnectionState !== "CONNECTED") return;
    // This may overtake a move that the server has not taken yet, so it carries that one's values too.
    this.sent = { id: String(Math.random()), session: this.data.session, values: this.ahead, hold };
    this.unsent = {};
    this.setStateValue("move", this.sent);
  }

  close() {
    const { group, session, resets } = this.data;
    leftBehind[group] = { session, resets, values: this.ahead };
    this.watcher.disconnect();
    removeEventListener("slider-released", this.released);
    removeEventListener("frames-arrived", this.arrived);
    this.showFrame(null);
    clearTimeout(this.resting);
    setDragging(false);
  }
}

export default function (component) {
  const parent = component.parentElement;
  if (!groups.has(parent)) groups.set(parent, new Group(parent, component.data));
  const group = groups.get(parent);
  group.receive(component);
  return () => parent.host.isConnected || group.close();
}
