import { h } from "../../lib/dom.js";
import { when } from "../../lib/time.js";
import { button } from "../../ui/buttons.js";
import { badge, emptyState } from "../../ui/surfaces.js";
import { listing } from "../../ui/table.js";
import { adminPage } from "./frame.js";
import { showReceipt } from "./receipt.js";

function state({ complete, kept }) {
  if (complete) return badge("Complete", "good", "check");
  return kept.length ? badge("Part held", "warn", "lock") : badge("Finishing", "info", "dots");
}

export default async function erasures() {
  const list = listing({
    path: "/erasures",
    empty: () =>
      emptyState(
        "trash",
        "Nobody has been erased",
        "Erasing a person leaves a receipt here, which holds no name.",
      ),
    columns: [
      ["Person id", ({ person_id }) => h("code", person_id)],
      ["Erased", ({ erased_at }) => when(erased_at)],
      ["By", ({ by }) => by],
      ["State", state],
      [
        "",
        (receipt) =>
          h(
            "span.row",
            button("Receipt", () => showReceipt(receipt)),
          ),
      ],
    ],
  });
  await list.reload();
  return adminPage(null, list.element);
}
