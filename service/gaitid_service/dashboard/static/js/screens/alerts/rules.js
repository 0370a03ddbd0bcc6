import { api } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { duration, plural } from "../../lib/format.js";
import { href } from "../../lib/router.js";
import { sensors } from "../../lib/sensors.js";
import { can } from "../../lib/session.js";
import { button, iconButton } from "../../ui/buttons.js";
import { confirmDialog } from "../../ui/dialog.js";
import { badge, emptyState, lines, page } from "../../ui/surfaces.js";
import { listing } from "../../ui/table.js";
import { mark } from "../../ui/verdicts.js";
import { describeHours } from "./hours.js";
import { alertTabs, KIND_SYMBOLS, KINDS } from "./parts.js";
import { editRule } from "./rule-form.js";

function subject({ name, kind, tags, person_ids, enabled }) {
  const who = [...tags, person_ids.length > 0 && plural(person_ids.length, "person", "people")]
    .filter(Boolean)
    .join(", ");
  const detail = KINDS[kind] + (who && `${kind === "not-allowed" ? ", except" : ":"} ${who}`);
  return h(
    "span.subject",
    mark({ tone: enabled ? "info" : "neutral", symbol: KIND_SYMBOLS[kind] }),
    lines(name, detail),
  );
}

export default async function rules() {
  const edit = async (rule) => (await editRule(rule)) && list.reload();
  const remove = ({ id, name }) =>
    confirmDialog(
      "Delete this rule?",
      `“${name}” will raise no more alerts. Its past alerts stay.`,
      "Delete",
      () => api.delete(`/alert-rules/${id}`).then(list.reload),
    );
  const list = listing({
    path: "/alert-rules",
    empty: () =>
      emptyState(
        "bell",
        "No rules yet",
        "A rule raises an alert for an unknown or tagged person, anyone out of hours, or a sensor that goes offline.",
      ),
    columns: [
      ["Rule", subject],
      ["Sensors", ({ sensor_ids }) => sensor_ids.map((id) => sensors.get(id)?.name).join(", ") || "All"],
      ["Hours", ({ hours }) => describeHours(hours)],
      [
        "Escalates",
        ({ escalate_seconds }) => (escalate_seconds ? `After ${duration(escalate_seconds)}` : "Never"),
      ],
      ["State", ({ enabled }) => (enabled ? badge("On", "good", "check") : badge("Off", "neutral", "dash"))],
      can("act") && [
        "",
        (rule) =>
          h(
            "span.row",
            iconButton("Edit", "edit", () => edit(rule)),
            iconButton("Delete", "trash", () => remove(rule)),
          ),
      ],
    ],
  });
  await list.reload();
  const actions = can("act") && button("New rule", () => edit(), { symbol: "plus", kind: "primary" });
  return page({ title: "Alerts", actions }, alertTabs(href("/alerts/rules")), list.element);
}
