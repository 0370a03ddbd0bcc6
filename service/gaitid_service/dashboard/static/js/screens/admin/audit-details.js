// An audit entry holds only ids and numbers. This puts today's names and the site's times to them.

import { h } from "../../lib/dom.js";
import { sentence } from "../../lib/format.js";
import { ERASED, loadNames, nameOf } from "../../lib/names.js";
import { href } from "../../lib/router.js";
import { sensors } from "../../lib/sensors.js";
import { dateAndClock } from "../../lib/time.js";

const ID = /^[0-9a-f]{32}$/;
const TIMES = ["since", "until", "start", "end"];
const MOST_LISTED = 5;

const listed = (value) => [value].flat().slice(0, MOST_LISTED);
const isId = (value) => typeof value === "string" && ID.test(value);

export const loadMentioned = (entries) =>
  loadNames(
    entries
      .flatMap(({ subject_id, details }) => [subject_id, ...Object.values(details ?? {}).flatMap(listed)])
      .filter(isId),
  );

function named(id) {
  const name = sensors.get(id)?.name ?? nameOf(id);
  return name === ERASED ? h("code", { title: id }, `…${id.slice(-8)}`) : name;
}

function shown(name, value) {
  if (isId(value)) return named(value);
  if (TIMES.includes(name) && typeof value === "number") return dateAndClock(value);
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** A link to everything else that the log says of it. */
export const subject = ({ subject_id }) =>
  subject_id && h("a", { href: href("/admin/audit", { subject_id }) }, shown("id", subject_id));

export function details(entry) {
  const parts = Object.entries(entry.details ?? {})
    .filter(([, value]) => value != null && value.length !== 0)
    .map(([name, value], index) => [
      index > 0 && " · ",
      `${sentence(name.replace(/_id(s?)$/, "$1"))}: `,
      listed(value).map((each, place) => [place > 0 && ", ", shown(name, each)]),
      Array.isArray(value) && value.length > MOST_LISTED && ` and ${value.length - MOST_LISTED} more`,
    ]);
  return parts.length > 0 && h("small.wrapped", parts);
}
