// The timeline: an overview of everything under the slider, and one lane per sensor for the time nearby.

import { DIRECTIONS } from "../../lib/contexts.js";
import { h, svg } from "../../lib/dom.js";
import { clock } from "../../lib/time.js";
import { clamp } from "../../lib/timing.js";
import { icon } from "../../ui/icons.js";
import { overlapping, stretches } from "./history.js";

const TICKS = 6;

export function overview({ since, until, sensors, passes, alerts }) {
  const x = (time) => (1000 * (clamp(time, since, until) - since)) / (until - since || 1);
  const bars = (items, top, height) =>
    items
      .map(
        ({ start, end }) =>
          `M${x(start)} ${top}H${Math.max(x(end ?? until), x(start) + 1.5)}v${height}H${x(start)}z`,
      )
      .join("");
  return svg(
    "svg",
    { viewBox: "0 0 1000 24", preserveAspectRatio: "none", "aria-hidden": "true" },
    svg("path.outages", {
      d: bars(
        sensors.flatMap(({ outages }) => outages),
        19,
        5,
      ),
    }),
    svg("path.passes", { d: bars(passes, 8, 9) }),
    svg("path.alerts", {
      d: bars(
        alerts.map(({ time }) => ({ start: time, end: time })),
        0,
        7,
      ),
    }),
  );
}

/** Passes that overlap go in separate rows. */
function inRows(passes) {
  const rows = [];
  for (const pass of passes.toSorted((a, b) => a.start - b.start)) {
    const free = rows.find((row) => row.at(-1).end < pass.start);
    if (free) free.push(pass);
    else rows.push([pass]);
  }
  return rows.length ? rows : [[]];
}

export function lanes({ sensors, passes, alerts, names }, from, to) {
  const share = (time) => (100 * (clamp(time, from, to) - from)) / (to - from);
  const span = ({ start, end }) => ({
    left: `${share(start)}%`,
    width: `${share(end ?? to) - share(start)}%`,
  });
  const nearby = overlapping(passes, from, to);

  const drawPass = (pass) => [
    overlapping(stretches(pass, names), from, to).map(({ label, version, ...stretch }) =>
      h(
        `span.stretch.${label.tone}`,
        {
          style: span(stretch),
          title: `${label.text} from ${clock(stretch.start)}, model version ${version}`,
        },
        icon(label.symbol),
        h("span.clip", label.text),
      ),
    ),
    overlapping(pass.cycles, from, to).map((cycle) =>
      h("span.cycle", { style: span(cycle), title: `Gait cycle: ${DIRECTIONS[cycle.context]}` }),
    ),
  ];
  const drawAlert = ({ time }) =>
    h("span.pin", { style: { left: `${share(time)}%` }, title: `Alert at ${clock(time)}` }, icon("bell"));
  const drawLane = ({ id, name, outages }) =>
    h(
      "div.lane",
      sensors.length > 1 && h("small", name),
      overlapping(outages, from, to).map((outage) => h("span.outage", { style: span(outage) }, "Outage")),
      inRows(nearby.filter(({ sensor_id }) => sensor_id === id)).map((row) =>
        h("div.passes", row.map(drawPass)),
      ),
      alerts.filter(({ sensor_id, time }) => sensor_id === id && time >= from && time <= to).map(drawAlert),
    );

  const ticks = Array.from({ length: TICKS }, (_, index) =>
    h("small.number", clock(from + (index * (to - from)) / TICKS)),
  );
  return [h("div.ticks", ticks), sensors.map(drawLane)];
}
