import { api } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { sentence } from "../../lib/format.js";
import { when } from "../../lib/time.js";
import { button } from "../../ui/buttons.js";
import { confirmDialog, formDialog, infoDialog } from "../../ui/dialog.js";
import { field, input, select } from "../../ui/fields.js";
import { badge, emptyState, notice } from "../../ui/surfaces.js";
import { listing } from "../../ui/table.js";
import { adminPage, USER_ROLES } from "./frame.js";

function showToken({ token, role }) {
  const copy = button("Copy", async () => {
    await navigator.clipboard.writeText(token);
    copy.textContent = "Copied";
  });
  const usage = [
    "On the sensor's PC, put it in ",
    h("code", "GAITID_TOKEN"),
    " and run ",
    h("code", `gaitid sensor kinect --url ${location.origin}`),
  ];
  const content = [
    notice("warn", "Copy it now. It is not stored, and cannot be shown again."),
    h("code.secret", token),
    role === "sensor" && h("p.muted", usage),
  ];
  return infoDialog("Your new token", content, navigator.clipboard && copy); // browsers offer no clipboard over plain HTTP
}

export default async function tokens() {
  async function create() {
    const created = await formDialog(
      { title: "Create a token", submit: "Create", onSubmit: (values) => api.post("/tokens", values) },
      field("Name", input("name", { required: true }), "A sensor token's name is its sensor's name."),
      field("Role", select("role", { sensor: "Sensor", ...USER_ROLES })),
    );
    if (created) await Promise.all([showToken(created), list.reload()]);
  }
  const revoke = ({ id, name }) =>
    confirmDialog(`Revoke ${name}?`, "Whatever uses this token is cut off at once.", "Revoke", () =>
      api.delete(`/tokens/${id}`).then(list.reload),
    );

  const list = listing({
    path: "/tokens",
    empty: () =>
      emptyState(
        "key",
        "No tokens yet",
        "Each sensor, and each program that uses the API, needs a token of its own.",
      ),
    columns: [
      ["Name", ({ name }) => h("strong", name)],
      ["Role", ({ role }) => sentence(role)],
      ["Created", ({ created_at }) => when(created_at)],
      [
        "State",
        ({ revoked_at }) =>
          revoked_at ? badge("Revoked", "neutral", "offline") : badge("Active", "good", "check"),
      ],
      [
        "",
        (token) =>
          !token.revoked_at &&
          h(
            "span.row",
            button("Revoke", () => revoke(token), { kind: "quiet" }),
          ),
      ],
    ],
  });
  await list.reload();
  return adminPage(button("Create token", create, { symbol: "plus", kind: "primary" }), list.element);
}
