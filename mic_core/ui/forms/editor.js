// Streamlit's table is slower than a quick hand.
// - A cell takes a moment to open and to close. A key in that moment would be lost, or would start the cell afresh and
//   turn 40 into 0. Enter or Tab straight after a character would throw the whole entry away. So such keys wait, and
//   are played in order once the table is ready for them.
// - The focus follows the selection late, and would then pull the selection back to a cell that the keys have left.
// - An edited cell is sent a moment after it closes. A click that closes it would reach the server first, and act on
//   the table without that cell. So such a click is held back until the page has taken the edit.
// It also pastes a block by position alone, so a table that can do better is sent the block instead.
// And Escape closes the popovers around it without sending the field that was being typed in.

const CELL = ".gdg-clip-region";
const TABLE = '[data-testid="stDataFrame"]';
const GRID = `${TABLE} canvas`;
const CONTROL = 'button, a, label, summary, [role="tab"]';
const POPOVER_FIELD = '[data-testid="stPopoverBody"] :is(input[type="text"], textarea):not([role="combobox"])';
const SORT_MARK = /^[↑↓] /;
const KEY_V = 86; // Its code is the same in every alphabet.
const COMPOSING = 229; // The key code of any key that an input method has taken.
const SEND_MS = 400; // An unchanged cell sends nothing, so the wait for its run has to end.
const GIVE_UP_MS = 5000; // A table that never gets ready must not keep the keyboard.

const waitingKeys = [];
const blockTakers = new Map(); // From a table's selector to the function that sends it a block.
let catchingUp = null;
let sending = null;
let held = null;
let pastingAt = null;
let listening = false;

const running = () => document.querySelector('[data-testid="stApp"]').dataset.testScriptState !== "notRunning";
const nextFrame = () => new Promise(requestAnimationFrame);
const afterTimers = () => new Promise(resolve => setTimeout(resolve));
const cellHasFocus = () => document.activeElement.closest(CELL) !== null;
const cellHasClosed = () => !document.querySelector(CELL);
const isBlock = text => /[\t\r\n]/.test(text.replace(/\r?\n$/, ""));
const isCharacter = event => event.key.length === 1;

function opensCell(event) {
  return event.target.closest(GRID) && (isCharacter(event) || event.key === "Enter");
}

function closesCell(event) {
  const isEnter = event.key === "Enter" && !event.shiftKey;
  return event.target.closest(CELL) && (isEnter || event.key === "Tab" || event.key === "Escape");
}

async function until(isReady) {
  const start = performance.now();
  while (!isReady() && performance.now() - start < GIVE_UP_MS) await nextFrame();
}

// A timer, not a clock: however busy the browser is, it ends after the table's own, shorter timer.
function allowTimeToSend() {
  clearTimeout(sending);
  sending = setTimeout(() => (sending = null), SEND_MS);
}

// The browser types nothing for a key that a script sends, so this does what it would have done.
function editText(event) {
  const direction = { ArrowLeft: "backward", Home: "backward", ArrowRight: "forward", End: "forward" }[event.key];
  const distance = event.key.startsWith("Arrow") ? "character" : "lineboundary";
  if (isCharacter(event)) document.execCommand("insertText", false, event.key);
  else if (event.key === "Backspace") document.execCommand("delete");
  else if (event.key === "Delete") document.execCommand("forwardDelete");
  else if (direction) getSelection().modify(event.shiftKey ? "extend" : "move", direction, distance);
}

// Waits until the table has done what this key asks. It prevents the default of each key that it acts on.
async function takeEffect(event) {
  const opens = opensCell(event);
  const closes = closesCell(event);
  await afterTimers();
  if (opens && event.defaultPrevented) await until(cellHasFocus);
  if (closes && event.defaultPrevented) await until(cellHasClosed);
  allowTimeToSend();
}

async function play(key) {
  const target = document.activeElement;
  if (!target.closest(`${CELL}, ${TABLE}`)) return;
  const event = new KeyboardEvent("keydown", key);
  target.dispatchEvent(event);
  if (target.closest(CELL) && !event.defaultPrevented) editText(event);
  await takeEffect(event);
}

async function catchUp(ready) {
  await ready;
  while (waitingKeys.length) await play(waitingKeys.shift());
  catchingUp = null;
}

function keepInOrder(event) {
  if (!event.isTrusted) return;
  if (event.target.closest(`${CELL}, ${TABLE}`)) allowTimeToSend();
  // Shortcuts and composed characters cannot be played again.
  if (event.ctrlKey || event.metaKey || event.isComposing || event.keyCode === COMPOSING || event.key === "Dead") return;
  if (catchingUp || closesCell(event)) {
    event.stopPropagation();
    event.preventDefault();
    waitingKeys.push(event);
    catchingUp ??= catchUp(afterTimers());
  } else if (opensCell(event)) {
    catchingUp = catchUp(takeEffect(event));
  }
}

// The table need not hear that the focus has moved, within it, to the cell that it had marked as selected.
function keepSelection(event) {
  const gaining = event.type === "focusin" ? event.target : event.relatedTarget;
  const isWithin = event.target.closest?.(GRID)?.contains(event.relatedTarget);
  if (isWithin && gaining.matches('td[aria-selected="true"]')) event.stopPropagation();
}

// The table ignores the arrow keys once the mouse has left it, so it hears of that only after the keys that came first.
function hideMouse(event) {
  if (catchingUp) event.stopPropagation();
}

async function hold(event) {
  const editing = catchingUp || sending || document.querySelector(CELL);
  if (held || !event.isTrusted || !editing || event.target.closest(`${CELL}, ${TABLE}`)) return;
  const control = (held = event.target.closest(CONTROL));
  if (!control) return;
  await catchingUp;
  for (const kind of ["pointerdown", "mousedown"]) document.body.dispatchEvent(new PointerEvent(kind, { bubbles: true }));
  await until(cellHasClosed);
  allowTimeToSend();
  while (sending || running() || control.matches(":active")) await nextFrame();
  held = null;
  control.click();
}

function swallow(event) {
  if (!held || !event.isTrusted) return;
  event.stopPropagation();
  event.preventDefault();
}

// A field sends its text when it loses the focus.
function keepField(event) {
  if (event.key === "Escape" && !event.isComposing && event.target.matches(POPOVER_FIELD)) event.target.blur();
}

const blockTaker = element => [...blockTakers.keys()].find(selector => element.closest(`${selector} canvas`));

function returnFocus() {
  pastingAt?.focus({ preventScroll: true });
  pastingAt = null;
}

// The table may hear of a paste before we do, but ignores one that comes while it lacks the focus.
function takeFocusForPaste(event) {
  const isShortcut = (event.ctrlKey || event.metaKey) && event.keyCode === KEY_V;
  const isPaste = isShortcut || (event.shiftKey && event.key === "Insert");
  if (!isPaste || !blockTaker(event.target)) return;
  pastingAt = event.target;
  pastingAt.blur();
  setTimeout(returnFocus, SEND_MS); // An empty clipboard gives no paste.
}

// The selected cell's row, and its heading: the user can hide and move columns. Without one, the table's first cell.
function selectedCell(selector) {
  const cell = document.querySelector(`${selector} td[aria-selected="true"]`);
  if (!cell) return { row: 0, heading: "" };
  const heading = cell.closest("table").querySelector(`th[aria-colindex="${cell.ariaColIndex}"]`);
  const isSorted = [...heading.parentElement.children].some(other => SORT_MARK.test(other.textContent));
  const row = isSorted ? null : Number(cell.id.split("-").at(-1));
  return { row, heading: heading.textContent.replace(SORT_MARK, "") };
}

async function sendBlock(selector, text) {
  // The table marks its selected cell late, and an edit may still be on its way.
  allowTimeToSend();
  await until(() => !catchingUp && !sending && !running());
  blockTakers.get(selector)("pasted", { text, ...selectedCell(selector) });
}

// One cell, or numbers beside the rows' names, have only their position to go by. The table pastes those itself.
function mayHoldNames(selector, text) {
  const isInFirstColumn = document.querySelector(`${selector} td:first-child[aria-selected="true"]`);
  return isBlock(text) && (isInFirstColumn || /\p{L}/u.test(text));
}

// A second click opens a cell, which would take a whole block as its text.
function pasteInOpenCell(event) {
  const text = event.clipboardData.getData("text/plain");
  const selector = [...blockTakers.keys()].find(selector => document.querySelector(selector));
  if (!event.target.closest(CELL) || !selector || !isBlock(text)) return;
  event.preventDefault();
  event.target.dispatchEvent(new KeyboardEvent("keydown", { key: "Escape", bubbles: true }));
  sendBlock(selector, text);
}

function paste(event) {
  if (!pastingAt) return pasteInOpenCell(event);
  const target = pastingAt;
  const text = event.clipboardData.getData("text/plain");
  event.stopImmediatePropagation();
  returnFocus();
  if (mayHoldNames(blockTaker(target), text)) sendBlock(blockTaker(target), text);
  else target.dispatchEvent(new ClipboardEvent("paste", event));
}

export default function ({ data, setTriggerValue }) {
  if (data.takesBlocks) blockTakers.set(`[class*="st-key-${data.name}-table-"]`, setTriggerValue);
  if (listening) return;
  listening = true;
  for (const listener of [keepInOrder, keepField, takeFocusForPaste]) addEventListener("keydown", listener, true);
  addEventListener("paste", paste, true);
  for (const kind of ["focusin", "focusout"]) addEventListener(kind, keepSelection, true);
  for (const kind of ["pointermove", "mousemove"]) addEventListener(kind, hideMouse, true);
  addEventListener("pointerdown", hold, true);
  for (const kind of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) addEventListener(kind, swallow, true);
}
