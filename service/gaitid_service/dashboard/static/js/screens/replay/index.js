import { api } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { duration } from "../../lib/format.js";
import { go, href } from "../../lib/router.js";
import { sensors } from "../../lib/sensors.js";
import { can } from "../../lib/session.js";
import { fromInput, now, toInput, when } from "../../lib/time.js";
import { button, iconButton } from "../../ui/buttons.js";
import { confirmDialog, formDialog } from "../../ui/dialog.js";
import { checkboxes, field, form, input, pair } from "../../ui/fields.js";
import {
  filterBar,
  noMatches,
  sensorFilter,
  sensorOptions,
  timeField,
  timeFilters,
} from "../../ui/filters.js";
import { card, emptyState, page, simulatedBadge } from "../../ui/surfaces.js";
import { listing } from "../../ui/table.js";
import { toast } from "../../ui/toast.js";

const playHref = (scope) => href("/replay/play", scope);

function rangeCard() {
  function onSubmit({ since, until }, data) {
    const range = { since: fromInput(since), until: fromInput(until) };
    if (range.until <= range.since) throw new Error("The end must come after the start.");
    go("/replay/play", { ...range, sensor: data.getAll("sensor") });
  }
  return card(
    { title: "Replay a time range" },
    form(
      { submit: "Replay", onSubmit },
      pair(
        timeField("From", "since", { required: true, value: toInput(now() - 900) }),
        timeField("Until", "until", { required: true, value: toInput(now() + 60) }),
      ),
      checkboxes("Sensors", "sensor", sensorOptions(), [], "Leave all unticked for every sensor."),
    ),
  );
}

async function importRecording() {
  const imported = await formDialog(
    {
      title: "Import a recording",
      submit: "Import",
      onSubmit: ({ file }) => api.upload("/replay/imports", file),
    },
    field(
      "File",
      input("file", { type: "file", required: true }),
      "An exported bundle or a skeleton file. It makes no sightings or alerts.",
    ),
  );
  if (!imported) return;
  imported.warnings.forEach((warning) => toast(warning, "warn"));
  go("/replay/play", { import_id: imported.id });
}

function importsList() {
  const remove = ({ id }) =>
    confirmDialog("Delete this import?", "Its frames are deleted from the service.", "Delete", () =>
      api.delete(`/replay/imports/${id}`).then(list.reload),
    );
  const list = listing({
    path: "/replay/imports",
    bare: true,
    empty: () => h("p.muted", "Import an exported bundle or a skeleton file to replay it here."),
    columns: [
      ["Imported", ({ id, created_at }) => h("a", { href: playHref({ import_id: id }) }, when(created_at))],
      ["Length", ({ since, until }) => duration(until - since)],
      can("act") && [
        "",
        (item) =>
          h(
            "span.row",
            iconButton("Delete", "trash", () => remove(item)),
          ),
      ],
    ],
  });
  return list;
}

export default async function recordings({ query }) {
  const link = ({ id }) => playHref({ session_id: id });
  const filters = filterBar(query, () => sessions.reload(), sensorFilter("sensor_id"), timeFilters());
  const sessions = listing({
    path: "/sessions",
    query: filters.values,
    link,
    empty: () =>
      filters.active()
        ? noMatches()
        : emptyState("replay", "Nothing recorded yet", "A session starts when a sensor sees somebody."),
    columns: [
      [
        "Sensor",
        (session) =>
          h("span.row", h("a.subject", { href: link(session) }, session.sensor), simulatedBadge(session)),
      ],
      ["Started", ({ start }) => when(start)],
      ["Length", ({ start, end }) => duration(end - start)],
    ],
  });
  const imports = importsList();
  await Promise.all([sessions.reload(), imports.reload()]);

  const upload = can("act") && button("Import", importRecording, { symbol: "upload" });
  return page(
    { title: "Replay" },
    h(
      "div.columns",
      h("div.stack", filters.element, sessions.element),
      h(
        "div.stack.first-on-phone",
        sensors.size > 0 && rangeCard(),
        card({ title: "Imported recordings", actions: upload }, imports.element),
      ),
    ),
  );
}
