import { download } from "../../lib/api.js";
import { fill, h } from "../../lib/dom.js";
import { on } from "../../lib/events.js";
import { duration, plural } from "../../lib/format.js";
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
  const news = h("span.muted");
  let unseen = 0;
  const countNew = (count) => fill(news, (unseen = count) > 0 && plural(count, "new pass", "new passes"));
  const reload = () => list.reload().then(() => countNew(0));
  const filters = filterBar(
    query,
    reload,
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
  on(
    "correction erasure",
    signal,
    coalesce(1, async () => (await list.freshen()) || countNew(0)),
  );
  on("identity", signal, async ({ sighting_id, final, end, decision, person_id, confidence }) => {
    if (!final) return;
    await loadNames([person_id]);
    const person_name = person_id && nameOf(person_id);
    const changes = { final, end, decision, person_id, person_name, confidence };
    if (!list.revise(sighting_id, changes) && !filters.active()) countNew(unseen + 1);
  });
  await list.reload();

  const actions = [
    news,
    button("Refresh", reload, { symbol: "refresh" }),
    button("Export CSV", () => download("/sightings/export", filters.values()), { symbol: "download" }),
  ];
  return page({ title: "Sightings", actions }, filters.element, list.element);
}
