import { api } from "../../lib/api.js";
import { splitTags } from "../../lib/format.js";
import { fromInput, toInput } from "../../lib/time.js";
import { formDialog } from "../../ui/dialog.js";
import { checkbox, field, input, pair, select } from "../../ui/fields.js";
import { timeField } from "../../ui/filters.js";
import { LAWFUL_BASES } from "./parts.js";

/** Starts empty, so that a basis is always somebody's choice. */
export function basisField(label, chosen, required = true) {
  const control = select("lawful_basis", { "": "Choose…", ...LAWFUL_BASES }, chosen);
  control.required = required;
  return field(label, control);
}

const fields = (person) => [
  field("Name", input("name", { value: person.name, required: true })),
  pair(
    field("External id (optional)", input("external_id", { value: person.external_id })),
    field("Tags (separated by commas)", input("tags", { value: person.tags?.join(", ") })),
  ),
  pair(
    basisField("Lawful basis", person.lawful_basis),
    timeField("Expires (optional)", "expires", { value: person.expires_at && toInput(person.expires_at) }),
  ),
];

const details = ({ name, external_id, tags, lawful_basis, expires }) => ({
  name,
  lawful_basis,
  external_id: external_id.trim() || null,
  tags: splitTags(tags),
  expires_at: expires ? fromInput(expires) : null,
});

export const addPerson = () =>
  formDialog(
    { title: "Add a person", submit: "Add", onSubmit: (values) => api.post("/people", details(values)) },
    fields({}),
  );

export function editPerson(person) {
  function onSubmit(values) {
    const changes = { ...details(values), left: Boolean(values.left) };
    // The input drops seconds, so an untouched expiry is not sent back.
    if (person.expires_at && values.expires === toInput(person.expires_at)) delete changes.expires_at;
    return api.patch(`/people/${person.id}`, changes);
  }
  return formDialog(
    { title: "Edit details", submit: "Save", onSubmit },
    fields(person),
    checkbox("left", "Has left: is no longer matched, and keeps their history", person.left),
  );
}
