import { api } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { newestOnly } from "../lib/timing.js";
import { button } from "./buttons.js";
import { notice } from "./surfaces.js";

const PAGE_SIZE = 50;
const WIDE_COLUMNS = 4;

function row(columns, item, link) {
  const cells = columns.map(([label, cell]) => h("td", { "data-label": label }, cell(item)));
  const href = link?.(item);
  if (!href) return h("tr", cells);
  // A convenience for the mouse: the row always holds a real link as well.
  const onclick = (event) => event.target.closest("a, button") || location.assign(href);
  return h("tr.linked", { onclick }, cells);
}

/** `columns` are pairs of a heading and a function from an item to its cell; false ones are left out. */
export function table(columns, items, link) {
  const shown = columns.filter(Boolean);
  return h(
    "table",
    { class: shown.length >= WIDE_COLUMNS && "wide" },
    h(
      "thead",
      h(
        "tr",
        shown.map(([label]) => h("th", { scope: "col" }, label || h("span.unseen", "Actions"))),
      ),
    ),
    h(
      "tbody",
      items.map((item) => row(shown, item, link)),
    ),
  );
}

/**
 * A table of one of the service's lists, a page at a time. `query()` gives its filters, and `prepare`
 * fetches whatever the cells need beyond the items.
 */
export function listing({ path, query = () => ({}), columns, empty, link, prepare, bare }) {
  const element = h(bare ? "div.listing" : "div.listing.card");
  const fetchPage = newestOnly(async (cursor) => {
    const page = await api.get(path, { ...query(), cursor, limit: PAGE_SIZE });
    await prepare?.(page.items);
    return page;
  });
  let paged = false;
  let listed = [];

  function show(items, next) {
    listed = items;
    const more = async () => {
      const page = await fetchPage(next);
      paged = true;
      show([...items, ...page.items], page.next);
      element.querySelectorAll("tbody tr")[items.length]?.querySelector("a, button")?.focus();
    };
    fill(
      element,
      items.length ? table(columns, items, link) : empty(),
      next && h("footer", button("Show more", more)),
    );
  }

  async function reload() {
    try {
      const page = await fetchPage();
      paged = false;
      show(page.items, page.next);
    } catch (error) {
      fill(element, notice("bad", error.message, button("Try again", reload)));
    }
  }

  /** Takes in news, unless that would pull rows from under someone who is working through them. */
  const freshen = () => paged || element.querySelector(":focus-visible") || reload();

  /** Changes one item's row where it stands. Returns whether it is listed. */
  function revise(id, changes) {
    const index = listed.findIndex((item) => item.id === id);
    const old = element.querySelectorAll("tbody tr")[index];
    if (!old) return false;
    const focused = old.contains(document.activeElement);
    const fresh = row(columns.filter(Boolean), Object.assign(listed[index], changes), link);
    old.replaceWith(fresh);
    if (focused) fresh.querySelector("a").focus();
    return true;
  }

  return { element, reload, freshen, revise };
}
