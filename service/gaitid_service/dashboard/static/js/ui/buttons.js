import { h } from "../lib/dom.js";
import { icon } from "./icons.js";

/** Runs `work` unless the element's last run is still going, so that a double click acts once. */
export async function whileBusy(element, work) {
  if (element.ariaBusy) return;
  element.ariaBusy = "true";
  try {
    await work();
  } finally {
    element.ariaBusy = null;
  }
}

function control(action, attributes, ...content) {
  if (typeof action === "string") return h("a.button", { ...attributes, href: action }, content);
  const element = h("button.button", { ...attributes, type: "button" }, content);
  element.addEventListener("click", () => whileBusy(element, action));
  return element;
}

/** `action` is a function or an address. `kind` is primary, quiet, danger or destructive. */
export const button = (label, action, { symbol, kind, disabled } = {}) =>
  control(action, { class: kind, disabled }, symbol && icon(symbol), label);

export const iconButton = (label, symbol, action, kind = "quiet") =>
  control(action, { class: `square ${kind}`, "aria-label": label, title: label }, icon(symbol));

export function relabel(element, label, symbol) {
  element.title = element.ariaLabel = label;
  element.replaceChildren(icon(symbol));
}
