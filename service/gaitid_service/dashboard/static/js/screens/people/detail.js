import { api, download } from "../../lib/api.js";
import { directionsIn } from "../../lib/contexts.js";
import { h } from "../../lib/dom.js";
import { sentence } from "../../lib/format.js";
import { href, redraw } from "../../lib/router.js";
import { can } from "../../lib/session.js";
import { date, dateAndClock, when } from "../../lib/time.js";
import { standing } from "../../lib/verdict.js";
import { button, iconButton } from "../../ui/buttons.js";
import { compass } from "../../ui/compass.js";
import { badge, card, facts, lines, notice, page } from "../../ui/surfaces.js";
import { table } from "../../ui/table.js";
import { sightingHref } from "../sightings/index.js";
import { erase, merge, removeEnrollment, removePhoto, setPhoto, topUp, uploadWalk } from "./actions.js";
import { editPerson } from "./form.js";
import { avatar, LAWFUL_BASES, personBadges, tagBadges } from "./parts.js";

const thenRedraw =
  (action, ...subjects) =>
  async () =>
    (await action(...subjects)) && redraw();

function warning({ status, needs, expires_at }) {
  if (status === "left")
    return notice("neutral", "This person has left. They are not matched, and their history is kept.");
  if (status === "expired")
    return notice("bad", `The lawful basis expired on ${date(expires_at)}, so this person is not matched.`);
  return [
    needs.includes("expiring") &&
      notice(
        "warn",
        `The lawful basis expires on ${date(expires_at)}. From then on this person is not matched.`,
      ),
    needs.includes("declining") &&
      notice(
        "warn",
        "Recent passes score worse than earlier ones. Top up from confirmed sightings, or enroll again.",
      ),
  ];
}

function enrollmentsCard(person, enrollments) {
  const source = ({ sighting_id, sensor_model }) =>
    lines(
      sighting_id ? h("a", { href: sightingHref({ id: sighting_id }) }, "Sighting") : "File",
      sensor_model.replace("kinect-", "Kinect "),
    );
  const columns = [
    [
      "Added",
      ({ created_at, outlier }) =>
        h("span.lines", when(created_at), outlier && badge("Unlike the others", "warn", "warning")),
    ],
    ["From", source],
    ["Directions", ({ contexts }) => directionsIn(contexts)],
    ["Cycles", ({ cycles }) => cycles],
    can("act") && [
      "",
      (each) =>
        h("span.row", iconButton("Remove this walk", "trash", thenRedraw(removeEnrollment, person, each))),
    ],
  ];
  const actions = can("act") && [
    button("Upload a walk", thenRedraw(uploadWalk, person), { symbol: "upload" }),
    button("Top up from sightings", thenRedraw(topUp, person), { symbol: "plus" }),
  ];
  const summary = facts([
    ["Walks", person.enrollments],
    ["Gait cycles", person.cycles],
    ["Next", person.instruction ?? "Enough directions are covered"],
  ]);
  return card(
    { title: "Enrollment", actions },
    h("div.coverage", compass(person.contexts, { next: person.next_context }), summary),
    enrollments.length > 0 && table(columns, enrollments),
  );
}

function sightingsCard(person, sightings) {
  const columns = [
    ["Seen", (each) => h("a", { href: sightingHref(each) }, when(each.start))],
    ["Sensor", ({ sensor }) => sensor],
    ["Confidence", (each) => standing(each).detail || (each.review && sentence(each.review))],
  ];
  return card(
    {
      title: "Recent sightings",
      actions:
        sightings.length > 0 && h("a", { href: href("/sightings", { person_id: person.id }) }, "See all"),
    },
    sightings.length ? table(columns, sightings, sightingHref) : h("p.muted", "Not seen yet."),
  );
}

const detailsCard = (person) =>
  card(
    {
      title: "Details",
      actions: can("act") && button("Edit", thenRedraw(editPerson, person), { symbol: "edit" }),
    },
    facts([
      ["External id", person.external_id],
      ["Tags", tagBadges(person) || null],
      ["Lawful basis", LAWFUL_BASES[person.lawful_basis]],
      ["Expires", person.expires_at ? dateAndClock(person.expires_at) : "Never"],
      ["Added", date(person.created_at)],
    ]),
    can("act") &&
      h(
        "div.row",
        button(person.has_photo ? "Change photo" : "Add photo", thenRedraw(setPhoto, person), {
          symbol: "person",
        }),
        person.has_photo && button("Remove photo", thenRedraw(removePhoto, person)),
        button("Merge a duplicate", thenRedraw(merge, person), { symbol: "merge" }),
      ),
  );

const privacyCard = (person) =>
  card(
    { title: "Their data" },
    h("p.muted", "Hand over everything that is stored about this person, or erase it for good."),
    h(
      "div.row",
      button("Export everything", () => download(`/people/${person.id}/export`), { symbol: "download" }),
      button("Erase person", () => erase(person), { symbol: "trash", kind: "danger" }),
    ),
  );

export default async function personScreen({ id }) {
  const person = await api.get(`/people/${id}`);
  const [enrollments, sightings] = await Promise.all([
    api.all(`/people/${id}/enrollments`),
    api.get("/sightings", { person_id: id, limit: 6 }),
  ]);
  const heading = {
    title: h(
      "span.row.tight.portrait",
      avatar(person, true),
      h("span.lines", person.name, h("span.row", personBadges(person))),
    ),
    back: { label: "People", href: href("/people") },
    actions:
      can("act") && button("Enroll live", href(`/people/${id}/enroll`), { symbol: "walk", kind: "primary" }),
  };
  return page(
    heading,
    warning(person),
    h(
      "div.columns",
      enrollmentsCard(person, enrollments),
      h(
        "div.stack",
        detailsCard(person),
        sightingsCard(person, sightings.items),
        can("administer") && privacyCard(person),
      ),
    ),
  );
}
