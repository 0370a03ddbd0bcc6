import { fill, h } from "../lib/dom.js";
import { whileBusy } from "./buttons.js";
import { notice } from "./surfaces.js";

export const field = (label, control, hint) =>
  h("div.field", h("label", label, control), hint && h("small", hint));

export const input = (name, attributes = {}) => h("input", { name, autocomplete: "off", ...attributes });

/** `options` maps each value to its label, as an object or as a list of pairs. */
export function select(name, options, chosen) {
  const pairs = Array.isArray(options) ? options : Object.entries(options);
  return h(
    "select",
    { name },
    pairs.map(([value, label]) => h("option", { value, selected: value === chosen }, label)),
  );
}

export const checkbox = (name, label, checked = false, value = "on") =>
  h("label.check", h("input", { type: "checkbox", name, value, checked }), label);

export const checkboxes = (legend, name, options, chosen, hint) =>
  h(
    "fieldset.field",
    h("legend", legend),
    h(
      "div.row",
      options.map(([value, label]) => checkbox(name, label, chosen.includes(value), value)),
    ),
    hint && h("small", hint),
  );

export const newPasswordField = (label, name) =>
  field(
    label,
    input(name, { type: "password", required: true, minlength: 12, autocomplete: "new-password" }),
    "At least 12 characters.",
  );

export const pair = (...fields) => h("div.pair", fields);

/**
 * A form that hands `onSubmit` its values and its FormData. If that fails, the form shows why and keeps
 * what was typed.
 */
export function form({ submit, kind = "primary", onSubmit, beside }, ...fields) {
  const failure = h("div.stack", { role: "alert" });
  const send = h(`button.button.${kind}`, submit);
  const element = h("form.stack", fields, failure, h("footer.row", beside, send));
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    whileBusy(send, async () => {
      const data = new FormData(element);
      fill(failure);
      try {
        await onSubmit(Object.fromEntries(data), data);
      } catch (error) {
        fill(failure, notice("bad", error.message));
      }
    });
  });
  return element;
}
