import { saveFile } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { plural, sentence } from "../../lib/format.js";
import { dateAndClock } from "../../lib/time.js";
import { button } from "../../ui/buttons.js";
import { infoDialog } from "../../ui/dialog.js";
import { facts, figures, notice } from "../../ui/surfaces.js";

export function showReceipt(receipt) {
  const { id, person_id, erased_at, by, removed, kept, complete, detail } = receipt;
  const save = () =>
    saveFile(
      new Blob([JSON.stringify(receipt, null, 2)], { type: "application/json" }),
      `erasure-${id}.json`,
    );
  const held = kept.map(({ hold_id, sightings }) =>
    notice("warn", [
      "Legal hold ",
      h("code", hold_id),
      ` keeps ${plural(sightings, "sighting")} until it is lifted.`,
    ]),
  );
  const content = [
    notice(complete ? "good" : "warn", detail),
    held,
    facts([
      ["Person id", h("code", person_id)],
      ["Erased", `${dateAndClock(erased_at)} by ${by}`],
    ]),
    h("h3", "Removed"),
    figures(Object.entries(removed).map(([what, count]) => [sentence(what), count.toLocaleString()])),
  ];
  return infoDialog("Erasure receipt", content, button("Download", save, { symbol: "download" }));
}
