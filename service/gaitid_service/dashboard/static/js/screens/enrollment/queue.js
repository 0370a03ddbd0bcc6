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
  const waiting = (await api.all("/people/queue")).filter(({ id }) => !passed.includes(id));
  const back = { label: "People", href: href("/people") };
  if (!waiting.length) {
    const again = passed.length > 0 && button("Start again", href("/people/queue"));
    return page(
      { title: "Enrollment queue", back },
      h(
        "div.card",
        emptyState("check", "Nobody is waiting", "Everyone is enrolled or has had a turn.", again),
      ),
    );
  }
  const person = waiting.find(({ id }) => id === query.get("person")) ?? waiting[0];
  // Saving a walk reorders the queue, so the address pins the person whose turn it is.
  remember({ after: passed, person: person.id });
  const upNext = waiting.find((each) => each !== person);
  const next = href("/people/queue", { after: [...passed, person.id] });
  const heading = {
    title: `Enroll ${person.name}`,
    back,
    lead: [person.external_id, personBadges(person)],
    actions: [
      h("span.muted", `${waiting.length.toLocaleString()} waiting${upNext ? ` · next: ${upNext.name}` : ""}`),
      button("Skip", next, { symbol: "next" }),
    ],
  };
  return page(
    heading,
    studio(person, signal, button("Next person", next, { kind: "primary", symbol: "arrow" })),
  );
}
