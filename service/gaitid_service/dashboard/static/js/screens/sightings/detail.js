import { api } from "../../lib/api.js";
import { DIRECTIONS } from "../../lib/contexts.js";
import { fill, h } from "../../lib/dom.js";
import { on } from "../../lib/events.js";
import { duration, sentence } from "../../lib/format.js";

import { href, redraw } from "../../lib/router.js";

import { can } from "../../lib/session.js";
import { dateAndClock, when } from "../../lib/time.js";
import { standing, verdict } from "../../lib/verdict.js";
import { button } from "../../ui/buttons.js";
import { badge, card, facts, lines, notice, page } from "../../ui/surfaces.js";
import { table } from "../../ui/table.js";
import { mark, sightingBadges, verdictBadge } from "../../ui/verdicts.js";
import { placeHold } from "../admin/holds.js";
import { personLink } from "../people/parts.js";
import { replayHref } from "../replay/links.js";
import { loopedPass } from "../replay/loop.js";
import { explanation } from "./explanation.js";
import { reviewActions } from "./review.js";

function decisionCard(sighting) {
  const directions = new Set(sighting.cycles.map(({ context }) => DIRECTIONS[context]));
  return card(
    { title: "Decision as made" },
    facts([
      ["Decision", verdictBadge(verdict(sighting, sighting.person_name))],
      ["Length", duration(sighting.end - sighting.start)],
      ["Gait cycles", sighting.cycles.length],
      ["Direction", [...directions].join("; ")],
      ["Model", `Version ${sighting.model_version}, gallery revision ${sighting.gallery_revision}`],
      ["Threshold", sighting.threshold?.toFixed(2)],
      [
        "Alert",
        sighting.alert_id &&
          h("a", { href: href(`/alerts/${sighting.alert_id}`) }, "This pass raised an alert"),
      ],
    ]),
  );
}

function reviewEntry({ verdict: outcome, person_name, note, by, time }) {
  const what = outcome === "reassigned" && person_name ? `Reassigned to ${person_name}` : sentence(outcome);
  return h("li", h("span.grow", lines(h("strong", what), note)), h("small", `${by}, `, when(time)));
}

function candidatesCard(sighting, compare) {
  const columns = [
    ["Person", ({ person_id, name }) => personLink(person_id, name)],
    ["Score", ({ score }) => h("span.number", score.toFixed(1))],
    sighting.recorded && [
      "",
      ({ person_id, name }) =>
        h(
          "span.row",
          button("Compare", () => compare(person_id, name), { kind: "quiet" }),
        ),
    ],
  ];
  const unnamed = sighting.decision !== "match";
  return card(
    { title: "Candidates" },
    unnamed &&
      notice(
        "warn",
        "Nobody was matched. These people are only the nearest, and the walker may be none of them.",
      ),
    table(columns, sighting.candidates.slice(0, 5)),
  );
}

export default async function sightingScreen({ id, signal }) {
  const sighting = await api.get(`/sightings/${id}`);

  on("erasure", signal, redraw);
  on("identity", signal, (event) => event.sighting_id === id && event.final && !sighting.final && redraw());

  const comparison = h("div.stack");
  async function compare(personId, name) {
    const title = personId === sighting.person_id ? `Why ${name}` : `Compared with ${name}`;
    fill(comparison, card({ title }, await explanation(sighting, personId)));
    comparison.scrollIntoView({ block: "nearest" });
  }
  if (sighting.person_id && sighting.final) await compare(sighting.person_id, sighting.person_name);

  const hold = async () => (await placeHold(sighting)) && redraw();
  const shown = standing(sighting);
  const heading = {
    title: h(
      "span.row.tight",
      mark(shown),
      sighting.identity_id ? personLink(sighting.identity_id, shown.text) : shown.text,
    ),
    back: { label: "Sightings", href: href("/sightings") },
    lead: [
      `${sighting.sensor} · ${dateAndClock(sighting.start)}`,
      sightingBadges(sighting),
      sighting.held && badge("Legal hold", "info", "lock"),
      sighting.enrollment_id && badge("Enrolled", "good", "check"),
    ],
    actions: [
      can("act") && sighting.final && !sighting.erased && reviewActions(sighting),
      !sighting.held && button("Hold", hold, { symbol: "lock" }),
      button("Replay", replayHref(sighting), { symbol: "replay", kind: "primary" }),
    ],
  };
  return page(
    heading,
    h(
      "div.columns",
      h("div.stack", loopedPass(sighting, signal), comparison),
      h(
        "div.stack",
        !sighting.erased && decisionCard(sighting),
        sighting.reviews.length > 0 &&
          card({ title: "Reviews" }, h("ul.entries", sighting.reviews.map(reviewEntry))),
        sighting.candidates.length > 0 && candidatesCard(sighting, compare),
      ),
    ),
  );
}
