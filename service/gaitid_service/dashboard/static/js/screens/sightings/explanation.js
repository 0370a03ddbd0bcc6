import { api } from "../../lib/api.js";
import { DIRECTIONS } from "../../lib/contexts.js";
import { h } from "../../lib/dom.js";
import { sentence } from "../../lib/format.js";
import { badge, notice } from "../../ui/surfaces.js";
import { table } from "../../ui/table.js";

function amount(value, unit) {
  const text = unit === "degrees" ? `${value.toFixed(1)}°` : `${value.toFixed(unit === "s" ? 2 : 1)} ${unit}`;
  return h("span.number", text);
}

const comparisons = (heading, items) =>
  items.length > 0 &&
  table(
    [
      [heading, ({ measure }) => sentence(measure)],
      ["This pass", ({ observed, unit }) => amount(observed, unit)],
      ["Enrolled", ({ enrolled, unit }) => amount(enrolled, unit)],
    ],
    items,
  );

/** The measures for and against a person, and the enrolled directions that they came from. */
export async function explanation(sighting, personId) {
  if (!sighting.recorded)
    return notice("neutral", "This pass's recording has been deleted, so it cannot be compared.");
  try {
    const { agree, differ, contexts } = await api.get(`/sightings/${sighting.id}/explanation`, {
      person_id: personId,
    });
    const shares = Object.entries(contexts)
      .filter(([, share]) => share >= 0.005)
      .sort(([, a], [, b]) => b - a);
    return [
      h("div.stack.comparisons", comparisons("Agrees most", agree), comparisons("Differs most", differ)),
      !differ.length && h("p.muted", "No measure counts against this person."),
      h("h3", "Enrolled directions drawn on"),
      h(
        "div.row",
        shares.map(([label, share]) => badge(`${DIRECTIONS[label]} · ${Math.round(share * 100)}%`)),
      ),
    ];
  } catch (error) {
    return notice("neutral", error.message);
  }
}
