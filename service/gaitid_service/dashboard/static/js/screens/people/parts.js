import { address } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { nameOf } from "../../lib/names.js";
import { href } from "../../lib/router.js";
import { date } from "../../lib/time.js";
import { badge, simulatedBadge } from "../../ui/surfaces.js";

export const NEEDS = {
  missing: "Not enrolled",
  weak: "Weakly enrolled",
  declining: "Scoring worse",
  expiring: "Expiring soon",
};

export const LAWFUL_BASES = {
  consent: "Consent",
  contract: "Contract",
  "legal-obligation": "Legal obligation",
  "vital-interests": "Vital interests",
  "public-task": "Public task",
  "legitimate-interests": "Legitimate interests",
};

export const personHref = ({ id }) => href(`/people/${id}`);
export const personLink = (id, name) => h("a", { href: personHref({ id }) }, name ?? nameOf(id));

export function avatar({ id, name, has_photo }, fresh = false) {
  if (has_photo)
    return h("img.avatar", {
      src: address(`/people/${id}/photo`, { at: fresh ? Date.now() : null }),
      alt: "",
      loading: "lazy",
    });
  const initials = name
    .split(/\s+/)
    .map((word) => word.match(/\p{L}/u)?.[0] ?? "")
    .join("");
  return h("span.avatar", { "aria-hidden": "true" }, [...initials].slice(0, 2).join("").toUpperCase());
}

function standingBadges({ status, needs, expires_at }) {
  if (status === "left") return badge("Left", "neutral", "leave");
  if (status === "expired") return badge("Expired", "bad", "clock");
  if (!needs.length) return badge("Enrolled", "good", "check");
  return needs.map((need) =>
    need === "expiring"
      ? badge(`Expires ${date(expires_at)}`, "warn", "clock")
      : badge(NEEDS[need], "warn", "warning"),
  );
}

export const personBadges = (person) => [standingBadges(person), simulatedBadge(person)];
export const tagBadges = ({ tags }) =>
  tags.length > 0 &&
  h(
    "span.row",
    tags.map((tag) => badge(tag)),
  );
