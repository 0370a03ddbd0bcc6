import { h } from "../lib/dom.js";
import { sentence } from "../lib/format.js";
import { sensors } from "../lib/sensors.js";
import { icon } from "./icons.js";
import { badge, simulatedBadge } from "./surfaces.js";

export const mark = ({ tone, symbol }) => h(`span.mark.${tone}`, icon(symbol));

/** A long name is cut short, and its confidence is not. */
export function verdictBadge({ text, detail, tone, symbol }) {
  const element = badge(text, tone, symbol);
  if (detail) element.append(" ", h("span.number", detail));
  return element;
}

export const delayedBadge = ({ delayed }) => delayed && badge("Delayed", "neutral", "clock");

export const sightingBadges = (sighting) =>
  [
    !sighting.final && badge("In view", "info", "dot"),
    sighting.review && badge(sentence(sighting.review), "neutral", "person"),
    delayedBadge(sighting),
    simulatedBadge(sensors.get(sighting.sensor_id)),
  ].filter(Boolean);

const STATUSES = {
  online: ["Online", "good", "dot"],
  "no-frames": ["No frames", "bad", "warning"],
  offline: ["Offline", "bad", "offline"],
};

export const statusBadge = ({ status }) => badge(...STATUSES[status]);
