// Loaded before a page's own scripts. `untilAtRest` waits until the page has finished all that it was asked to do.
// Streamlit's own mark is not enough: it says "notRunning" while an edit waits to be sent, and until the server replies.
(() => {
  // Field numbers and a status from Streamlit's BackMsg.proto and ForwardMsg.proto.
  const RERUN_SCRIPT = 11;
  const NEW_SESSION = 4;
  const SCRIPT_FINISHED = 6;
  const FINISHED_EARLY_FOR_RERUN = 2;
  // Widgets and the address bar put off their work by up to this long. Longer timers are for tooltips and time limits.
  const LONGEST_DELAY_MS = 400;

  let run = "finished";
  const timers = new Set();

  // A message's top-level fields, by number: the value of an integer, and the length of anything else.
  function fieldsOf(message) {
    const bytes = new Uint8Array(message);
    const fields = new Map();
    let place = 0;
    function integer() {
      const byte = bytes[place++];
      return byte >= 128 ? byte - 128 + 128 * integer() : byte;
    }
    while (place < bytes.length) {
      const tag = integer();
      const value = integer();
      const hasLength = tag % 8 === 2;
      fields.set(tag >> 3, value);
      if (hasLength) place += value;
    }
    return fields;
  }

  function received({ data }) {
    const fields = fieldsOf(data);
    const ends = fields.has(SCRIPT_FINISHED) && fields.get(SCRIPT_FINISHED) !== FINISHED_EARLY_FOR_RERUN;
    if (fields.has(NEW_SESSION)) run = "started";
    if (ends && run === "started") run = "finished";
  }

  window.WebSocket = class extends WebSocket {
    constructor(...address) {
      super(...address);
      this.addEventListener("message", received);
    }

    send(message) {
      if (fieldsOf(message).has(RERUN_SCRIPT)) run = "asked for";
      super.send(message);
    }
  };

  const { setTimeout: startTimer, clearTimeout: stopTimer } = window;
  window.setTimeout = (work, delay, ...values) => {
    const timer = startTimer(() => {
      timers.delete(timer);
      work(...values);
    }, delay);
    if (!(delay > LONGEST_DELAY_MS)) timers.add(timer);
    return timer;
  };
  window.clearTimeout = timer => {
    timers.delete(timer);
    stopTimer(timer);
  };

  const isMoving = animation => animation.playState === "running" && animation.effect.getTiming().iterations < Infinity;

  function isQuiet() {
    if (run !== "finished" || timers.size) return false;
    const drawn = document.querySelector("[data-testid=stApp][data-test-script-state=notRunning]");
    const loading = document.querySelector("[data-testid=stSkeleton]");
    return drawn && !loading && !document.getAnimations().some(isMoving);
  }

  // What has just arrived may not be drawn yet, so it looks again once the browser has nothing left to do.
  async function isAtRest() {
    if (!isQuiet()) return false;
    await new Promise(requestAnimationFrame);
    await new Promise(resolve => requestIdleCallback(resolve));
    return isQuiet();
  }

  // Menus and dialogs open at once. Drawing their every frame would take a tenth of a test's time.
  // A transition is removed, not shortened: one of no length has Chromium compare every property of every element.
  const still = new CSSStyleSheet();
  still.replaceSync("* { animation-duration: 0s !important; transition: none !important; }");
  document.adoptedStyleSheets.push(still);

  window.stageOfRun = () => run;

  window.untilAtRest = async limit => {
    const deadline = performance.now() + limit;
    while (!(await isAtRest())) {
      if (performance.now() > deadline) throw new Error(`The page is busy. Run: ${run}. Timers: ${timers.size}.`);
      await new Promise(resolve => startTimer(resolve, 20));
    }
  };
})();
