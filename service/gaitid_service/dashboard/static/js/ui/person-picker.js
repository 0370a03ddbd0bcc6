import { api } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { coalesce, newestOnly } from "../lib/timing.js";

const SUGGESTIONS = 6;
let pickers = 0;

/** A search box that puts the chosen person's id in the form under `name`. `onPick` gets the person. */
export function personPicker(
  name,
  { chosen, required, except, placeholder = "Search by name", onPick } = {},
) {
  const id = `people-${++pickers}`;
  const value = h("input", { type: "hidden", name, value: chosen?.id });
  const list = h("ul", { id, role: "listbox", hidden: true });
  const box = h("input", {
    role: "combobox",
    autocomplete: "off",
    "aria-controls": id,
    placeholder,
    required,
  });
  const search = newestOnly((q) => api.get("/people", { q, limit: SUGGESTIONS }));
  let [people, active] = [[], 0];

  function show(found, index = 0) {
    [people, active] = [found ?? [], index];
    const option = (person, at) =>
      h(
        "li",
        {
          id: `${id}-${at}`,
          role: "option",
          "aria-selected": `${at === active}`,
          onclick: (event) => pick(person, event),
        },
        h("span.clip", person.name),
        h("small.number", person.external_id),
      );
    fill(list, people.length ? people.map(option) : found && h("li.muted", "Nobody found"));
    list.hidden = !found;
    box.ariaExpanded = `${!list.hidden}`;
    box.setAttribute("aria-activedescendant", people.length ? `${id}-${active}` : "");
  }

  function pick(person, event) {
    event.preventDefault();
    [box.value, value.value] = onPick ? ["", ""] : [person.name, person.id];
    box.setCustomValidity("");
    show(null);
    value.dispatchEvent(new Event("input", { bubbles: true }));
    onPick?.(person);
  }

  const suggest = coalesce(0.15, async () => {
    const { items } = await search(box.value);
    if (document.activeElement === box && !value.value) show(items.filter((person) => person.id !== except));
  });

  box.addEventListener("input", () => {
    value.value = "";
    box.setCustomValidity(box.value ? "Choose a person from the list." : "");
    suggest();
  });
  box.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && people.length) show(people, (active + step + people.length) % people.length);
    else if (step) suggest();
    else if (event.key === "Enter" && people.length) pick(people[active], event);
    else if (event.key === "Escape" && !list.hidden) show(null);
    else return;
    event.preventDefault();
  });
  box.addEventListener("blur", () => list.closest("dialog") || show(null)); // in a dialog, closing would move its buttons
  list.addEventListener("mousedown", (event) => event.preventDefault());
  box.value = chosen?.name ?? "";
  show(null);
  return h("div.picker", box, value, list);
}
