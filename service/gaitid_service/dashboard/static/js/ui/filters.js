import { h } from "../lib/dom.js";
import { remember } from "../lib/router.js";
import { sensors } from "../lib/sensors.js";
import { fromInput } from "../lib/time.js";
import { coalesce } from "../lib/timing.js";
import { field, input, select } from "./fields.js";
import { emptyState } from "./surfaces.js";

/** Filters that start from the address, keep it up to date and call `onChange` as they are used. */
export function filterBar(query, onChange, ...fields) {
  const element = h("form.filters", { role: "search", onsubmit: (event) => event.preventDefault() }, fields);
  for (const [name, value] of query) {
    const control = element.elements.namedItem(name);
    if (control) control.value = value;
  }
  const typed = () => [...new FormData(element)].filter(([, value]) => value);
  const isTime = (name) => element.elements[name].type === "datetime-local";
  const changed = () => {
    if (!element.isConnected) return;
    remember({ ...Object.fromEntries(query), ...Object.fromEntries(new FormData(element)) });
    onChange();
  };
  element.addEventListener("input", coalesce(0.25, changed));
  // Only a phone shows the summary; elsewhere the filters are always open.
  const open = typed().length > 0 || matchMedia("(width > 760px)").matches;
  return {
    element: h("details.filtering", { open }, h("summary", "Search and filter"), element),
    values: () =>
      Object.fromEntries(typed().map(([name, value]) => [name, isTime(name) ? fromInput(value) : value])),
    active: () => typed().length > 0,
  };
}

export const choiceFilter = (label, name, options, any = "Any") =>
  field(label, select(name, [["", any], ...(Array.isArray(options) ? options : Object.entries(options))]));

export const sensorOptions = () => [...sensors.values()].map(({ id, name }) => [id, name]);

export const sensorFilter = (name = "sensor") => choiceFilter("Sensor", name, sensorOptions());

export const timeField = (label, name, attributes) =>
  field(label, input(name, { type: "datetime-local", max: "9999-12-31T23:59", ...attributes }));

export const timeFilters = () => [timeField("From", "since"), timeField("Until", "until")];

export const noMatches = () => emptyState("search", "Nothing matches", "Try fewer filters.");
