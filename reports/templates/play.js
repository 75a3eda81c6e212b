// Talks to the server, and listens to the mouse, the keys and the fingers.

const GONE = "carcasim does not answer. The game is saved: start the same command again, and open the address that it prints.";
const INTERRUPTS = { undo: "Taking back…", new: "Beginning a new game…" };
const NEAR = 14; // pixels by which a finger may miss a cell
const main = document.querySelector("main");
let state = { known: 0 };
let ui;
let next = null; // what was asked for while the computer was thinking
let scorings = [];
let ownView = null; // once the player has moved the board

function complain(text) {
  byId("trouble").textContent = text ?? "";
  byId("trouble").hidden = !text;
}

async function send(deed, more) {
  if (main.ariaBusy === "true") {
    if (state.waiting === "computer" && deed in INTERRUPTS) byId("prompt").textContent = INTERRUPTS[(next = deed)];
    return;
  }
  main.ariaBusy = "true";
  const headers = { "Content-Type": "application/json" };
  const post = deed === "state" ? {} : { method: "POST", body: JSON.stringify({ at: state.at, ...more }) };
  let answer;
  try {
    const response = await fetch(`${deed}${location.search}&known=${state.known}`, { headers, ...post });
    answer = await response.json();
  } catch {
    return complain(GONE); // it does not try again: the port may be another account's by then
  } finally {
    main.ariaBusy = "false";
  }
  receive(answer, deed);
}

function receive(answer, deed) {
  const halted = deed === "answer" && answer.at === state.at;
  if (answer.game !== state.game) {
    ownView = null;
    for (const box of [window, document.querySelector(".rest")]) box.scrollTo(0, 0);
  }
  state = answer;
  byId("art").insertAdjacentHTML("beforeend", state.art); // our own pictures, with none of a user's words
  scorings = state.steps.flatMap(({ payments, gone }, step) => payments.map((payment) => ({ payment, step, gone, rows: [] })));
  const fresh = scorings.filter(({ step, payment }) => step >= state.news_from && payment.cells.length);
  ui = { choice: new Choice(state.offers), scoring: state.result ? null : fresh[0], halted };
  complain(state.error);
  showTable();
  if (state.hints?.length) takeHint(state.hints[0]);
  else update();
  Object.assign(main.dataset, { waiting: next ? "computer" : state.waiting, at: state.at });
  const asked = next ?? (state.waiting === "computer" && !halted && "answer");
  next = null;
  if (asked) send(asked);
}

function takeHint(hint) {
  const hinted = state.offers.find(({ move }) => JSON.stringify(move) === JSON.stringify(hint.move));
  if (!hinted) return update({ hint });
  const choice = Choice.leadingTo(state.offers, hinted);
  update({ choice, hint, hinted, pointed: hasCell(hinted) ? hinted : null, scoring: null, studying: false, shopping: false, moved: false });
  document.activeElement.blur(); // Enter is for the hinted move
  document.querySelector(".hinted").scrollIntoView({ block: "nearest", inline: "center" });
}

// Whatever the player does to the move puts an explanation aside.
function choosing(act) {
  act(ui.choice);
  update({ scoring: null, studying: false, shopping: false, moved: false });
}

const letGo = () => update({ choice: new Choice(state.offers), scoring: null, studying: false, shopping: false, hint: null });
const turn = (back) => mayTurn() && choosing((choice) => choice.turn(back));

function fit() {
  ownView = null;
  ui.moved = true;
  frame();
}

board.makeMovable();
board.onMove = () => ((ownView = board.view), (ui.moved = true));
board.element.addEventListener("click", (event) => {
  const matrix = board.element.getScreenCTM();
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(matrix.inverse());
  const away = ([cx, cy]) => Math.max(Math.abs(x - (cx + 0.5) * TILE), Math.abs(y - (cy + 0.5) * TILE));
  const [nearest] = ui.choice.targets.sort((one, other) => away(one) - away(other));
  const named = event.target.dataset.cell?.split(",").map(Number);
  if (named || (nearest && away(nearest) <= TILE / 2 + NEAR / matrix.a)) choosing((choice) => choice.choose(named ?? nearest));
  else update({ choice: new Choice(state.offers, ui.choice.action), scoring: null, studying: false });
});

const CLICKS = {
  hand: () => turn(),
  rotate: () => turn(),
  buy: () => (ui.shopping || ui.choice.action ? letGo() : update({ shopping: true })),
  hint: () => send("hint"),
  undo: () => send("undo"),
  anew: () => (state.result ? send("new") : ((byId("sure").returnValue = ""), byId("sure").showModal(), markDeafControls())),
  closer: () => board.zoom(1 / 1.4),
  further: () => board.zoom(1.4),
  fit,
  trouble: () => complain(),
};
for (const [id, act] of Object.entries(CLICKS)) byId(id).addEventListener("click", act);
byId("sure").addEventListener("close", () => (byId("anew").blur(), byId("sure").returnValue && send("new")));

const BUTTON_KEYS = { b: "buy", h: "hint", u: "undo", f: "fit", "+": "closer", "=": "closer", "-": "further" };
const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [1, -1], ArrowDown: [1, 1] };

addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (!ui || event.altKey || event.ctrlKey || event.metaKey || byId("sure").open) return;
  if (key in ARROWS) (choosing((choice) => choice.step(...ARROWS[key])), document.activeElement.blur());
  else if (key.toLowerCase() === "r") turn(event.shiftKey);
  else if (key === "Escape") letGo();
  else if (event.repeat) return;
  else if (key.toLowerCase() in BUTTON_KEYS) byId(BUTTON_KEYS[key.toLowerCase()]).click();
  else if (/^[1-9]$/.test(key)) byId("cards").children[key - 1]?.click();
  else if (key !== "Enter" || target.closest("button, a, summary")) return;
  else if (ui.choice.needsOrigin && ui.choice.cursor) choosing((choice) => choice.choose(choice.cursor));
  else (document.querySelector(".hinted") ?? byId("cards").firstChild)?.click();
  event.preventDefault();
});
new ResizeObserver(() => ui && frame()).observe(board.element);
send("state");
