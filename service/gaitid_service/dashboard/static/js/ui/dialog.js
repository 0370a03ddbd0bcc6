import { h } from "../lib/dom.js";
import { button, iconButton } from "./buttons.js";
import { form } from "./fields.js";

/** Opens a modal around what `content(close)` builds. Resolves with what `close` is given, if anything. */
function openDialog(title, content) {
  return new Promise((resolve) => {
    const close = (result) => {
      dialog.close();
      dialog.remove();
      removeEventListener("hashchange", dismiss);
      resolve(result);
    };
    const dismiss = () => close();
    const header = h("header.row.tight.spread", h("h2", title), iconButton("Close", "close", dismiss));
    const dialog = h(
      "dialog",
      { "aria-label": title, onclose: dismiss },
      h("div.stack", header, content(close)),
    );
    addEventListener("hashchange", dismiss);
    document.body.append(dialog);
    dialog.showModal();
    dialog.querySelector("input, select, textarea, footer .button")?.focus();
  });
}

/** Resolves with what `onSubmit` returned (true if nothing), or with undefined if it was cancelled. */
export const formDialog = ({ title, submit, kind, onSubmit }, ...fields) =>
  openDialog(title, (close) => {
    const finish = async (...values) => close((await onSubmit(...values)) ?? true);
    return form({ submit, kind, onSubmit: finish, beside: button("Cancel", () => close()) }, fields);
  });

export const confirmDialog = (title, text, submit, onSubmit) =>
  formDialog({ title, submit, kind: "destructive", onSubmit }, h("p", text));

export const infoDialog = (title, content, ...actions) =>
  openDialog(title, (close) => [
    content,
    h(
      "footer.row",
      actions,
      button("Done", () => close(), { kind: "primary" }),
    ),
  ]);
