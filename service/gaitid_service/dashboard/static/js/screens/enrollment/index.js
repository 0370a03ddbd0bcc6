import { api } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { on } from "../../lib/events.js";
import { redraw } from "../../lib/router.js";
import { sensors } from "../../lib/sensors.js";
import { tile } from "../../scene/tiles.js";
import { button } from "../../ui/buttons.js";
import { select } from "../../ui/fields.js";
import { sensorOptions } from "../../ui/filters.js";
import { notice, page, simulatedBadge } from "../../ui/surfaces.js";
import { Camera, runCameras } from "../live/camera.js";
import { personHref } from "../people/parts.js";
import { noSensors } from "../sensors/index.js";
import { Guide } from "./guide.js";

const CHOSEN_SENSOR = "enrollment-sensor";

/** The live picture beside the guide. The sensor is remembered, since a whole queue is enrolled at one. */
export function studio(person, signal, finish) {
  if (!sensors.size) {
    on("sensors", signal, () => sensors.size && redraw());
    return h("div.card", noSensors());
  }
  const all = [...sensors.values()];
  const sensor =
    sensors.get(localStorage.getItem(CHOSEN_SENSOR)) ??
    all.find(({ status }) => status === "online") ??
    all[0];
  const choice = select("sensor", sensorOptions(), sensor.id);
  choice.ariaLabel = "Sensor";
  choice.onchange = () => {
    localStorage.setItem(CHOSEN_SENSOR, choice.value);
    redraw();
  };
  const guide = new Guide(person, sensor.id, signal, finish);
  const camera = new Camera(sensor, signal, { labelOf: guide.labelOf });
  runCameras([camera], signal);
  return [
    person.status !== "active" &&
      notice("warn", "This person has left or expired, so the check walk cannot name them."),
    h(
      "div.columns.with-aside.guide",
      tile(sensor.name, [choice, simulatedBadge(sensor)], camera.stage),
      h("section.card", guide.element),
    ),
  ];
}

export default async function enrollment({ id, signal }) {
  const person = await api.get(`/people/${id}`);
  const finish = button("Finish", personHref(person), { kind: "primary" });
  return page(
    { title: `Enroll ${person.name}`, back: { label: "Back", href: personHref(person) } },
    studio(person, signal, finish),
  );
}
