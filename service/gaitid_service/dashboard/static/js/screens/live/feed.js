import { api } from "../../lib/api.js";
import { h, refresh } from "../../lib/dom.js";
import { on } from "../../lib/events.js";
import { loadNames } from "../../lib/names.js";
import { href } from "../../lib/router.js";
import { when } from "../../lib/time.js";
import { coalesce } from "../../lib/timing.js";
import { standing } from "../../lib/verdict.js";
import { emptyState } from "../../ui/surfaces.js";
import { delayedBadge, mark } from "../../ui/verdicts.js";

const LENGTH = 30;

function entry(sighting) {
  const shown = standing(sighting);
  const detail = [sighting.sensor, shown.detail, sighting.review].filter(Boolean).join(" · ");
  return h(
    "li",
    h(
      "a",
      { href: href(`/sightings/${sighting.id}`) },
      mark(shown),
      h("span.lines.grow", h("strong.clip", shown.text), h("small.clip", detail)),
      h("small.lines.end", when(sighting.start), delayedBadge(sighting)),
    ),
  );
}

/** The latest sightings: fetched once, then kept up by events, including those missed while disconnected. */
export async function sightingFeed(sensorId, signal) {
  const list = h("ol");
  const recent = new Map();

  function show() {
    const sorted = [...recent.values()].sort((a, b) => b.start - a.start);
    sorted.splice(LENGTH).forEach(({ id }) => recent.delete(id));
    const nothing = h("li", emptyState("walk", "Nothing yet", "Each pass appears here as it happens."));
    refresh(list, sorted.length ? sorted.map(entry) : nothing);
  }
  const showSoon = coalesce(0.3, show);

  async function load() {
    const { items } = await api.get("/sightings", { sensor: sensorId, limit: LENGTH });
    await loadNames(items.flatMap((item) => [item.person_id, item.identity_id]));
    // Names are looked up when shown, so that a renamed or erased person's does not linger on a wall.
    for (const { person_name, identity_name, ...item } of items) {
      if (item.moved && (item.final || !recent.has(item.id))) recent.set(item.id, item);
    }
    show();
  }

  on("identity", signal, (event) => {
    if (!event.moved || (sensorId && event.sensor_id !== sensorId) || recent.get(event.sighting_id)?.final)
      return;
    recent.set(event.sighting_id, { ...event, id: event.sighting_id });
    showSoon();
  });
  on("names", signal, showSoon);
  const loadSoon = coalesce(0.3, load);
  on("correction erasure", signal, loadSoon);
  on("person", signal, ({ change }) => change === "merged" && loadSoon());
  await load();

  const header = h("header", h("h2", "Recent sightings"), h("a", { href: href("/sightings") }, "See all"));
  return h("aside.card.feed", header, list);
}
