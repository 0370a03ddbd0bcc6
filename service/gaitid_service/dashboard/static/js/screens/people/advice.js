import { directionsIn } from "../../lib/contexts.js";
import { h } from "../../lib/dom.js";
import { capitalised, duration } from "../../lib/format.js";
import { loadNames } from "../../lib/names.js";
import { compass } from "../../ui/compass.js";
import { infoDialog } from "../../ui/dialog.js";
import { facts, notice } from "../../ui/surfaces.js";
import { personLink } from "./parts.js";

export async function adviceWarnings({ warnings, resembles }) {
  await loadNames([resembles]);
  return [
    warnings.map((warning) => notice("warn", capitalised(warning))),
    resembles && notice("warn", ["This walk resembles ", personLink(resembles), "."]),
  ];
}

/** Tells the operator what an enrollment got, and what to ask for next. */
export async function showEnrollment(enrollment) {
  const { contexts, next_context, instruction, cycles, seconds, walked, repeated } = enrollment;
  const summary = facts([
    ["Gait cycles", cycles],
    ["Walking", duration(seconds)],
    ["Direction", directionsIn(walked)],
    ["Next", instruction ?? "Enough directions are covered"],
  ]);
  await infoDialog(repeated ? "This walk was already enrolled" : "Walk enrolled", [
    h("div.coverage", compass(contexts, { next: next_context }), summary),
    await adviceWarnings(enrollment),
  ]);
}
