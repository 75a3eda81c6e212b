// Shows `state`, which the server sent, and `ui`, which is what the player has done with it since.

const LEAST_VIEW = 5; // cells across
const BUTTONS = 40; // pixels at the foot of the board
const LEAST_TILE = 46; // pixels, for a tile that is being tried

function button(className, act, ...children) {
  const element = html("button", className, ...children);
  element.type = "button";
  element.addEventListener("click", act);
  return element;
}

const mayTurn = () => ui.choice.rotations.length > 1 && Boolean(ui.choice.cell || (!ui.choice.action && ui.choice.rot in state.hand));
const tried = () => ui.pointed ?? ui.choice.ready.find(hasCell);
const inset = ([x, y], kind) => svg("rect", { x: x * TILE + 5, y: y * TILE + 5, width: TILE - 10, height: TILE - 10, rx: 8, class: kind });

// The figures on a tile that is being turned would be in the wrong places.
function figuresWith(offer) {
  const stays = !offer || state.tiles.some((tile) => same(cellOf(tile), cellOf(offer)) && tile.art === offer.art);
  return state.figures.filter((figure) => stays || !same(cellUnder(figure), cellOf(offer)));
}

function targetMarks() {
  const { choice } = ui;
  const lying = new Set(state.tiles.map((tile) => String(cellOf(tile))));
  const fitting = new Set(choice.placed.filter(({ rot }) => choice.action || rot === choice.rot).map((offer) => String(cellOf(offer))));
  return choice.targets.filter((cell) => !same(cell, choice.cell)).map((cell) => {
    const isLying = lying.has(String(cell));
    const mark = inset(cell, `target ${isLying ? "lying fits" : fitting.has(String(cell)) && !choice.cell ? "fits" : ""}`);
    for (const [name, value] of Object.entries({ role: "button", "aria-label": `cell ${cell}`, "data-cell": cell })) mark.setAttribute(name, value);
    return mark;
  });
}

function drawBoard() {
  const { choice, scoring } = ui;
  const offer = tried();
  const lastLaid = new Map(state.steps.filter(({ laid }) => laid).map(({ seat, laid }) => [seat, laid]));
  const marks = [...[...lastLaid].map(([seat, cell]) => inset(cell, `last seat-${seat}`)), ...targetMarks()];
  if (offer) marks.push(tilePicture(offer, "trying"), square(cellOf(offer), "option"));
  if (choice.origin ?? choice.cursor) marks.push(square(choice.origin ?? choice.cursor, "moved"));
  const meant = (ui.pointed ? [ui.pointed] : choice.ready.filter((each) => same(cellUnder(each.concerns ?? {}), choice.cell))).flatMap((each) => each.concerns ?? []);
  marks.push(...meant.map(({ x, y }) => svg("circle", { cx: x, cy: y, r: 27, class: "ring" })));
  board.draw({
    tiles: state.tiles.filter((tile) => !same(cellOf(tile), choice.origin)),
    figures: [...figuresWith(offer), ...(scoring?.gone ?? []), ...(ui.pointed?.figure ? [ui.pointed.figure] : [])],
    marks,
    scoring: scoring?.payment,
    inPassing: !ui.studying,
  });
}

// The view follows the game until the player moves it, and closes in on a tile that would be too small to judge.
function frame() {
  const whole = board.around(state.tiles.map(cellOf), LEAST_VIEW, 1.2, BUTTONS);
  const width = board.element.clientWidth;
  const focus = ui.studying ? scoringCells(ui.scoring.payment) : ui.choice.cell ? [ui.choice.cell] : [];
  if (focus.length && width / (ownView ?? whole).span < LEAST_TILE && !ui.moved) {
    const close = board.around(focus, 1, 0.7);
    return board.look({ ...close, span: Math.max(close.span, width / (1.3 * LEAST_TILE)) });
  }
  const { x, y, span } = ownView ?? whole;
  const hidden = ([cx, cy]) => Math.abs(cx + 0.5 - x) > span / 2 || Math.abs(cy + 0.5 - y) > (span * board.shape) / 2;
  board.look(focus.some(hidden) && !ui.moved ? { ...board.around(focus, 1, 0), span } : { x, y, span });
}

function offerCard(offer, index) {
  const { art, x = 0, y = 0, figure, concerns, leaves } = offer;
  const figures = [...(hasCell(offer) ? figuresWith(offer) : []), ...(figure ? [figure] : [])].filter((each) => same(cellUnder(each), [x, y]));
  const ring = concerns ? [svg("circle", { cx: concerns.x, cy: concerns.y, r: 27, class: "ring" })] : [];
  const drawn = (each) => figurePicture({ ...each, name: "" }, leaves && same(cellOf(each), cellOf(concerns)) ? "leaving" : "");
  const cross = leaves ? [svg("path", { d: `M${concerns.x - 19} ${concerns.y - 19}l38 38m0-38l-38 38`, class: "ring" })] : [];
  const viewBox = [x * TILE - 14, y * TILE - 14, TILE + 28, TILE + 28].join(" ");
  const picture = art ? [svg("svg", { viewBox, "aria-hidden": true }, tilePicture({ art, x, y }), ...ring, ...figures.map(drawn), ...cross)] : [];
  const card = button("button card", () => send("move", { move: offer.move }), ...picture, html("span", "", offer.label), ...offer.sets_off.map((words) => html("small", "", words)));
  if (index < 9) card.append(html("kbd", "", String(index + 1)));
  card.classList.toggle("hinted", offer === ui.hinted);
  const point = (at) => () => hasCell(offer) && ui.pointed !== at && ((ui.pointed = at), drawBoard());
  for (const event of ["pointermove", "focus"]) card.addEventListener(event, point(offer));
  for (const event of ["pointerleave", "blur"]) card.addEventListener(event, point(null));
  return card;
}

function actionCard({ id, name, price, text, refusal }) {
  const card = button("button card action", () => update({ choice: new Choice(state.offers, id), shopping: false }), `${name} · ${price}`);
  if (refusal) card.append(html("small", "", refusal));
  return Object.assign(card, { title: text, disabled: Boolean(refusal) });
}

const replayLink = (game, className, words) => Object.assign(html("a", className, words), { href: `replay${location.search}&game=${game}`, target: "_blank" });

function cards() {
  if (state.waiting === "handover") return [button("button card weighty", () => send("handover"), `I am ${state.seats[state.decider].name}: show my hand`)];
  if (state.waiting === "computer") return ui.halted ? [button("button card", () => send("answer"), "Try again")] : [];
  if (state.waiting === "over") {
    const replay = replayLink(state.game, "button card", "Watch the replay");
    return [replay, button("button card weighty", () => send("new"), "Play again")];
  }
  return ui.shopping ? state.actions.map(actionCard) : ui.choice.ready.map(offerCard);
}

function prompt() {
  const { choice } = ui;
  if (state.waiting === "over") return "Choose a scoring to see what it counted.";
  if (state.waiting === "computer") return ui.halted ? "" : "Thinking…";
  if (state.waiting === "handover") return `Pass the screen to ${state.seats[state.decider].name}. ${state.teams.length ? "The other team looks" : "The others look"} away.`;
  if (ui.shopping) return "What will you buy?";
  const action = state.actions.find(({ id }) => id === choice.action);
  const turning = mayTurn() ? "Click or tap the tile to turn it. " : "";
  if (!action) return choice.cell && choice.rot in state.hand ? `${turning}Choose how to lay it.` : state.prompt + (!state.offers.some(({ move }) => move.rule || move.take_home) ? "" : choice.cell || !choice.targets.length ? " Choose a move below." : " Choose a marked tile.");
  const next = choice.ready.length ? turning : choice.origin ? "Choose where it goes." : "Choose a tile.";
  return `${action.name} costs ${action.price}. ${next}`;
}

function showTurn() {
  const { choice } = ui;
  const seat = state.seats[state.decider];
  const art = (!choice.action && state.hand[choice.rot]) || state.tile;
  byId("who").replaceChildren(...(state.result ? [state.result] : [badge(state.decider), ` ${seat.name}`]));
  byId("left").textContent = state.result ? "" : `${state.left} ${state.left === 1 ? "tile" : "tiles"} left`;
  byId("prompt").textContent = prompt();
  byId("hand").replaceChildren(...(art ? [svg("svg", { viewBox: "0 0 100 100" }, tilePicture({ art, x: 0, y: 0 }))] : []));
  byId("hand").hidden = !art;
  byId("cards").replaceChildren(...cards());
  byId("rotate").disabled = !mayTurn();
  byId("hint").disabled = state.waiting !== "person";
  byId("undo").disabled = !state.can_undo;
  const buying = Boolean(ui.shopping || choice.action);
  Object.assign(byId("buy"), { hidden: !state.sells, disabled: state.waiting !== "person", textContent: buying ? "Buy nothing" : "Buy" });
  byId("buy").setAttribute("aria-pressed", buying);
}

function scoringRow(scoring) {
  const entry = paymentRow("button", scoring.payment);
  entry.setAttribute("aria-current", scoring === ui.scoring);
  entry.addEventListener("click", () => {
    const again = ui.studying && scoring === ui.scoring;
    update({ scoring: again ? null : scoring, studying: !again, moved: false });
    for (const part of [byId("news"), board.element]) part.scrollIntoView({ block: "nearest" });
  });
  return (scoring.rows.push(entry), entry);
}

// What applies now comes first: the hint, the action or the rule that asks. Then what has happened since a person's last move.
function showNews() {
  const fresh = ui.studying ? [ui.scoring] : scorings.filter(({ step }) => step >= state.news_from);
  const rule = fresh.length === 1 ? [html("p", "quiet", fresh[0].payment.rule)] : [];
  const { seat, text } = state.steps.at(-1);
  const action = state.actions.find(({ id }) => id === ui.choice.action);
  const urgent = ui.studying ? [] : ui.hint ? [`Hint: ${ui.hint.text}.`] : action ? [action.text] : ui.shopping ? state.actions.map(({ name, text }) => `${name}: ${text}`) : state.asking;
  const heading = fresh.length > 1 ? [html("h2", "", `What has just happened: ${fresh.length} entries`)] : [];
  const last = state.result ? [] : [html("p", "", ...(seat === null ? [] : [badge(seat), " "]), text)];
  byId("news").replaceChildren(...urgent.map((words) => html("p", "", words)), ...(fresh.length ? [...heading, ...fresh.map(scoringRow), ...rule] : last));
  for (const scoring of scorings) {
    scoring.rows = scoring.rows.filter((entry) => entry.isConnected);
    for (const entry of scoring.rows) entry.setAttribute("aria-current", scoring === ui.scoring);
  }
}

function seatItem({ name, team, score, home, tokens }, seat) {
  const figures = home.map(({ art, name, count }) => {
    const item = html("span", count ? "" : "none", svg("svg", { viewBox: "-25 -27 50 50", role: "img", "aria-label": name }, svg("use", { href: `#${art}` })), String(count));
    return Object.assign(item, { title: `${name}: ${count} at home` });
  });
  const line = row("div", badge(seat), name, String(score).replace("-", "−"));
  line.lastChild.classList.add("score");
  const item = html("li", "", line, html("div", "home", ...figures, ...[team, tokens].filter(Boolean).map((words) => html("span", "held", words))));
  item.setAttribute("aria-current", !state.result && seat === state.decider);
  return item;
}

function teamSection({ heading, tasks, hidden }) {
  const unseen = hidden ? [html("li", "quiet", `${hidden} ${hidden === 1 ? "task is" : "tasks are"} secret.`)] : [];
  return html("section", "", html("h2", "", heading), html("ul", "", ...tasks.map(([task, done]) => taskRow(task, done)), ...unseen));
}

function gameRow({ game, over, scores, tasks }) {
  const points = scores.map((score, seat) => `${state.seats[seat]?.name} ${score}`).join(", ");
  const words = `${over ? "" : "Left unfinished. "}${tasks.length ? `Task points: Team A ${tasks[0]}, Team B ${tasks[1]}. Game points: ` : ""}${points}`;
  return row("li", html("span", "when", game), words, replayLink(game, "", "Replay"));
}

// What changes only when the server has spoken. The newest step comes first.
function showTable() {
  const told = state.steps.map(({ turn, text }, step) => [
    row("li", html("span", "when", turn ?? ""), html("span", "told", text), ""),
    ...scorings.filter((scoring) => scoring.step === step).map((scoring) => html("li", "", scoringRow(scoring))),
  ]);
  const hints = (state.hints ?? []).map((hint, rank) => {
    const entry = row("button", "", hint.text, rank ? `${hint.value} points` : "best");
    entry.addEventListener("click", () => (takeHint(hint), board.element.scrollIntoView({ block: "nearest" })));
    return html("li", "", entry);
  });
  byId("seats").replaceChildren(...state.seats.map(seatItem));
  byId("teams").replaceChildren(...state.teams.map(teamSection));
  byId("feed").replaceChildren(...told.reverse().flat());
  byId("hints").replaceChildren(...hints);
  byId("advice").hidden = !hints.length;
  byId("games").replaceChildren(...state.games.map(gameRow));
  byId("shelf").hidden = !state.games.length;
}

function update(changes = {}) {
  Object.assign(ui, { pointed: null }, changes);
  main.classList.toggle("studying", Boolean(ui.studying));
  showTurn();
  showNews();
  drawBoard();
  frame();
  markDeafControls();
}
