"use strict";

// The page is whole without this. It only hides and reorders what is there, and never builds markup.
const search = document.getElementById("search");
let filters = {};
const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const collator = new Intl.Collator("en", { numeric: true });

class List {
  constructor(element) {
    this.element = element;
    this.limit = Number(element.dataset.list);
    this.items = [...element.querySelectorAll("[data-item]")];
    this.texts = new Map(this.items.map((item) => [item, fold(item.textContent)]));
    this.isExpanded = false;
    this.more = element.appendChild(Object.assign(document.createElement("button"), { className: "more" }));
    this.none = element.appendChild(Object.assign(document.createElement("p"), { className: "empty" }));
    this.none.textContent = "Nothing here matches.";
    this.more.addEventListener("click", () => {
      this.isExpanded = !this.isExpanded;
      refresh();
    });
    for (const header of element.querySelectorAll("th")) {
      header.addEventListener("click", () => this.sortBy(header));
    }
  }

  sortBy(header) {
    const first = header.classList.contains("text") ? "ascending" : "descending";
    const order = { ascending: "descending", descending: "ascending" }[header.ariaSort] ?? first;
    for (const other of header.parentElement.cells) other.ariaSort = other === header ? order : null;
    const keyOf = (cell) => cell.dataset.sort ?? cell.textContent.trim();
    const keys = new Map(this.items.map((row) => [row, keyOf(row.cells[header.cellIndex])]));
    const sign = order === "ascending" ? 1 : -1;
    this.items.sort((a, b) => sign * collator.compare(keys.get(a), keys.get(b)));
    for (const row of this.items) row.parentElement.append(row);
    refresh();
  }

  // Returns how many items match.
  show(words) {
    let count = 0;
    for (const item of this.items) {
      const isMatch = passesFilters(item) && words.every((word) => this.texts.get(item).includes(word));
      if (isMatch) count += 1;
      item.hidden = !isMatch;
      // Only a screen hides these. Paper has no button to show them.
      item.classList.toggle("folded", count > this.limit && !this.isExpanded);
    }
    this.more.hidden = count <= this.limit;
    this.more.textContent = this.isExpanded ? "Show fewer" : `Show all ${count.toLocaleString("en")}`;
    this.none.hidden = count > 0 || this.items.length === 0;
    if (words.length && count) this.element.closest("details")?.setAttribute("open", "");
    return count;
  }
}

function passesFilters(item) {
  return Object.entries(filters).every(([name, value]) => (item.dataset[name] ?? value) === value);
}

function refresh() {
  const words = fold(search.value).split(/\s+/).filter(Boolean);
  const count = lists.reduce((sum, list) => sum + list.show(words), 0);
  const matches = `${count.toLocaleString("en")} ${count === 1 ? "match" : "matches"}`;
  document.getElementById("matches").textContent = words.length ? matches : "";
  for (const button of filterButtons) {
    button.ariaPressed = String(filters[button.dataset.filter] === button.dataset.value);
  }
  for (const menu of filterMenus) menu.value = filters[menu.dataset.filter] ?? "";
}

function setFilter(name, value) {
  if (value) filters[name] = value;
  else delete filters[name];
  history.replaceState(filters, "");
  refresh();
}

// Back brings the search text again by itself, but only after this script has run.
function restore() {
  filters = history.state ?? filters;
  refresh();
}

const lists = [...document.querySelectorAll("[data-list]")].map((element) => new List(element));
const filterButtons = document.querySelectorAll("button[data-filter]");
const filterMenus = document.querySelectorAll("select[data-filter]");
for (const button of filterButtons) {
  const { filter, value } = button.dataset;
  button.addEventListener("click", () => setFilter(filter, filters[filter] === value ? "" : value));
}
for (const menu of filterMenus) {
  menu.addEventListener("change", () => setFilter(menu.dataset.filter, menu.value));
}
for (const tile of document.querySelectorAll("[data-shows]")) {
  tile.addEventListener("click", (event) => {
    event.preventDefault();
    filters = {};
    search.value = "";
    setFilter(tile.dataset.shows, tile.dataset.value);
    document.querySelector(tile.hash).scrollIntoView();
  });
}
search.addEventListener("input", refresh);
addEventListener("pageshow", () => setTimeout(restore));
addEventListener("beforeprint", () => {
  const closed = document.querySelectorAll("details:not([open])");
  for (const details of closed) details.open = true;
  addEventListener("afterprint", () => closed.forEach((details) => (details.open = false)), { once: true });
});
document.getElementById("finder").hidden = lists.length === 0;
restore();
