import { download } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { on } from "../../lib/events.js";
import { duration } from "../../lib/format.js";
import { loadNames, nameOf } from "../../lib/names.js";
import { href } from "../../lib/router.js";
import { when } from "../../lib/time.js";
import { coalesce } from "../../lib/timing.js";
import { DECISIONS, standing } from "../../lib/verdict.js";
import { button, iconButton } from "../../ui/buttons.js";
import { field } from "../../ui/fields.js";
import { choiceFilter, filterBar, noMatches, sensorFilter, timeFilters } from "../../ui/filters.js";
import { personPicker } from "../../ui/person-picker.js";
import { emptyState, page } from "../../ui/surfaces.js";
import { listing } from "../../ui/table.js";
import { mark, sightingBadges } from "../../ui/verdicts.js";
import { replayHref } from "../replay/links.js";

const REVIEWS = {
  none: "Not reviewed",
  confirmed: "Confirmed",
  rejected: "Rejected",
  reassigned: "Reassigned",
};

export const sightingHref = ({ id }) => href(`/sightings/${id}`);

function walker(sighting) {
  const shown = standing(sighting);
  return h("a.subject", { href: sightingHref(sighting) }, mark(shown), h("span.clip", shown.text));
}

const COLUMNS = [
  ["Walker", walker],
  ["Confidence", (sighting) => standing(sighting).detail],
  ["Sensor", ({ sensor }) => sensor],
  ["Seen", ({ start }) => when(start)],
  ["Length", ({ start, end }) => duration(end - start)],
  ["Notes", (sighting) => sightingBadges(sighting).length > 0 && h("span.row", sightingBadges(sighting))],
  ["", (sighting) => h("span.row", iconButton("Replay", "replay", replayHref(sighting)))],
];

export default async function sightings({ query, signal }) {
  const personId = query.get("person_id");
  if (personId) await loadNames([personId]);
  const chosen = personId && { id: personId, name: nameOf(personId) };
  const filters = filterBar(
    query,
    () => list.reload(),
    field("Person", personPicker("person_id", { chosen, placeholder: "Anyone" })),
    sensorFilter(),
    choiceFilter("Decision", "decision", DECISIONS),
    choiceFilter("Review", "review", REVIEWS),
    timeFilters(),
  );
  const list = listing({
    path: "/sightings",
    query: filters.values,
    columns: COLUMNS,
    link: sightingHref,
    empty: () =>
      filters.active()
        ? noMatches()
        : emptyState("walk", "No sightings yet", "Every pass that a sensor sees is listed here."),
  });
  // Not on every pass: rows that move under the pointer get the wrong one opened.
  on("correction erasure", signal, coalesce(1, list.freshen));
  await list.reload();

  const actions = [
    button("Refresh", list.reload, { symbol: "refresh" }),
    button("Export CSV", () => download("/sightings/export", filters.values()), { symbol: "download" }),
  ];
  return page({ title: "Sightings", actions }, filters.element, list.element);
}
