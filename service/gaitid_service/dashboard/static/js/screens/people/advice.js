import { api } from "../../lib/api.js";
import { directionsIn } from "../../lib/contexts.js";
import { h } from "../../lib/dom.js";
import { capitalised, duration } from "../../lib/format.js";
import { loadNames } from "../../lib/names.js";
import { button } from "../../ui/buttons.js";
import { compass } from "../../ui/compass.js";
import { infoDialog } from "../../ui/dialog.js";
import { facts, notice } from "../../ui/surfaces.js";
import { toast } from "../../ui/toast.js";
import { personLink } from "./parts.js";

export async function adviceWarnings({ warnings, resembles }) {
  await loadNames([resembles]);
  const said = [
    ...warnings.map(capitalised),
    resembles && ["It resembles ", personLink(resembles), "."],
  ].filter(Boolean);
  return (
    said.length > 0 &&
    notice(
      "warn",
      h(
        "div.stack.close",
        said.map((text) => h("p", text)),
      ),
    )
  );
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
  async function undo() {
    await api.delete(`/people/${enrollment.person_id}/enrollments/${enrollment.id}`);
    toast("The walk was removed");
    remove.closest("dialog").close();
  }
  const remove = button("Remove this walk", undo, { symbol: "trash", kind: "danger" });
  await infoDialog(
    repeated ? "This walk was already enrolled" : "Walk enrolled",
    [h("div.coverage", compass(contexts, { next: next_context }), summary), await adviceWarnings(enrollment)],
    (enrollment.resembles || enrollment.unlike_own_walks) && remove,
  );
}
