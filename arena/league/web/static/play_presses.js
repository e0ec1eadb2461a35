// A press must reach the control that the person meant. So presses are ignored for a moment after the controls
// change, and the keyboard's focus is never left on something hidden.

const PAUSE_MS = 700;
const CONTROLS = "button, a, summary";

// It starts paused, because the first tap of a double tap may have opened this page.
const area = document.querySelector(".paused");
let timer = null;

export function pausePresses() {
  area.classList.add("paused");
  clearTimeout(timer);
  timer = setTimeout(() => area.classList.remove("paused"), PAUSE_MS);
}

const isShown = (element) => element.getClientRects().length > 0;

function placeOf(control) {
  const { x, y } = control.getBoundingClientRect();
  return isShown(control) ? `${x} ${y}` : "hidden";
}

const places = () => [...area.querySelectorAll(CONTROLS)].map(placeOf).join();

// Calls `draw`. If that hides the control that had the focus, `fallback` gets the focus.
export function redraw(draw, fallback) {
  const focused = document.activeElement;
  const before = places();
  draw();
  if (places() !== before) pausePresses();
  if (area.contains(focused) && !isShown(focused)) fallback.focus({ preventScroll: true });
}

// The style sheet stops taps during a pause. This stops keys and screen readers.
function ignoreDuringPause(event) {
  if (!area.classList.contains("paused") || !event.target.closest(CONTROLS)) return;
  event.preventDefault();
  event.stopPropagation();
}

function ignoreHeldEnter(event) {
  if (event.key === "Enter" && event.repeat) event.preventDefault();
}

export function guardPresses() {
  area.addEventListener("click", ignoreDuringPause, { capture: true });
  area.addEventListener("keydown", ignoreHeldEnter);
  pausePresses();
}
