import { api } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { session } from "../../lib/session.js";
import { when } from "../../lib/time.js";
import { button, iconButton } from "../../ui/buttons.js";
import { confirmDialog, formDialog } from "../../ui/dialog.js";
import { checkbox, field, input, newPasswordField, select } from "../../ui/fields.js";
import { badge, emptyState } from "../../ui/surfaces.js";
import { listing } from "../../ui/table.js";
import { avatar } from "../people/parts.js";
import { adminPage, USER_ROLES } from "./frame.js";

const roleField = (role) =>
  field(
    "Role",
    select("role", USER_ROLES, role),
    "Operators watch, enroll and review. Auditors read, replay and place holds. Admins do everything.",
  );

export default async function users() {
  const add = () =>
    formDialog(
      {
        title: "Add a user",
        submit: "Add",
        onSubmit: (values) => api.post("/users", values).then(list.reload),
      },
      field("User name", input("name", { required: true })),
      roleField("operator"),
      newPasswordField("Password", "password"),
    );
  const change = (user, changes) => api.patch(`/users/${user.id}`, changes).then(list.reload);
  const edit = (user) =>
    formDialog(
      {
        title: `Edit ${user.name}`,
        submit: "Save",
        onSubmit: ({ role, disabled }) => change(user, { role, disabled: Boolean(disabled) }),
      },
      roleField(user.role),
      checkbox("disabled", "Disabled: logged out at once, and cannot log in", user.disabled),
    );
  const reset = (user) =>
    formDialog(
      { title: `New password for ${user.name}`, submit: "Save", onSubmit: (values) => change(user, values) },
      newPasswordField("Password", "password"),
    );
  const remove = (user) =>
    confirmDialog(
      `Delete ${user.name}?`,
      "They are logged out at once. The audit log keeps what they did.",
      "Delete",
      () => api.delete(`/users/${user.id}`).then(list.reload),
    );
  const actions = (user) =>
    user.id !== session.user.id &&
    h(
      "span.row",
      iconButton("Edit", "edit", () => edit(user)),
      iconButton("Reset password", "key", () => reset(user)),
      iconButton("Delete", "trash", () => remove(user)),
    );

  const list = listing({
    path: "/users",
    empty: () => emptyState("person", "No users", "Add one for each person who uses the dashboard."),
    columns: [
      [
        "User",
        (user) => h("span.subject", avatar(user), user.name, user.id === session.user.id && badge("You")),
      ],
      ["Role", ({ role }) => USER_ROLES[role]],
      [
        "State",
        ({ disabled }) =>
          disabled ? badge("Disabled", "neutral", "offline") : badge("Active", "good", "check"),
      ],
      ["Last login", ({ last_login_at }) => when(last_login_at) || h("span.muted", "Never")],
      ["", actions],
    ],
  });
  await list.reload();
  return adminPage(button("Add user", add, { symbol: "plus", kind: "primary" }), list.element);
}
