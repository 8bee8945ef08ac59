"use strict";

// Empty cells go last, whichever way the column is sorted.
function sortBy(header) {
  const table = header.closest("table");
  const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of table.querySelectorAll("th")) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");

  const text = (row) => row.cells[header.cellIndex].textContent;
  const number = (row) => parseFloat(text(row).replaceAll(",", "")) || 0;
  const order = header.classList.contains("n")
    ? (a, b) => number(a) - number(b)
    : (a, b) => text(a).localeCompare(text(b), "en", { numeric: true });
  const body = table.tBodies[0];
  body.append(...[...body.rows].sort((a, b) => !text(a) - !text(b) || sign * order(a, b)));
}

// A row stays if it, or its table's caption, has every word, and no word given after a minus sign.
function filterBy(query) {
  const words = query.toLowerCase().split(/\s+/).filter((word) => word && word !== "-");
  const suits = (text) =>
    words.every((word) => (word[0] === "-" ? !text.includes(word.slice(1)) : text.includes(word)));
  let shown = 0;
  for (const article of document.querySelectorAll("article")) {
    const caption = article.querySelector("h3").textContent;
    const rows = [...article.querySelectorAll("tbody tr")];
    for (const row of rows) {
      const cells = [...row.cells].map((cell) => cell.textContent);
      row.hidden = !suits([caption, ...cells].join(" ").toLowerCase());
      shown += !row.hidden;
    }
    article.hidden = rows.every((row) => row.hidden);
  }
  for (const section of document.querySelectorAll("#tables section")) {
    section.hidden = words.length > 0 && !section.querySelector("article:not([hidden])");
  }
  document.getElementById("count").value = `${shown} of ${document.querySelectorAll("article tbody tr").length} rows`;
}

for (const button of document.querySelectorAll("th button")) {
  button.addEventListener("click", () => sortBy(button.parentElement));
}
const filter = document.getElementById("filter");
filter.addEventListener("input", () => filterBy(filter.value));
filterBy(filter.value);
