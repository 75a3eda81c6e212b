"use strict";

const TILE = 100;
const LEAST_VIEW = 6; // cells across
const CLOSE_VIEW = 5;
const game = JSON.parse(document.getElementById("game").textContent);
const last = game.steps.length - 1;
const byId = (id) => document.getElementById(id);
let now = 0;

function html(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

function svg(tag, attributes, title) {
  const element = document.createElementNS(byId("board").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  if (title) element.appendChild(svg("title", {})).textContent = title;
  return element;
}

const picture = ({ art, x, y, name }) => svg("use", { href: `#${art}`, x: x * TILE, y: y * TILE }, name);
const square = ([x, y], kind) => svg("rect", { x: x * TILE, y: y * TILE, width: TILE, height: TILE, class: kind });
const signed = (points) => (points === null ? "" : `${["−", "", "+"][Math.sign(points) + 1]}${Math.abs(points)}`);
const badge = (seat) => html("span", `seat seat-${seat}`, String(seat + 1));
const row = (tag, first, words, value) => html(tag, "row", first, html("span", "words", words), html("span", "value", value));

// A step holds only the cells that it changes, and a cell without art has been emptied.
function tilesAt(step) {
  const tiles = new Map();
  for (const { changes } of game.steps.slice(0, step + 1)) {
    for (const tile of changes) tiles.set(`${tile.x},${tile.y}`, tile);
  }
  return [...tiles.values()].filter((tile) => tile.art);
}

function frame(cells, least, margin) {
  const [across, down] = [0, 1].map((axis) => {
    const places = cells.map((cell) => cell[axis]);
    const [low, high] = [Math.min(...places), Math.max(...places) + 1];
    const size = Math.max(least, high - low + 2 * margin);
    return { from: (low + high - size) / 2, size };
  });
  const rim = Math.max(across.size, down.size) / 20; // for the cells' numbers
  const view = [across.from - rim, down.from - rim, across.size + rim, down.size + rim];
  byId("board").setAttribute("viewBox", view.map((length) => length * TILE).join(" "));
  byId("axes").setAttribute("font-size", rim * TILE * 0.5);
  byId("axes").replaceChildren(
    ...numbered(across).map((x) => label(x, x + 0.5, down.from - rim / 2)),
    ...numbered(down).map((y) => label(y, across.from - rim / 2, y + 0.5)),
  );
}

// The cells in view along one axis: on a large board, only some.
function numbered({ from, size }) {
  const cells = Array.from({ length: Math.floor(size) }, (_, index) => Math.round(from) + index);
  return cells.filter((cell) => cell % Math.ceil(size / 16) === 0);
}

function label(number, x, y) {
  const text = svg("text", { x: x * TILE, y: y * TILE });
  text.textContent = String(number).replace("-", "−");
  return text;
}

// With an option, the board is the one that the mover saw, with the tile where the option would put it.
function drawBoard(option) {
  const step = game.steps[now];
  const shown = option ? now - 1 : now;
  const tiles = tilesAt(shown).filter(({ x, y }) => String([x, y]) !== String(option?.origin));
  const figures = game.steps[shown].figures.filter((figure) => !(option && figure.gone));
  const scored = new Map(step.payments.flatMap(({ cells }) => cells.map((cell) => [String(cell), cell])));
  const marks = option
    ? [picture(option), square([option.x, option.y], "option")]
    : [...(step.cell ? [...scored.values()].map((cell) => square(cell, "scored")) : []), ...(step.cell ? [square(step.cell, "moved")] : [])];
  const standing = [...figures, ...(option?.figure ? [option.figure] : [])].map(({ art, x, y, name, gone }) =>
    svg("use", { href: `#${art}`, x, y, class: gone ? "figure gone" : "figure" }, name),
  );
  byId("tiles").replaceChildren(...tiles.map(picture));
  byId("marks").replaceChildren(...marks);
  byId("figures").replaceChildren(...standing);
  const focus = option ? [option.x, option.y] : step.cell;
  const options = step.options.filter((each) => each.art);
  if (focus && byId("zoom").getAttribute("aria-pressed") === "true") frame([focus], CLOSE_VIEW, 0);
  else frame([...tilesAt(now), ...options].map(({ x, y }) => [x, y]), LEAST_VIEW, 0.2);
}

function outline(cells) {
  drawBoard();
  byId("marks").replaceChildren(...cells.map((cell) => square(cell, "scored")));
}

// Pointing at a row, or moving the focus to it, shows it on the board.
function pointable(button, point) {
  for (const event of ["pointerenter", "focus", "click"]) button.addEventListener(event, point);
  button.addEventListener("click", () => byId("board").scrollIntoView({ block: "nearest" })); // on a phone it is far above
  for (const event of ["mouseleave", "blur"]) button.addEventListener(event, () => drawBoard());
  return html("li", "", button);
}

function fill(id, items) {
  byId(id).replaceChildren(...items);
  byId(id).closest("section").hidden = !items.length;
}

function tellTeams(step) {
  step.hands.forEach((hand, team) => {
    byId(`task-points-${team}`).textContent = hand.points;
    const rows = hand.tasks.map(([task, done]) => {
      const { name, text, points } = game.tasks[task];
      const item = row("li", html("span", "when", done ? "✓" : "○"), `${name}${done ? " (fulfilled)" : ""}: ${text}`, points);
      item.classList.toggle("done", done);
      return item;
    });
    fill(`tasks-${team}`, rows);
  });
}

function tell(step) {
  byId("heading").textContent = step.heading;
  byId("words").replaceChildren(...(step.seat === null ? [] : [badge(step.seat), " "]), step.text);
  byId("hand").replaceChildren(...(step.art ? [picture({ art: step.art, x: 0, y: 0 })] : []));
  byId("hand").toggleAttribute("hidden", !step.art);
  document.querySelectorAll(".score").forEach((score) => (score.textContent = step.scores[score.dataset.seat]));
  fill("payments", step.payments.map((each) => pointable(row("button", badge(each.seat), each.text, signed(each.points)), () => outline(each.cells))));
  fill("options", step.options.map((option) => {
    const button = row("button", "", option.text + (option.chosen ? " (played)" : ""), option.value);
    button.classList.toggle("done", option.chosen);
    return pointable(button, () => drawBoard(option.art ? option : undefined));
  }));
  tellTeams(step);
  for (const entry of document.querySelectorAll("#log button")) entry.setAttribute("aria-current", entry.dataset.step == now);
}

function show(step) {
  now = Math.max(0, Math.min(last, step));
  byId("slider").value = now;
  byId("slider").setAttribute("aria-valuetext", game.steps[now].heading);
  drawBoard();
  tell(game.steps[now]);
}

const MOVES = { Home: () => 0, End: () => last, ArrowLeft: () => now - 1, ArrowRight: () => now + 1 };

addEventListener("keydown", (event) => {
  if (!(event.key in MOVES) || event.target.id === "search" || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  show(MOVES[event.key]());
});
for (const button of document.querySelectorAll("[data-key]")) button.addEventListener("click", () => show(MOVES[button.dataset.key]()));
for (const entry of document.querySelectorAll("#log button")) {
  entry.addEventListener("click", () => {
    show(Number(entry.dataset.step));
    byId("board").scrollIntoView({ block: "nearest" });
  });
}
byId("slider").addEventListener("input", (event) => show(Number(event.target.value)));
byId("zoom").addEventListener("click", (event) => {
  event.target.setAttribute("aria-pressed", event.target.getAttribute("aria-pressed") !== "true");
  drawBoard();
});
byId("search")?.addEventListener("input", (event) => {
  const wanted = event.target.value.trim().toLowerCase();
  for (const item of byId("log").children) item.hidden = !item.textContent.toLowerCase().includes(wanted);
});

const linked = () => show(Number(/^#step-(\d+)$/.exec(location.hash)?.[1] ?? 0));
addEventListener("hashchange", linked);
linked();
