import { api } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { plural } from "../../lib/format.js";
import { sensors } from "../../lib/sensors.js";
import { clock } from "../../lib/time.js";
import { infoDialog } from "../../ui/dialog.js";
import { lines, notice } from "../../ui/surfaces.js";
import { table } from "../../ui/table.js";
import { verdictBadge } from "../../ui/verdicts.js";
import { outcome } from "./history.js";

export async function showDifferences(scope) {
  const { model_version, passes, differences, names } = await api.get("/replay/differences", scope);
  const side = (decided) => (decided ? verdictBadge(outcome(decided, names)) : h("span.muted", "No pass"));
  const columns = [
    ["Pass", ({ start, sensor_id }) => lines(h("time", clock(start)), sensors.get(sensor_id)?.name)],
    ["Then", (difference) => side(difference.then)],
    ["Today", (difference) => side(difference.now)],
  ];
  await infoDialog("Rescored against today's gallery", [
    differences.length
      ? [
          notice(
            "warn",
            `${differences.length} of ${plural(passes, "pass", "passes")} would be decided differently.`,
          ),
          table(columns, differences),
        ]
      : notice("good", `No differences in ${plural(passes, "pass", "passes")}.`),
    h("p.muted", `Model version ${model_version}. Nothing was changed, and no sighting or alert was made.`),
  ]);
}
