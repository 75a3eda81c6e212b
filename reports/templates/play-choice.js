// A move in the making. The server lists every legal move; this narrows the list by action, origin, cell and rotation.

const unique = (items) => [...new Map(items.map((item) => [String(item), item])).values()];
const hasCell = (offer) => "x" in offer;

class Choice {
  constructor(offers, action = null) {
    this.offers = offers.filter(({ move }) => (move.action ?? null) === action);
    this.action = action;
    this.origin = this.cell = this.cursor = null;
    this.rot = this.rotations[0];
    if (this.targets.length === 1 && !this.needsOrigin) this.choose(this.targets[0]);
  }

  get needsOrigin() {
    return !this.origin && this.offers.some((offer) => offer.origin);
  }

  get placed() {
    return this.offers.filter((offer) => hasCell(offer) && (!this.origin || same(offer.origin, this.origin)));
  }

  get here() {
    return this.placed.filter((offer) => same(cellOf(offer), this.cell));
  }

  // The cells that can be chosen now.
  get targets() {
    return unique(this.needsOrigin ? this.offers.map((offer) => offer.origin) : this.placed.map(cellOf));
  }

  get rotations() {
    return unique((this.cell ? this.here : this.placed).map((offer) => offer.rot)).sort();
  }

  // The moves that one more click makes.
  get ready() {
    return [...this.offers.filter((offer) => !hasCell(offer)), ...this.here.filter((offer) => offer.rot === this.rot)];
  }

  // Choosing the chosen cell again turns the tile.
  choose(cell) {
    if (this.needsOrigin) return void (this.origin = cell);
    if (same(cell, this.cell)) return this.turn();
    this.cell = cell;
    if (!this.rotations.includes(this.rot)) this.turn();
  }

  turn(back = false) {
    const order = back ? this.rotations.reverse() : this.rotations;
    this.rot = order.find((rot) => (back ? rot < this.rot : rot > this.rot)) ?? order[0];
  }

  // Across the board by columns, or down it by rows.
  step(axis, by) {
    const order = this.targets.sort((one, other) => one[axis] - other[axis] || one[1 - axis] - other[1 - axis]);
    const from = order.findIndex((cell) => same(cell, this.needsOrigin ? this.cursor : this.cell));
    const next = order.at(from < 0 ? Math.min(by, 0) : (from + by) % order.length);
    if (this.needsOrigin) this.cursor = next;
    else if (next && !same(next, this.cell)) this.choose(next);
  }

  static leadingTo(offers, offer) {
    const choice = new Choice(offers, offer.move.action);
    if (hasCell(offer)) Object.assign(choice, { origin: offer.origin, cell: cellOf(offer), rot: offer.rot });
    return choice;
  }
}
