import { api } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { plural } from "../../lib/format.js";
import { go, href, redraw } from "../../lib/router.js";
import { can } from "../../lib/session.js";
import { when } from "../../lib/time.js";
import { button } from "../../ui/buttons.js";
import { compass } from "../../ui/compass.js";
import { field, input } from "../../ui/fields.js";
import { choiceFilter, filterBar, noMatches } from "../../ui/filters.js";
import { emptyState, lines, page } from "../../ui/surfaces.js";
import { listing } from "../../ui/table.js";
import { importRoster, topUp } from "./actions.js";
import { addPerson } from "./form.js";
import { avatar, NEEDS, personBadges, personHref, tagBadges } from "./parts.js";

const STATUSES = { active: "Active", left: "Left", expired: "Expired" };

function attention(summary, current) {
  const tally = ([need, label]) =>
    h(
      "a.card.tally",
      {
        href: href("/people", { needs: need === current ? null : need }),
        "aria-current": need === current && "true",
        class: summary[need] ? "warn" : "neutral",
      },
      h("strong.toned", summary[need].toLocaleString()),
      label,
    );
  return h("div.tallies", Object.entries(NEEDS).map(tally));
}

function remedy(person, reload) {
  const improvable = person.needs.includes("weak") || person.needs.includes("declining");
  if (!improvable && !person.needs.includes("missing")) return null;
  return h(
    "span.row",
    improvable && button("Top up", async () => (await topUp(person)) && reload(), { kind: "quiet" }),
    button("Enroll", href(`/people/${person.id}/enroll`)),
  );
}

export default async function people({ query }) {
  const summary = await api.get("/people/summary");
  const filters = filterBar(
    query,
    () => list.reload(),
    field("Search", input("q", { type: "search", placeholder: "Name or external id" })),
    choiceFilter(
      "Tag",
      "tag",
      Object.keys(summary.tags).map((tag) => [tag, tag]),
    ),
    choiceFilter("Status", "status", STATUSES),
    input("needs", { type: "hidden" }),
  );
  const list = listing({
    path: "/people",
    query: filters.values,
    link: personHref,
    empty: () =>
      filters.active()
        ? noMatches()
        : emptyState(
            "people",
            "Nobody is enrolled yet",
            "Add a person or import your staff roster, then record a few walks of each.",
          ),
    columns: [
      [
        "Name",
        (person) =>
          h(
            "a.subject",
            { href: personHref(person) },
            avatar(person),
            lines(h("span.clip", person.name), person.external_id),
          ),
      ],
      ["Tags", tagBadges],
      ["Directions", ({ contexts }) => compass(contexts, { small: true })],
      ["Status", (person) => h("span.row", personBadges(person))],
      ["Last seen", ({ last_seen }) => when(last_seen) || h("span.muted", "Never")],
      can("act") && ["", (person) => remedy(person, redraw)],
    ],
  });
  await list.reload();

  async function add() {
    const person = await addPerson();
    if (person) go(`/people/${person.id}`);
  }
  const actions = can("act") && [
    button("Import roster", async () => (await importRoster()) && redraw(), { symbol: "upload" }),
    summary.total > 0 && button("Enrollment queue", href("/people/queue"), { symbol: "list" }),
    button("Add person", add, { symbol: "plus", kind: "primary" }),
  ];
  return page(
    { title: "People", lead: summary.total > 0 && plural(summary.total, "person", "people"), actions },
    summary.total > 0 && [attention(summary, query.get("needs")), filters.element],
    list.element,
  );
}
