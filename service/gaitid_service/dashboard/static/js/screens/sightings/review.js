import { api } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { redraw } from "../../lib/router.js";
import { button } from "../../ui/buttons.js";
import { formDialog } from "../../ui/dialog.js";
import { checkbox, field, input } from "../../ui/fields.js";
import { personPicker } from "../../ui/person-picker.js";
import { toast } from "../../ui/toast.js";
import { showEnrollment } from "../people/advice.js";
import { addPerson } from "../people/form.js";

async function review(sighting, verdict, title, submit) {
  const onSubmit = ({ person_id, note, teach }) =>
    api.post(`/sightings/${sighting.id}/reviews`, {
      verdict,
      person_id,
      note: note || undefined,
      teach: Boolean(teach),
    });
  const teachable = verdict !== "rejected" && sighting.recorded && !sighting.enrollment_id;
  const saved = await formDialog(
    { title, submit, onSubmit },
    h("p.muted", "The original decision stays on record beside your review."),
    verdict === "reassigned" && field("Who was it?", personPicker("person_id", { required: true })),
    field("Note (optional)", input("note")),
    teachable && checkbox("teach", "Also add this walk to the person's enrollments"),
  );
  if (!saved) return;
  toast("Review saved");
  saved.warnings?.forEach((warning) => toast(warning, "warn"));
  redraw();
}

async function enroll(sighting) {
  const save = (person_id) => api.post(`/sightings/${sighting.id}/enrollments`, { person_id });
  const picker = h("div", personPicker("person_id", { required: true }));
  const create = async () => {
    const chosen = await addPerson();
    if (chosen) picker.replaceChildren(personPicker("person_id", { chosen, required: true }));
  };
  const enrollment = await formDialog(
    { title: "Enroll from this sighting", submit: "Enroll", onSubmit: ({ person_id }) => save(person_id) },
    h("p.muted", "Only do this if you know who the walker was. Their next passes will be named after it."),
    field("Person", picker),
    h("div", button("Add a new person", create, { symbol: "plus" })),
  );
  if (!enrollment) return;
  await showEnrollment(enrollment);
  redraw();
}

export function reviewActions(sighting) {
  const named = Boolean(sighting.person_id);
  const action = (label, symbol, verdict, title, submit) =>
    button(label, () => review(sighting, verdict, title, submit), { symbol });
  return [
    named &&
      action("Confirm", "check", "confirmed", `Confirm that this was ${sighting.person_name}`, "Confirm"),
    (named || sighting.identity_id) &&
      action("Not this person", "close", "rejected", "Reject this name", "Reject"),
    action(named ? "Reassign" : "Assign", "person", "reassigned", "Say who this was", "Save"),
    sighting.recorded &&
      !sighting.enrollment_id &&
      button("Enroll", () => enroll(sighting), { symbol: "plus" }),
  ];
}
