import { api } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { plural, size } from "../../lib/format.js";
import { redraw } from "../../lib/router.js";
import { can, session } from "../../lib/session.js";
import { when } from "../../lib/time.js";
import { button } from "../../ui/buttons.js";
import { badge, card, facts, meter } from "../../ui/surfaces.js";
import { adminPage } from "./frame.js";

const modelCard = (model) =>
  card(
    {
      title: "Matching",
      actions:
        can("act") && button("Refit now", () => api.post("/model/fit").then(redraw), { symbol: "refresh" }),
    },
    facts([
      ["Method", model.method],
      ["Stranger rate setting", `${Number((model.stranger_rate * 100).toPrecision(3))}% of their passes`],
      [
        "Model version",
        h(
          "span.row",
          model.version,
          model.up_to_date ? badge("Up to date", "good", "check") : badge("Refit due", "info", "dots"),
        ),
      ],
      ["Fitted", when(model.fitted_at) || "Not yet: using the shipped prior"],
      ["Gallery", `${plural(model.people, "person", "people")}, ${plural(model.enrollments, "walk")}`],
    ]),
  );

const retentionCard = ({
  unknown_recording_days,
  recording_days,
  sighting_days,
  quota_bytes,
  recorded_bytes,
}) =>
  card(
    { title: "Retention" },
    facts([
      ["Recordings of unknown people", plural(unknown_recording_days, "day")],
      ["Other recordings", plural(recording_days, "day")],
      ["Sightings", plural(sighting_days, "day")],
      ["Site time zone", session.time_zone],
      ["Stored at the last sweep", `${size(recorded_bytes)} of ${size(quota_bytes)}`],
    ]),
    meter(recorded_bytes / quota_bytes),
  );

export default async function system() {
  const [model, retention] = await Promise.all([api.get("/model"), api.get("/retention")]);
  return adminPage(
    null,
    h("div.cards", modelCard(model), retentionCard(retention)),
    h("p.muted", "These are set in the service's configuration."),
  );
}
