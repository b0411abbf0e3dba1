// @ts-check
// Adds sorting and searching to a page that is whole without them.
const body = /** @type {HTMLTableSectionElement} */ (document.querySelector("tbody"));
const search = /** @type {HTMLInputElement} */ (document.getElementById("search"));
const shown = /** @type {HTMLElement} */ (document.getElementById("shown"));
const headings = [...document.querySelectorAll("th")];
const rows = [...body.rows];
const searched = "td:not(:has(code)), code, .place";
const texts = rows.map(row => [...row.querySelectorAll(searched)].map(part => part.textContent).join(" ").toLowerCase());
const collator = new Intl.Collator("en", { numeric: true });

/** @param {HTMLTableCellElement} a @param {HTMLTableCellElement} b @returns {number} */
function compare(a, b) {
  if (a.dataset.rank) return Number(a.dataset.rank) - Number(b.dataset.rank);
  return collator.compare(a.firstChild?.textContent ?? "", b.firstChild?.textContent ?? "");
}

/** @param {number} column */
function sortBy(column) {
  const sign = headings[column].getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const heading of headings) heading.removeAttribute("aria-sort");
  headings[column].setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  body.replaceChildren();
  for (const row of [...rows].sort((a, b) => sign * compare(a.cells[column], b.cells[column]))) body.append(row);
}

function filter() {
  const words = search.value.toLowerCase().split(/\s+/);
  rows.forEach((row, i) => { row.hidden = !words.every(word => texts[i].includes(word)); });
  const count = rows.filter(row => getComputedStyle(row).display !== "none").length;
  shown.textContent = `${count.toLocaleString("en")} of ${rows.length.toLocaleString("en")} shown`;
}

headings.forEach((heading, column) => {
  const button = document.createElement("button");
  button.append(...heading.childNodes);
  button.addEventListener("click", () => sortBy(column));
  heading.append(button);
});
document.addEventListener("input", filter);
document.getElementById("finder")?.removeAttribute("hidden");
filter();
