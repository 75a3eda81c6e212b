const LEAST_VIEW = 6; // cells across
const CLOSE_VIEW = 4;
const game = JSON.parse(byId("game").textContent);
const last = game.steps.length - 1;
const entries = [...document.querySelectorAll("#log button")];
let now = 0;
let chosen = null; // one of the step's payments

// A step holds only the cells that it changes, and a cell without art has been emptied.
function tilesAt(step) {
  const tiles = new Map();
  for (const { changes } of game.steps.slice(0, step + 1)) {
    for (const tile of changes) tiles.set(String(cellOf(tile)), tile);
  }
  return [...tiles.values()].filter((tile) => tile.art);
}

function frame(focus) {
  const all = [...tilesAt(now), ...game.steps[now].options.filter((each) => each.art)].map(cellOf);
  const close = focus.length && byId("zoom").getAttribute("aria-pressed") === "true";
  board.look(close ? board.around(focus, CLOSE_VIEW, 0.5) : board.around(all, LEAST_VIEW, 0.6));
}

function drawStep() {
  const { figures, cell } = game.steps[now];
  const counted = chosen ? scoringCells(chosen) : [];
  board.draw({ tiles: tilesAt(now), figures, marks: cell ? [square(cell, "moved")] : [], scoring: chosen });
  byId("unplayed").hidden = true;
  frame(counted.length ? counted : cell ? [cell] : []);
}

// The board that the mover saw, with the tile where the option would put it.
function drawOption(option) {
  if (!option.art) return drawStep();
  board.draw({
    tiles: tilesAt(now - 1).filter((tile) => !same(cellOf(tile), option.origin)),
    figures: [...game.steps[now - 1].figures.filter(({ gone }) => !gone), ...(option.figure ? [option.figure] : [])],
    marks: [tilePicture(option), square(cellOf(option), "option")],
  });
  byId("unplayed").hidden = option.chosen;
  frame([cellOf(option)]);
}

// Only a pointer that moves shows an option: a list that changes under a resting one does not.
function optionRow(option) {
  const button = row("button", "", option.text + (option.chosen ? " (played)" : ""), option.value);
  button.classList.toggle("done", option.chosen);
  for (const event of ["pointermove", "focus", "click"]) button.addEventListener(event, () => drawOption(option));
  button.addEventListener("click", () => board.element.scrollIntoView({ block: "nearest" })); // on a phone it is far above
  for (const event of ["mouseleave", "blur"]) button.addEventListener(event, drawStep);
  return html("li", "", button);
}

function fill(id, items) {
  byId(id).replaceChildren(...items);
  byId(id).closest("section").hidden = !items.length;
}

function tell(step, look) {
  byId("look").style.visibility = look ? "" : "hidden"; // it keeps its room, or the list would shift
  if (look) Object.assign(byId("look"), { hidden: false, textContent: look });
  byId("heading").textContent = step.heading;
  byId("chosen").replaceChildren(...(chosen ? [paymentRow("div", chosen), html("p", "quiet", chosen.rule)] : []));
  byId("words").replaceChildren(...(step.seat === null ? [] : [badge(step.seat), " "]), step.text + step.secret);
  byId("hand").replaceChildren(...(step.art ? [tilePicture({ art: step.art, x: 0, y: 0 })] : []));
  byId("hand").toggleAttribute("hidden", !step.art);
  document.querySelectorAll(".score").forEach((score) => (score.textContent = step.scores[score.dataset.seat]));
  document.querySelectorAll(".tokens").forEach((held, seat) => (held.textContent = step.tokens[seat]));
  fill("options", step.options.map(optionRow));
  byId("values").textContent = step.values ?? "";
  step.hands.forEach((hand, team) => {
    byId(`task-points-${team}`).textContent = hand.points;
    fill(`tasks-${team}`, hand.tasks.map(([task, done]) => taskRow(game.tasks[task], done)));
  });
}

const paymentOf = ({ dataset }) => game.steps[dataset.step].payments[dataset.entry];

// A step opens on its first scoring, but the end on the whole board.
function show({ step, entry, look }) {
  now = Math.max(0, Math.min(last, step));
  const { payments, heading, turn } = game.steps[now];
  chosen = payments[entry ?? (turn === "end" ? -1 : 0)] ?? null;
  byId("slider").value = now;
  byId("slider").setAttribute("aria-valuetext", heading);
  for (const each of entries) each.setAttribute("aria-current", paymentOf(each) === chosen);
  drawStep();
  tell(game.steps[now], look);
}

function scrollToChosen() {
  const entry = entries.find((each) => paymentOf(each) === chosen);
  if (entry?.offsetParent) byId("log").scrollTop = entry.offsetTop - byId("log").clientHeight / 3;
}

let addressing;
function go(step, entry) {
  show({ step, entry });
  if (entry === undefined) scrollToChosen();
  clearTimeout(addressing); // browsers refuse to change the address as often as a slider moves
  const [left, address] = [location.href, `#step-${now}${entry === undefined ? "" : `-${entry + 1}`}`];
  addressing = setTimeout(() => location.href === left && history.replaceState(null, "", left.split("#")[0] + address), 50);
}

function openAddress() {
  const place = placeOf(location.hash, game);
  clearTimeout(addressing);
  if (place.look) byId("zoom").setAttribute("aria-pressed", true);
  show(place);
  scrollToChosen();
}

const MOVES = { Home: () => 0, End: () => last, ArrowLeft: () => now - 1, ArrowRight: () => now + 1 };

addEventListener("keydown", (event) => {
  if (!(event.key in MOVES) || event.target.id === "search" || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  go(MOVES[event.key]());
});
for (const button of document.querySelectorAll("[data-key]")) button.addEventListener("click", () => go(MOVES[button.dataset.key]()));
for (const entry of entries) entry.addEventListener("click", () => go(Number(entry.dataset.step), Number(entry.dataset.entry)));
byId("slider").addEventListener("input", (event) => go(Number(event.target.value)));
byId("zoom").addEventListener("click", (event) => {
  event.target.setAttribute("aria-pressed", event.target.getAttribute("aria-pressed") !== "true");
  drawStep();
});
byId("search").addEventListener("input", (event) => {
  const wanted = event.target.value.toLowerCase().split(/\s+/).map((word) => word.replace(/(ies|s|y)$/, ""));
  for (const entry of entries) {
    const { seat, text, about, also = "" } = paymentOf(entry);
    const words = `${game.names[seat]} ${text.replace(/ \(.* against .*\)$/, "")} ${about.split(":")[1]} ${also}`.toLowerCase();
    entry.parentElement.hidden = !wanted.every((word) => words.includes(word));
  }
});

// Unseen copies of the longest texts give the box its height, so it cuts none off and never changes.
const texts = game.steps.flatMap(({ text, secret, payments }) => [undefined, ...payments].map((payment) => ({ payment, text: text + secret })));
const lengthOf = ({ payment, text }) => 1.2 * text.length + (payment ? 40 + 1.2 * payment.text.length + payment.rule.length : 0);
for (const { payment, text } of texts.sort((one, other) => lengthOf(other) - lengthOf(one)).slice(0, 25)) {
  const scoring = payment ? [paymentRow("div", payment), html("p", "quiet", payment.rule)] : [];
  byId("now").append(html("div", "longest", html("h2", "", "Turn"), ...scoring, html("p", "", badge(0), " ", text)));
}
addEventListener("hashchange", openAddress);
new ResizeObserver(drawStep).observe(board.element);
openAddress();
