// What can be done to a person. Each resolves with something true if it changed anything.

import { api } from "../../lib/api.js";
import { fill, h } from "../../lib/dom.js";
import { plural } from "../../lib/format.js";
import { go } from "../../lib/router.js";
import { confirmDialog, formDialog, infoDialog } from "../../ui/dialog.js";
import { checkbox, field, input, select } from "../../ui/fields.js";
import { personPicker } from "../../ui/person-picker.js";
import { figures, notice } from "../../ui/surfaces.js";
import { toast } from "../../ui/toast.js";
import { showReceipt } from "../admin/receipt.js";
import { showEnrollment } from "./advice.js";
import { basisField } from "./form.js";

const fileField = (label, hint, attributes) =>
  field(label, input("file", { type: "file", required: true, ...attributes }), hint);

function walkerOption({ track_id, start, end, x }) {
  const side = Math.abs(x) < 0.2 ? "in the middle" : x > 0 ? "on the left" : "on the right"; // camera x points left
  return [track_id, `Track ${track_id}: ${start} to ${end} s, starting ${side}`];
}

export async function uploadWalk(person) {
  const tracks = h("div.stack");
  const file = fileField("Recording", "Skeleton CSV, KGBD, NTU or KS20, gzipped or not.", {
    onchange: () => fill(tracks),
  });
  async function onSubmit(values) {
    try {
      return await api.upload(`/people/${person.id}/enrollments`, values.file, {
        query: { track_id: values.track_id },
      });
    } catch (error) {
      const walkers = error.problem?.tracks;
      if (!walkers) throw error;
      fill(
        tracks,
        field("Which walker?", select("track_id", [["", "Choose…"], ...walkers.map(walkerOption)])),
      );
      throw new Error("Several people walk in this file. Choose the track to enroll.");
    }
  }
  const enrollment = await formDialog(
    { title: "Enroll from a file", submit: "Enroll", onSubmit },
    file,
    tracks,
  );
  if (enrollment) await showEnrollment(enrollment);
  return enrollment;
}

export async function topUp(person) {
  const { enrolled, detail } = await api.post(`/people/${person.id}/top-up`);
  toast(
    enrolled.length ? `Added ${plural(enrolled.length, "confirmed walk")}` : detail,
    enrolled.length ? "good" : "info",
  );
  return enrolled.length > 0;
}

export const removeEnrollment = (person, { id }) =>
  confirmDialog(
    "Remove this walk?",
    "It stops counting at once, and its skeletons are deleted.",
    "Remove",
    () => api.delete(`/people/${person.id}/enrollments/${id}`),
  );

export const setPhoto = (person) =>
  formDialog(
    {
      title: "Badge photo",
      submit: "Save",
      onSubmit: ({ file }) => api.upload(`/people/${person.id}/photo`, file, { method: "PUT" }),
    },
    fileField("Picture", "For operators to look at. It is never used for matching.", { accept: "image/*" }),
  );

export const removePhoto = (person) =>
  confirmDialog("Remove the photo?", "It is deleted from the service.", "Remove", () =>
    api.delete(`/people/${person.id}/photo`),
  );

export const merge = (person) =>
  formDialog(
    {
      title: "Merge a duplicate",
      submit: "Merge",
      kind: "destructive",
      onSubmit: (values) => api.post(`/people/${person.id}/merge`, values),
    },
    h(
      "p",
      `The duplicate's walks and sightings move to ${person.name}, and the duplicate is removed. This cannot be undone.`,
    ),
    field("Duplicate", personPicker("duplicate_id", { required: true, except: person.id })),
  );

export async function erase(person) {
  const understood = checkbox("understood", "I understand that this cannot be undone");
  understood.control.required = true;
  const receipt = await formDialog(
    {
      title: `Erase ${person.name}?`,
      submit: "Erase",
      kind: "destructive",
      onSubmit: () => api.delete(`/people/${person.id}`),
    },
    h(
      "p",
      "Their details, photo, walks and recorded skeletons are deleted, and they are removed from every sighting. Only what a legal hold covers is kept.",
    ),
    h("p.muted", "To stop matching someone and keep their history, mark them as having left instead."),
    understood,
  );
  if (!receipt) return;
  addEventListener("hashchange", () => showReceipt(receipt), { once: true });
  go("/people");
}

export async function importRoster() {
  const onSubmit = ({ file, lawful_basis }) =>
    api.upload("/people/import", file, { query: { lawful_basis } });
  const result = await formDialog(
    { title: "Import a roster", submit: "Import", onSubmit },
    fileField(
      "CSV file",
      "Columns: name and external_id, and optionally tags, lawful_basis and expires. Known external ids are updated.",
    ),
    basisField("Lawful basis for rows without one", "", false),
  );
  if (!result) return false;
  await infoDialog("Roster imported", [
    figures([
      ["Added", result.created],
      ["Updated", result.updated],
      ["Unchanged", result.unchanged],
    ]),
    result.warnings.map((warning) => notice("warn", warning)),
  ]);
  return true;
}
