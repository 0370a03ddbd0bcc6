import { api } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { sensors } from "../../lib/sensors.js";
import { can } from "../../lib/session.js";
import { fromInput, now, toInput, when } from "../../lib/time.js";
import { button } from "../../ui/buttons.js";
import { confirmDialog, formDialog } from "../../ui/dialog.js";
import { field, input, pair, select } from "../../ui/fields.js";
import { sensorOptions, timeField } from "../../ui/filters.js";
import { badge, emptyState, lines } from "../../ui/surfaces.js";
import { listing } from "../../ui/table.js";
import { adminPage } from "./frame.js";

export function placeHold({ sensor_id, start = now() - 3600, end = now() } = {}) {
  const onSubmit = (values) =>
    api.post("/holds", { ...values, start: fromInput(values.start), end: fromInput(values.end) });
  return formDialog(
    { title: "Place a legal hold", submit: "Place hold", onSubmit },
    h(
      "p.muted",
      "What this sensor saw in this time is kept from retention and erasure until the hold is lifted.",
    ),
    field("Sensor", select("sensor_id", sensorOptions(), sensor_id)),
    pair(
      timeField("From", "start", { required: true, value: toInput(start) }),
      timeField("Until", "end", { required: true, value: toInput(end + 60) }), // the input drops the seconds
    ),
    field(
      "Reason",
      input("reason", { required: true }),
      "A case number is enough. Leave people's names out.",
    ),
  );
}

export default async function holds() {
  const lift = ({ id }) =>
    confirmDialog("Lift this hold?", "Whatever only this hold was keeping will be deleted.", "Lift", () =>
      api.delete(`/holds/${id}`).then(list.reload),
    );
  const list = listing({
    path: "/holds",
    empty: () =>
      emptyState(
        "lock",
        "No legal holds",
        "A hold keeps a sensor's recordings and sightings for a time range, past retention and erasure.",
      ),
    columns: [
      ["Reason", ({ reason }) => h("strong", reason)],
      ["Sensor", ({ sensor }) => sensor],
      ["From", ({ start }) => when(start)],
      ["Until", ({ end }) => when(end)],
      ["Placed by", ({ placed_by, placed_at }) => lines(placed_by, when(placed_at))],
      ["State", ({ lifted_at }) => (lifted_at ? badge("Lifted") : badge("In force", "info", "lock"))],
      can("audit") && [
        "",
        (hold) =>
          !hold.lifted_at &&
          h(
            "span.row",
            button("Lift", () => lift(hold), { kind: "quiet" }),
          ),
      ],
    ],
  });
  await list.reload();
  const place = async () => (await placeHold()) && list.reload();
  return adminPage(
    button("Place a hold", place, { symbol: "lock", kind: "primary", disabled: !sensors.size }),
    list.element,
  );
}
