import { api } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { plural, sentence } from "../../lib/format.js";
import { when } from "../../lib/time.js";
import { button } from "../../ui/buttons.js";
import { infoDialog } from "../../ui/dialog.js";
import { field, input } from "../../ui/fields.js";
import { filterBar, noMatches, timeFilters } from "../../ui/filters.js";
import { lines, notice } from "../../ui/surfaces.js";
import { listing } from "../../ui/table.js";
import { details, loadMentioned, subject } from "./audit-details.js";
import { adminPage } from "./frame.js";

async function verify() {
  const { intact, entries, head, detail } = await api.get("/audit/verify");
  await infoDialog("Audit log", [
    intact
      ? notice("good", `The chain of ${plural(entries, "entry", "entries")} is intact.`)
      : notice("bad", `The chain is broken: ${detail}`),
    intact && [
      h("p.muted", "Keep this head somewhere else. It lets you prove later that nothing was cut off."),
      h("code.secret", head),
    ],
  ]);
}

export default async function audit({ query }) {
  const filters = filterBar(
    query,
    () => list.reload(),
    field("Action", input("action", { type: "search", placeholder: "person.erase" })),
    field("Subject id", input("subject_id", { type: "search" })),
    timeFilters(),
  );
  const list = listing({
    path: "/audit",
    query: filters.values,
    empty: noMatches,
    prepare: loadMentioned,
    columns: [
      ["Action", ({ action }) => h("strong.number", action)],
      ["Time", ({ time }) => when(time)],
      [
        "By",
        ({ actor_name, actor_kind }) =>
          actor_name ? lines(actor_name, sentence(actor_kind)) : sentence(actor_kind),
      ],
      ["Subject", subject],
      ["Details", details],
      ["Entry", ({ number }) => h("span.number.muted", number)],
    ],
  });
  await list.reload();
  return adminPage(button("Verify the chain", verify, { symbol: "check" }), filters.element, list.element);
}
