// Lets the reader sort and filter each table. Without scripts, the tables are simply whole.
"use strict";

const MIN_ROWS_TO_FILTER = 6;
const UNITS = { s: 1000, KiB: 2 ** 10, MiB: 2 ** 20, GiB: 2 ** 30 };
const collator = new Intl.Collator("en", { numeric: true });

// The number that a cell starts with, in milliseconds or bytes if it has such a unit. Else NaN.
function numberIn(text) {
  const [, digits, unit] = /^([-+]?\d+\.?\d*(?:e[-+]?\d+)?)(?: (\w+))?/.exec(text) ?? [];
  return Number(digits) * (UNITS[unit] ?? 1);
}

// In either direction, numbers come before words, and so before the cases without a time.
function compareCells(one, other, direction) {
  const [a, b] = [numberIn(one), numberIn(other)];
  if (Number.isNaN(a) !== Number.isNaN(b)) return Number.isNaN(a) ? 1 : -1;
  return direction * (a - b || collator.compare(one, other));
}

// Each click goes on from ascending to descending, and back to the report's own order.
function sortBy(header, rows, table) {
  const order = { ascending: "descending", descending: null, null: "ascending" }[header.ariaSort];
  for (const each of table.tHead.rows[0].cells) each.ariaSort = each === header ? order : null;
  const text = (row) => row.cells[header.cellIndex].textContent;
  const direction = order === "ascending" ? 1 : -1;
  const sorted = [...rows];
  if (order) sorted.sort((a, b) => compareCells(text(a), text(b), direction));
  table.tBodies[0].append(...sorted);
}

function makeSortable(table, rows) {
  for (const header of table.tHead.rows[0].cells) {
    const button = document.createElement("button");
    button.append(...header.childNodes);
    button.addEventListener("click", () => sortBy(header, rows, table));
    header.append(button);
  }
}

// Lets "32x8" find 32×8.
function searchable(text) {
  return text.toLowerCase().replaceAll("×", "x");
}

// A row stays if it has every word that was typed.
function filterRows(rows, query) {
  const words = searchable(query).split(/\s+/);
  for (const row of rows) {
    const text = searchable([...row.cells].map((cell) => cell.textContent).join(" "));
    row.hidden = !words.every((word) => text.includes(word));
  }
  return rows.filter((row) => !row.hidden).length;
}

function makeFilterable(table, rows) {
  const filter = document.createElement("div");
  const input = document.createElement("input");
  const count = document.createElement("output");
  filter.className = "filter";
  input.type = "search";
  input.placeholder = input.ariaLabel = "Filter rows";
  input.addEventListener("input", () => {
    const shown = filterRows(rows, input.value);
    count.value = input.value ? `${shown} of ${rows.length} rows` : "";
  });
  filter.append(input, count);
  table.parentElement.before(filter);
}

for (const table of document.querySelectorAll("table")) {
  const rows = [...table.tBodies[0].rows];
  if (rows.length > 1) makeSortable(table, rows);
  if (rows.length >= MIN_ROWS_TO_FILTER) makeFilterable(table, rows);
}
