import { api } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { plural } from "../../lib/format.js";
import { href } from "../../lib/router.js";
import { sensors } from "../../lib/sensors.js";
import { can } from "../../lib/session.js";
import { moment } from "../../lib/time.js";
import { button } from "../../ui/buttons.js";
import { formDialog } from "../../ui/dialog.js";
import { field, input } from "../../ui/fields.js";
import { badge, simulatedBadge, tabs } from "../../ui/surfaces.js";
import { toast } from "../../ui/toast.js";
import { delayedBadge } from "../../ui/verdicts.js";

export const KINDS = {
  unknown: "Unknown person",
  tagged: "Tagged person",
  "not-allowed": "Not allowed here",
  presence: "Someone present",
  offline: "Sensor offline",
};
export const KIND_SYMBOLS = {
  unknown: "question",
  tagged: "person",
  "not-allowed": "lock",
  presence: "walk",
  offline: "offline",
};

export const alertHref = ({ id }) => href(`/alerts/${id}`);
export const alertTitle = ({ kind, person_name }) => [KINDS[kind], person_name].filter(Boolean).join(": ");

export const alertTabs = (current) =>
  tabs(
    [
      { label: "To acknowledge", href: href("/alerts") },
      { label: "All alerts", href: href("/alerts", { all: 1 }) },
      { label: "Rules", href: href("/alerts/rules") },
    ],
    current,
  );

export const alertBadges = (alert) =>
  [
    alert.passes > 1 && badge(plural(alert.passes, "pass", "passes")),
    delayedBadge(alert),
    alert.escalated_at && badge("Escalated", "bad", "warning"),
    alert.resolved_at && badge("Back online", "good", "check"),
    simulatedBadge(sensors.get(alert.sensor_id)),
  ].filter(Boolean);

export async function acknowledge(alert) {
  const onSubmit = ({ note }) => api.post(`/alerts/${alert.id}/acknowledge`, { note: note || undefined });
  const done = await formDialog(
    { title: "Acknowledge this alert", submit: "Acknowledge", onSubmit },
    h("p", `${alertTitle(alert)} · ${alert.sensor} · ${moment(alert.time)}`),
    field("Note (optional)", input("note", { placeholder: "What you found or did" })),
  );
  if (done) toast("Alert acknowledged");
}

export const acknowledgeButton = (alert, kind) =>
  can("act") &&
  !alert.acknowledged_at &&
  button("Acknowledge", () => acknowledge(alert), { symbol: "check", kind });
