// A table sends an edited cell a moment after the cell closes. A click that closes it would reach the server first,
// and act on the table without that cell. So such a click is held back until the page has taken the edit.

const CELL = ".gdg-clip-region", TABLE = '[data-testid="stDataFrame"]';
const CONTROL = 'button, a, label, summary, [role="tab"]';
const SEND_MS = 400; // An unchanged cell sends nothing, so the wait for its run has to end.
let lastTyped = -Infinity, held = null, listening = false;

const running = () => document.querySelector('[data-testid="stApp"]').dataset.testScriptState !== "notRunning";
const nextFrame = () => new Promise(requestAnimationFrame);

async function hold(event) {
  const editing = document.querySelector(CELL) || performance.now() - lastTyped < SEND_MS;
  if (held || !event.isTrusted || !editing || event.target.closest(`${CELL}, ${TABLE}`)) return;
  const control = (held = event.target.closest(CONTROL));
  if (!control) return;
  for (const kind of ["pointerdown", "mousedown"]) document.body.dispatchEvent(new PointerEvent(kind, { bubbles: true }));
  for (const start = performance.now(); !running() && performance.now() - start < SEND_MS; ) await nextFrame();
  while (running() || control.matches(":active")) await nextFrame();
  [held, lastTyped] = [null, -Infinity];
  control.click();
}

function swallow(event) {
  if (held && event.isTrusted) event.stopPropagation(), event.preventDefault();
}

export default function () {
  if (listening) return;
  listening = true;
  addEventListener("keydown", (event) => event.target.closest(`${CELL}, ${TABLE}`) && (lastTyped = performance.now()), true);
  addEventListener("pointerdown", hold, true);
  for (const kind of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) addEventListener(kind, swallow, true);
}
