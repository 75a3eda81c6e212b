// Finds the place that an address means: { step, entry, look }, where `look` says what to look at.
// #step-40 is a step, #step-40-2 its second scoring, and #why=… is made by reports/replay/links.py.

function placeOf(address, game) {
  const [, step, entry] = /^#step-(\d+)(?:-(\d+))?$/.exec(address) ?? [];
  if (step) return { step: Number(step), entry: entry && entry - 1 };
  const asked = new URLSearchParams(address.slice(1));
  if (!asked.has("why")) return { step: 0 };
  const about = asked.get("why");
  const seat = asked.has("seat") ? Number(asked.get("seat")) : null;
  const end = { step: game.steps.length - 1 };
  if (!about) return { ...end, look: "This is how the game ended. Click any entry in the list of points to see what earned it." };
  if (about === "comeback") return comeback(game, seat);
  const found = scoringAbout(game, about, seat, asked.has("best")) ?? stepAbout(game, about, seat);
  const task = Object.values(game.tasks).find(({ id }) => about === `task:${id}`);
  return found ?? { ...end, look: task ? `The task “${task.name}” was held but not fulfilled. ${task.text}` : "What the link is about did not come up in this game." };
}

// The seat's own if it has any, and else anybody's.
function preferring(seat, found) {
  const own = found.filter((each) => each.seat === seat);
  return own.length ? own : found;
}

function scoringAbout({ steps, names }, about, seat, best) {
  const all = steps.flatMap(({ payments }, step) => payments.map((payment, entry) => ({ ...payment, step, entry })));
  const found = preferring(seat, all.filter((each) => each.about === about || each.token === about)).sort((one, other) => other.points - one.points);
  if (!found.length) return null;
  const { step, entry, pins, seat: paid } = found[best ? 0 : Math.floor((found.length - 1) / 2)];
  const [kind, name, player] = [about.split(":")[0], about.split(":")[1].replaceAll("-", " "), names[paid]];
  if (kind === "action") return { step, entry, look: `Look at what ${player} buys here, and at what the next step does with it.` };
  if (kind === "task") return { step, entry, look: "The task is fulfilled here. Step back to see how it was built up." };
  if (kind === "rule" || (kind === "token" && step < steps.length - 1)) return { step, entry, look: `The rule acts here for ${player}${found.length > 1 ? `, one of ${found.length} times` : ""}. Look at the bright tiles.` };
  const which = found.length === 1 ? "the only scoring" : `${best ? "the highest" : "a middling one"} of ${found.length} scorings`;
  return { step, entry, look: `This is ${which} of ${player}'s ${name}.${pins?.length ? " The numbers on the board are what each thing paid." : ""}` };
}

function stepAbout({ steps, names }, about, seat) {
  const [found] = preferring(seat, steps.map((each, step) => ({ ...each, step })).filter((each) => each.about.includes(about)));
  if (!found) return null;
  const what = about.startsWith("tile:") ? "draws the tile here. Look at what it is used for" : "puts the figure here. Look at where it goes";
  return { step: found.step, look: `${names[found.seat]} ${what}, and at the other moves on offer.` };
}

function comeback({ steps, names }, seat) {
  const final = steps.at(-1).scores;
  const winner = seat ?? final.indexOf(Math.max(...final));
  const behind = steps.map(({ scores }) => Math.max(...scores) - scores[winner]);
  const most = Math.max(...behind);
  return { step: behind.lastIndexOf(most), look: `Here ${names[winner]} is ${most} points behind. Look in the list of points at what comes after.` };
}
