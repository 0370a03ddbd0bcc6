import { api } from "../../lib/api.js";
import { fill, h } from "../../lib/dom.js";
import { plural, splitTags } from "../../lib/format.js";
import { loadNames, nameOf } from "../../lib/names.js";
import { button } from "../../ui/buttons.js";
import { formDialog } from "../../ui/dialog.js";
import { checkbox, checkboxes, field, input, pair, select } from "../../ui/fields.js";
import { sensorOptions } from "../../ui/filters.js";
import { personPicker } from "../../ui/person-picker.js";
import { meter, notice } from "../../ui/surfaces.js";
import { hoursEditor } from "./hours.js";
import { KINDS } from "./parts.js";

const NEW_RULE = {
  kind: "unknown",
  enabled: true,
  sensor_ids: [],
  tags: [],
  person_ids: [],
  hours: [],
  group_seconds: 60,
  offline_seconds: 60,
  escalate_seconds: 300,
};
const ABOUT_PEOPLE = ["tagged", "not-allowed"];
const ABOUT_STRANGERS = ["unknown", "not-allowed"];
const MEANINGS = {
  unknown: "A pass ends, and the walker is like nobody enrolled.",
  tagged: "Somebody with one of these tags, or one of these people, is named.",
  "not-allowed":
    "Anyone passes, named or unknown, who has none of these tags and is not one of these people.",
  presence: "Anyone is seen at all, even a runner who gives no decision.",
  offline: "A sensor stops delivering frames.",
};

const number = (name, value, attributes) =>
  input(name, { type: "number", min: 0, step: "any", value, ...attributes });

function peopleField(ids) {
  const chosen = h(
    "div.row",
    ids.map((id) => checkbox("person_ids", nameOf(id), true, id)),
  );
  const onPick = ({ id, name }) => chosen.append(checkbox("person_ids", name, true, id));
  return h("div.stack.close", field("People", personPicker("picked", { onPick })), chosen);
}

function previewOf({ alerts, passes, by_day, by_sensor }) {
  const most = Math.max(1, ...by_day.map((day) => day.alerts));
  const weekday = (date) =>
    new Date(`${date}T12:00`).toLocaleDateString(undefined, { weekday: "short", day: "numeric" });
  return [
    notice(
      "info",
      `Last week this rule would have raised ${plural(alerts, "alert")}${passes ? ` for ${plural(passes, "pass", "passes")}` : ""}.`,
    ),
    alerts > 0 &&
      h(
        "div.bars",
        by_day.map((day) => [
          h("small", weekday(day.date)),
          meter(day.alerts / most),
          h("small", day.alerts),
        ]),
      ),
    alerts > 0 && h("small", by_sensor.map((each) => `${each.sensor}: ${each.alerts}`).join(" · ")),
  ];
}

/** Resolves with the saved rule, or with undefined if cancelled. */
export async function editRule(rule = NEW_RULE) {
  await loadNames(rule.person_ids);
  const hours = hoursEditor(rule.hours);
  const kind = select("kind", KINDS, rule.kind);
  const [meaning, preview] = [h("span"), h("div.stack.close", { role: "status" })];
  const parts = [
    [ABOUT_PEOPLE, field("Tags", input("tags", { value: rule.tags.join(", ") }), "Separated by commas.")],
    [ABOUT_PEOPLE, peopleField(rule.person_ids)],
    [
      ABOUT_STRANGERS,
      checkbox(
        "include_doubtful",
        "Also when the pass ends undecided (catches more strangers, and unnamed staff too)",
        rule.include_doubtful,
      ),
    ],
    [
      ["unknown", "presence", ...ABOUT_PEOPLE],
      field("Group passes within (seconds)", number("group_seconds", rule.group_seconds)),
    ],
    [["offline"], field("Offline for (seconds)", number("offline_seconds", rule.offline_seconds))],
  ];
  function showKind() {
    meaning.textContent = MEANINGS[kind.value];
    parts.forEach(([kinds, element]) => (element.hidden = !kinds.includes(kind.value)));
    fill(preview);
  }
  kind.onchange = showKind;
  showKind();

  function read(data) {
    const aboutPeople = ABOUT_PEOPLE.includes(kind.value);
    const seconds = (name) => (data.get(name) ? Number(data.get(name)) : undefined);
    return {
      name: data.get("name") || undefined,
      kind: kind.value,
      enabled: data.has("enabled"),
      sensor_ids: data.getAll("sensor_ids"),
      tags: aboutPeople ? splitTags(data.get("tags")) : [],
      person_ids: aboutPeople ? [...new Set(data.getAll("person_ids"))] : [],
      include_doubtful: ABOUT_STRANGERS.includes(kind.value) && data.has("include_doubtful"),
      hours: hours.read(),
      group_seconds: seconds("group_seconds"),
      offline_seconds: seconds("offline_seconds"),
      escalate_seconds: Math.round(data.get("escalate_minutes") * 60) || null,
    };
  }
  async function showPreview() {
    const reply = api.post("/alert-rules/preview", read(new FormData(kind.form)));
    fill(preview, await reply.then(previewOf, (error) => notice("bad", error.message)));
    kind.form.lastElementChild.scrollIntoView({ block: "nearest" });
  }
  const onSubmit = (_, data) =>
    rule.id ? api.put(`/alert-rules/${rule.id}`, read(data)) : api.post("/alert-rules", read(data));

  return formDialog(
    { title: rule.id ? "Edit rule" : "New rule", submit: "Save", onSubmit },
    field("Name", input("name", { value: rule.name, required: true })),
    field("Alert on", kind, meaning),
    parts.slice(0, 3).map(([, element]) => element),
    checkboxes(
      "Sensors",
      "sensor_ids",
      sensorOptions(),
      rule.sensor_ids,
      "Leave all unticked for every sensor.",
    ),
    hours.element,
    pair(
      parts.slice(3).map(([, element]) => element),
      field(
        "Escalate after (minutes)",
        number("escalate_minutes", rule.escalate_seconds && rule.escalate_seconds / 60, {
          placeholder: "Never",
        }),
      ),
    ),
    h(
      "div.row.spread",
      checkbox("enabled", "Rule is on", rule.enabled),
      button("Preview last week", showPreview, { symbol: "clock" }),
    ),
    preview,
  );
}
