import { api } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { on } from "../../lib/events.js";
import { href } from "../../lib/router.js";
import { when } from "../../lib/time.js";
import { coalesce } from "../../lib/timing.js";
import { button, iconButton } from "../../ui/buttons.js";

import { choiceFilter, filterBar, noMatches, sensorFilter, timeFilters } from "../../ui/filters.js";
import { badge, emptyState, lines, notice, page } from "../../ui/surfaces.js";
import { listing } from "../../ui/table.js";
import { mark } from "../../ui/verdicts.js";
import { replayHref } from "../replay/links.js";
import {
  acknowledgeButton,
  alertBadges,
  alertHref,
  alertTabs,
  alertTitle,
  KIND_SYMBOLS,
  KINDS,
} from "./parts.js";

function subject(alert) {
  const symbol = mark({ tone: alert.acknowledged_at ? "neutral" : "bad", symbol: KIND_SYMBOLS[alert.kind] });
  return h(
    "a.subject",
    { href: alertHref(alert) },
    symbol,
    lines(h("span.clip", alertTitle(alert)), alert.rule_name),
  );
}

const state = ({ acknowledged_at, acknowledged_by, note }) =>
  acknowledged_at ? lines(`Acknowledged by ${acknowledged_by}`, note) : badge("Open", "bad", "bell");

export default async function alerts({ query, signal }) {
  const all = query.has("all");
  const filters = filterBar(
    query,
    () => list.reload(),

    sensorFilter(),
    choiceFilter("Kind", "kind", KINDS),
    timeFilters(),
  );
  const nothing = all
    ? emptyState("bell", "No alerts yet", "Alerts that your rules raise are kept here.")
    : emptyState(
        "check",
        "Nothing to acknowledge",
        "New alerts appear here, and at the top of every screen.",
      );
  const list = listing({
    path: "/alerts",
    query: () => ({ ...filters.values(), acknowledged: all ? null : false }),
    link: alertHref,
    empty: () => (filters.active() ? noMatches() : nothing),
    columns: [
      ["Alert", subject],
      ["Sensor", ({ sensor }) => sensor],
      ["Seen", ({ time }) => when(time)],
      ["Notes", (alert) => alertBadges(alert).length > 0 && h("span.row", alertBadges(alert))],
      all && ["State", state],
      [
        "",
        (alert) => h("span.row", acknowledgeButton(alert), iconButton("Replay", "replay", replayHref(alert))),
      ],
    ],
  });
  const freshen = coalesce(0.2, list.freshen);
  on("alert erasure", signal, ({ change }) => (change === "acknowledged" ? list.reload() : freshen()));
  const [rules] = await Promise.all([api.all("/alert-rules"), list.reload()]);

  return page(
    { title: "Alerts" },
    alertTabs(href("/alerts", { all: all ? 1 : null })),
    !rules.some(({ enabled }) => enabled) &&
      notice("warn", "No rule is on, so no alert will be raised.", button("Rules", href("/alerts/rules"))),
    filters.element,
    list.element,
  );
}
