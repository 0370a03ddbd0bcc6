import { api } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { href, remember } from "../../lib/router.js";
import { button } from "../../ui/buttons.js";
import { emptyState, page } from "../../ui/surfaces.js";
import { personBadges } from "../people/parts.js";
import { studio } from "./index.js";

/** Whoever most needs enrolling, one after another. `?after=` lists those who have had their turn. */
export default async function queue({ query, signal }) {
  const passed = query.getAll("after");
  const { items, total } = await api.get("/people/queue", { limit: Math.min(1000, passed.length + 2) });
  const waiting = items.filter(({ id }) => !passed.includes(id));
  // Saving a walk reorders the queue, so the address pins the person whose turn it is.
  const person = query.has("person")
    ? await api.get(`/people/${encodeURIComponent(query.get("person"))}`)
    : waiting[0];
  const back = { label: "People", href: href("/people") };
  if (!person) {
    const again = passed.length > 0 && button("Start again", href("/people/queue"));
    return page(
      { title: "Enrollment queue", back },
      h(
        "div.card",
        emptyState("check", "Nobody is waiting", "Everyone is enrolled or has had a turn.", again),
      ),
    );
  }
  remember({ after: passed, person: person.id });
  const upNext = waiting.find(({ id }) => id !== person.id);
  const next = href("/people/queue", { after: [...passed, person.id] });
  const heading = {
    title: `Enroll ${person.name}`,
    back,
    lead: [person.external_id, personBadges(person)],
    actions: [
      h("span.muted", `${total.toLocaleString()} in the queue${upNext ? ` · next: ${upNext.name}` : ""}`),
      button("Skip", next, { symbol: "next" }),
    ],
  };
  return page(
    heading,
    studio(person, signal, button("Next person", next, { kind: "primary", symbol: "arrow" })),
  );
}
