// The board of a replay and of the play page, and the rows that tell of points. Users' words only ever become text nodes.

const TILE = 100;
const byId = (id) => document.getElementById(id);

function html(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

function svg(tag, attributes, ...children) {
  const element = document.createElementNS(byId("board").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

const titled = (name) => (name ? [svg("title", {}, name)] : []);
const tilePicture = ({ art, x, y, name }, kind = "") => svg("use", { href: `#${art}`, x: x * TILE, y: y * TILE, class: kind }, ...titled(name));
const figurePicture = ({ art, x, y, name }, kind = "") => svg("use", { href: `#${art}`, x, y, class: `figure ${kind}` }, ...titled(name));
const square = ([x, y], kind) => svg("rect", { x: x * TILE, y: y * TILE, width: TILE, height: TILE, class: kind });
const cellOf = ({ x, y }) => [x, y];
const cellUnder = ({ x, y }) => [Math.floor(x / TILE), Math.floor(y / TILE)];
const same = (one, other) => String(one) === String(other);
const signed = (points) => (points === null ? "" : `${["−", "", "+"][Math.sign(points) + 1]}${Math.abs(points)}`);
const badge = (seat) => html("span", `seat seat-${seat}`, String(seat + 1));
const row = (tag, first, words, value) => html(tag, "row", first, html("span", "words", words), html("span", "value", value));
const paymentRow = (tag, { seat, text, points }) => row(tag, badge(seat), text, signed(points));
const scoringCells = ({ cells, tints = [] }) => [...cells, ...tints.map(cellOf)];

function taskRow({ name, text, terms, points, picture, progress }, done) {
  const item = row("li", html("span", "when", done ? "✓" : "○"), "", points);
  const words = item.querySelector(".words");
  if (picture) words.append(Object.assign(svg("svg", { viewBox: "0 0 100 100", class: "shape", "aria-hidden": true }), { innerHTML: picture })); // our own drawing
  words.append(html("strong", "", `${name}${done ? " (fulfilled)" : ""}: `), text);
  if (progress) words.append(html("div", "progress", `Now: ${progress}.`));
  if (!done) words.append(" ", html("span", "quiet", terms));
  item.classList.toggle("done", done);
  return item;
}

function scoringMarks({ pins = [], rings = [] }) {
  const number = (points) => svg("text", { "font-size": [17, 17, 14, 11][String(points).length] ?? 8 }, String(points).replace("-", "−"));
  const paid = pins.map(([x, y, points]) => svg("g", { class: "pin", transform: `translate(${x} ${y})` }, svg("circle", { r: 13 }), number(points)));
  return [...rings.map(([cx, cy]) => svg("circle", { cx, cy, r: 18, class: "ring" })), ...paid];
}

const board = {
  element: byId("board"),
  view: { x: 0, y: 0, span: 1 }, // the middle in cells, and the cells across the board's width
  onMove() {},

  // With a scoring, the tiles that had no part in it are pale, unless it is shown in passing.
  draw({ tiles, figures, marks = [], scoring, inPassing }) {
    const bright = new Set(scoring && !inPassing ? scoringCells(scoring).map(String) : []);
    const pale = (cell) => (bright.size && !bright.has(String(cell)) ? "pale" : "");
    byId("tiles").replaceChildren(...tiles.map((tile) => tilePicture(tile, pale(cellOf(tile)))));
    byId("marks").replaceChildren(...(scoring?.tints ?? []).map((tint) => tilePicture(tint, "tint")), ...marks);
    byId("figures").replaceChildren(...figures.map((each) => figurePicture(each, `${each.gone ? "gone" : ""} ${pale(cellUnder(each))}`)));
    byId("pins").replaceChildren(...(scoring ? scoringMarks(scoring) : []));
  },

  get shape() {
    return this.element.clientHeight / this.element.clientWidth || 1;
  },

  // The view that holds these cells, with at least `least` cells across its shorter side and `clear` pixels below.
  around(cells, least, margin, clear = 0) {
    const [[x, width], [y, height]] = [0, 1].map((axis) => {
      const places = cells.map((cell) => cell[axis]);
      const [low, high] = [Math.min(...places), Math.max(...places) + 1];
      return [(low + high) / 2, Math.max(least, high - low + 2 * margin)];
    });
    const strip = clear / (this.element.clientWidth || 600);
    const span = Math.max(width, height / (this.shape - strip));
    return { x, y: y + (span * strip) / 2, span };
  },

  look(view = this.view) {
    const { x, y, span } = (this.view = { ...view, span: Math.min(200, Math.max(2, view.span)) });
    const [left, top, height] = [x - span / 2, y - (span * this.shape) / 2, span * this.shape];
    const pixel = span / (this.element.clientWidth || 600);
    const number = (cell, across, down) => svg("text", { x: across * TILE, y: down * TILE }, String(cell).replace("-", "−"));
    const numbered = (from, size) =>
      Array.from({ length: Math.ceil(size) }, (_, index) => Math.round(from + 20 * pixel) + index).filter((cell) => cell % Math.ceil(26 * pixel) === 0);
    this.element.setAttribute("viewBox", [left, top, span, height].map((length) => length * TILE).join(" "));
    byId("pins").style.setProperty("--size", Math.min(1.6, Math.max(1, 65 * pixel)));
    byId("axes").setAttribute("font-size", 11 * pixel * TILE);
    byId("axes").replaceChildren(
      ...numbered(left, span).map((cell) => number(cell, cell + 0.5, top + 9 * pixel)),
      ...numbered(top, height).map((cell) => number(cell, left + 11 * pixel, cell + 0.5)),
    );
  },

  // About a point of the screen, which stays where it is.
  zoom(factor, point) {
    const { x, y, span } = this.view;
    const box = this.element.getBoundingClientRect();
    const shift = (span * (1 - factor)) / box.width;
    const [dx, dy] = point ? [point.x - box.x - box.width / 2, point.y - box.y - box.height / 2] : [0, 0];
    if (span * factor < 2 || span * factor > 200) return;
    this.look({ x: x + dx * shift, y: y + dy * shift, span: span * factor });
    this.onMove();
  },

  // Dragging moves the view, and two fingers or the wheel zoom. The end of a drag is no click.
  makeMovable() {
    const pointers = new Map();
    let travelled = 0;
    const at = (event) => ({ x: event.clientX, y: event.clientY });
    const apart = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);
    this.element.addEventListener("pointerdown", (event) => {
      if (event.isPrimary) (pointers.clear(), (travelled = 0));
      pointers.set(event.pointerId, at(event));
    });
    addEventListener("pointermove", (event) => {
      const [before, now] = [pointers.get(event.pointerId), at(event)];
      if (!before) return;
      pointers.set(event.pointerId, now);
      if ((travelled += apart(before, now)) < 8) return;
      const other = [...pointers.values()].find((each) => each !== now);
      if (other) return this.zoom(apart(before, other) / apart(now, other) || 1, other);
      const { x, y, span } = this.view;
      const pixel = span / this.element.clientWidth;
      this.look({ x: x - (now.x - before.x) * pixel, y: y - (now.y - before.y) * pixel, span });
      this.onMove();
    });
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, (event) => pointers.delete(event.pointerId));
    this.element.addEventListener("click", (event) => travelled >= 8 && event.stopPropagation(), true);
    this.element.addEventListener("wheel", (event) => (event.preventDefault(), this.zoom(Math.exp(Math.sign(event.deltaY) / 8), at(event))), { passive: false });
    this.element.classList.add("movable");
  },
};
