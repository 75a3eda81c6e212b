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
}

for (const heading of document.querySelectorAll("thead th")) heading.addEventListener("click", () => sortBy(heading));

for (const button of document.querySelectorAll(".print-card")) {
  button.addEventListener("click", () => {
    document.body.classList.add("card-only");
    button.parentElement.classList.add("chosen");
    window.print();
  });
}

addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((each) => (each.open = true)));
addEventListener("afterprint", () => {
  document.querySelectorAll(".card-only, .chosen").forEach((each) => each.classList.remove("card-only", "chosen"));
});
