import { api } from "../../lib/api.js";
import { DIRECTIONS } from "../../lib/contexts.js";
import { h, refresh } from "../../lib/dom.js";
import { on } from "../../lib/events.js";
import { duration, plural } from "../../lib/format.js";
import { href, redraw } from "../../lib/router.js";
import { loadSensors, sensors } from "../../lib/sensors.js";
import { can } from "../../lib/session.js";
import { when } from "../../lib/time.js";
import { verdict } from "../../lib/verdict.js";
import { tile } from "../../scene/tiles.js";
import { button } from "../../ui/buttons.js";
import { formDialog } from "../../ui/dialog.js";
import { field, input } from "../../ui/fields.js";
import { card, figures, notice, page, simulatedBadge } from "../../ui/surfaces.js";
import { listing, table } from "../../ui/table.js";
import { statusBadge } from "../../ui/verdicts.js";
import { Camera, runCameras } from "../live/camera.js";
import { READINGS } from "./index.js";

async function rename({ id, name }) {
  const renamed = await formDialog(
    {
      title: "Rename this sensor",
      submit: "Rename",
      onSubmit: (values) => api.patch(`/sensors/${id}`, values).then(loadSensors),
    },
    field("Name", input("name", { value: name, required: true }), "Its history and its token stay with it."),
  );
  if (renamed) redraw();
}

function placementCard({ passes, directions, advice }) {
  const columns = [
    ["Direction", ({ context }) => DIRECTIONS[context]],
    ["Passes", (each) => each.passes],
    ["Usable path", ({ usable_path }) => `${usable_path.toFixed(1)} m`],
    ["Cycles a pass", ({ cycles_per_pass }) => cycles_per_pass.toFixed(1)],
  ];
  return card(
    { title: "Placement", actions: h("small", `From ${plural(passes, "recent pass", "recent passes")}`) },
    advice.map((text) => notice("info", text)),
    !advice.length && passes > 0 && notice("good", "This sensor is well placed."),
    directions.length > 0 && table(columns, directions),
  );
}

export default async function sensorScreen({ id, signal }) {
  const sensor = await api.get(`/sensors/${id}`);
  const outages = listing({
    path: `/sensors/${id}/outages`,
    bare: true,
    empty: () => h("p.muted", "None recorded."),
    columns: [
      ["Fault", ({ kind }) => statusBadge({ status: kind })],
      ["From", ({ start }) => when(start)],
      ["For", ({ start, end }) => (end ? duration(end - start) : "Ongoing")],
    ],
  });
  const [placement] = await Promise.all([api.get(`/sensors/${id}/placement`), outages.reload()]);

  const [health, status] = [h("div"), h("span.health")];
  function showHealth() {
    const current = sensors.get(id) ?? sensor;
    refresh(status, statusBadge(current));
    refresh(health, figures(READINGS.map(([label, read]) => [label, read(current)])));
  }
  on("sensors", signal, showHealth);
  on("sensor", signal, ({ sensor_id }) => sensor_id === id && outages.freshen());
  showHealth();
  const camera = new Camera(sensor, signal, { labelOf: verdict });
  runCameras([camera], signal);

  return page(
    {
      title: sensor.name,
      back: { label: "Sensors", href: href("/sensors") },
      lead: [sensor.sensor_model?.replace("kinect-", "Kinect "), simulatedBadge(sensor)],
      actions: [
        button("Sightings", href("/sightings", { sensor: id }), { symbol: "walk" }),
        button("Recordings", href("/replay", { sensor_id: id }), { symbol: "replay" }),
        can("administer") && button("Rename", () => rename(sensor), { symbol: "edit" }),
      ],
    },
    h(
      "div.columns",
      h(
        "div.stack",
        h("div.looped", tile(sensor.name, [h("h2", "Live"), status], camera.stage)),
        card({ title: "Health" }, health),
      ),
      h("div.stack", placementCard(placement), card({ title: "Outages" }, outages.element)),
    ),
  );
}
