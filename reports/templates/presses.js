// The second half of a double click, tap or key press must not press what the first half has put in its place.

const DOUBLE = 500; // milliseconds
const SLOW_DOUBLE = 1400; // for a .weighty control, which shows a secret or leaves a game
const SLIP = 8; // pixels by which a finger may move
const REPEATABLE = "#rotate, #hand, .view .button";
let lastPress = { time: -Infinity };

const isRecent = (control) => performance.now() - lastPress.time < (control?.matches(".weighty") ? SLOW_DOUBLE : DOUBLE);

function liesUnderLastPress(control) {
  const { left, right, top, bottom } = control.getBoundingClientRect();
  const { x, y } = lastPress;
  return x > left - SLIP && x < right + SLIP && y > top - SLIP && y < bottom + SLIP && !control.matches(REPEATABLE);
}

// For assistive tools, which then know to wait.
function markDeafControls() {
  for (const control of document.querySelectorAll("button, a")) control.ariaDisabled = (isRecent(control) && liesUnderLastPress(control)) || null;
}

addEventListener("click", (event) => {
  if (!event.detail) return; // from a key
  const control = event.target.closest("button, a");
  control?.blur(); // so that Enter still makes the move
  if (control && (isRecent(control) || event.detail === 2) && liesUnderLastPress(control)) return event.preventDefault(), event.stopPropagation();
  lastPress = { time: performance.now(), x: event.clientX, y: event.clientY };
  for (const delay of [0, DOUBLE + 5, SLOW_DOUBLE + 5]) setTimeout(markDeafControls, delay);
}, true);

addEventListener("keydown", (event) => {
  const presses = /^(Enter| |[1-9u])$/i.test(event.key) && !event.target.matches(REPEATABLE);
  if (presses && (event.repeat || (isRecent(document.querySelector(".weighty")) && lastPress.key === event.key))) return event.preventDefault(), event.stopImmediatePropagation();
  lastPress = { time: performance.now(), key: event.key };
}, true);
