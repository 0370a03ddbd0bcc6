import { api } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { on } from "../../lib/events.js";
import { href, redraw } from "../../lib/router.js";
import { dateAndClock, when } from "../../lib/time.js";
import { standing } from "../../lib/verdict.js";
import { button } from "../../ui/buttons.js";
import { badge, card, facts, page } from "../../ui/surfaces.js";
import { verdictBadge } from "../../ui/verdicts.js";
import { replayHref } from "../replay/links.js";
import { loopedPass } from "../replay/loop.js";
import { sightingHref } from "../sightings/index.js";
import { acknowledgeButton, alertBadges, alertTitle } from "./parts.js";

const MOST_PASSES = 20;

const passEntry = (sighting) =>
  h(
    "li",
    when(sighting.start),
    h("span.grow", verdictBadge(standing(sighting))),
    h("a", { href: sightingHref(sighting) }, "Open sighting"),
  );

export default async function alertScreen({ id, signal }) {
  const alert = await api.get(`/alerts/${id}`);
  const passes = await Promise.all(
    alert.sighting_ids.slice(0, MOST_PASSES).map((each) => api.get(`/sightings/${each}`)),
  );
  on("alert", signal, ({ alert_id }) => alert_id === id && redraw());

  const details = card(
    { title: "Details" },
    facts([
      [
        "State",
        alert.acknowledged_at ? badge("Acknowledged", "good", "check") : badge("Open", "bad", "bell"),
      ],
      ["Rule", alert.rule_name],
      ["Sensor", h("a", { href: href(`/sensors/${alert.sensor_id}`) }, alert.sensor)],
      ["Raised", when(alert.raised_at)],
      alert.escalated_at && ["Escalated", when(alert.escalated_at)],
      alert.resolved_at && ["Back online", when(alert.resolved_at)],
      alert.acknowledged_at && [
        "Acknowledged",
        [when(alert.acknowledged_at), ` by ${alert.acknowledged_by}`],
      ],
      ["Note", alert.note],
    ]),
  );
  const passesTitle = alert.sighting_ids.length > MOST_PASSES ? `The first ${MOST_PASSES} passes` : "Passes";
  return page(
    {
      title: alertTitle(alert),
      back: { label: "Alerts", href: href("/alerts") },
      lead: [`${alert.sensor} · ${dateAndClock(alert.time)}`, alertBadges(alert)],
      actions: [
        button("Replay", replayHref(alert), { symbol: "replay" }),
        acknowledgeButton(alert, "primary"),
      ],
    },
    h(
      "div.columns",
      passes.length > 0 && loopedPass(passes[0], signal),
      h(
        "div.stack",
        details,
        passes.length > 0 && card({ title: passesTitle }, h("ul.entries", passes.map(passEntry))),
      ),
    ),
  );
}
