"use strict";

const alphabet = new Intl.Collator("en", { numeric: true });

// Cells without a value go last, whichever way the column is sorted.
function sortBy(heading) {
  const table = heading.closest("table");
  const numeric = heading.classList.contains("number");
  const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  const keyed = [...table.tBodies[0].rows].map((row) => {
    const cell = row.cells[heading.cellIndex];
    const text = cell.textContent === "–" ? undefined : cell.textContent;
    return { row, key: numeric ? cell.dataset.order : text };
  });
  keyed.sort((a, b) => {
    if (a.key === undefined || b.key === undefined) return (a.key === undefined) - (b.key === undefined);
    return direction * (numeric ? a.key - b.key : alphabet.compare(a.key, b.key));
  });
  table.tBodies[0].append(...keyed.map(({ row }) => row));
  for (const other of table.tHead.rows[0].cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  sortDownload(table);
}

// The file has a line for each row. Lines beyond those that the page shows stay at its end.
function sortDownload(table) {
  const link = table.closest(".table").querySelector("a[download]");
  const [kind, content] = (link.dataset.unsorted ??= link.href).split(",");
  const lines = atob(content).split("\r\n");
  const shown = [...table.tBodies[0].rows].map((row) => lines[row.dataset.line]);
  link.href = `${kind},${btoa([lines[0], ...shown, ...lines.slice(shown.length + 1)].join("\r\n"))}`;
}

// The sheet is set closer until it fits a laptop's screen.
const sheet = document.getElementById("sheet");
for (const density of innerWidth >= 1000 ? ["compact", "tight"] : []) {
  if (sheet.getBoundingClientRect().bottom + scrollY > Math.max(innerHeight, 700) - 8) sheet.classList.add(density);
}

function unfold(hash) {
  const target = document.getElementById(hash.slice(1));
  if (target instanceof HTMLDetailsElement) target.open = true;
}
addEventListener("hashchange", () => unfold(location.hash));
for (const link of document.querySelectorAll('a[href^="#"]')) link.addEventListener("click", () => unfold(link.hash)); // the address may be there already
unfold(location.hash);

document.getElementById("print-sheet").addEventListener("click", () => {
  document.body.classList.add("sheet-only");
  window.print();
});

for (const heading of document.querySelectorAll(".table th")) heading.addEventListener("click", () => sortBy(heading));

let folded = [];
addEventListener("beforeprint", () => {
  folded = [...document.querySelectorAll("details:not([open])")];
  folded.forEach((each) => (each.open = true));
});
addEventListener("afterprint", () => {
  folded.forEach((each) => (each.open = false));
  document.body.classList.remove("sheet-only");
});
