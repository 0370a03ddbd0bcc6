import { h, refresh } from "../../lib/dom.js";
import { on } from "../../lib/events.js";
import { href } from "../../lib/router.js";
import { sensors } from "../../lib/sensors.js";
import { can } from "../../lib/session.js";
import { when } from "../../lib/time.js";
import { button } from "../../ui/buttons.js";
import { emptyState, page, simulatedBadge } from "../../ui/surfaces.js";
import { table } from "../../ui/table.js";
import { statusBadge } from "../../ui/verdicts.js";

const sensorHref = ({ id }) => href(`/sensors/${id}`);

export const noSensors = () =>
  emptyState(
    "sensor",
    "No sensors yet",
    [
      "A sensor appears when it first connects. Give it a sensor token, then run ",
      h("code", "gaitid sensor kinect"),
      " on its PC.",
    ],
    can("administer") && button("Create a token", href("/admin/tokens"), { kind: "primary" }),
  );

/** Pairs of a heading and a sensor's value for it. */
export const READINGS = [
  ["Frame rate", ({ status, fps }) => (status === "online" && fps ? `${Math.round(fps)} fps` : "–")],
  ["Frames lost", ({ lost }) => lost.toLocaleString()],
  ["Frames queued", ({ status, spooled }) => (status === "offline" ? "–" : spooled.toLocaleString())],
  ["Height", ({ height }) => (height == null ? "–" : `${height.toFixed(2)} m`)],
  [
    "Tilt",
    ({ tilt }) =>
      tilt == null
        ? "–"
        : `${Math.abs(tilt).toFixed(0)}°${Math.abs(tilt) < 0.5 ? "" : tilt > 0 ? " down" : " up"}`,
  ],
];

const COLUMNS = [
  [
    "Sensor",
    (sensor) =>
      h("span.row", h("a.subject", { href: sensorHref(sensor) }, sensor.name), simulatedBadge(sensor)),
  ],
  ["Status", statusBadge],
  [
    "Now",
    (sensor) =>
      sensor.status !== "online"
        ? ["Last frame ", when(sensor.frame_at) || "never"]
        : sensor.occupied
          ? "Somebody in view"
          : "Nobody there",
  ],
  ...READINGS,
];

export default function sensorList({ signal }) {
  const list = h("div.card.listing");
  const show = () =>
    refresh(list, sensors.size ? table(COLUMNS, [...sensors.values()], sensorHref) : noSensors());
  on("sensors", signal, show);
  show();
  return page({ title: "Sensors" }, list);
}
