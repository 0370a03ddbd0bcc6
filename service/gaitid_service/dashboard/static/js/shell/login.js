import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { session, useSession } from "../lib/session.js";
import { field, form, input } from "../ui/fields.js";
import { notice } from "../ui/surfaces.js";

export const brand = () => h("div.brand", h("img", { src: "static/favicon.svg", alt: "" }), "gaitid");

export function loginScreen(onLogin) {
  async function onSubmit(credentials) {
    useSession(await api.post("/auth/login", credentials));
    await onLogin();
  }
  const firstUser = [
    "There are no users yet. On the server, run ",
    h("code", "gaitid user create NAME --role admin"),
  ];
  const content = h(
    "div.stack",
    brand(),
    h("h1.unseen", "Log in"),
    h("p.muted", "Identification by body and gait"),
    !session.has_users && notice("info", firstUser),
    session.demo &&
      notice("info", "This is a demo with simulated people. Its login is printed in the terminal."),
    form(
      { submit: "Log in", onSubmit },
      field(
        "User name",
        input("name", { required: true, autofocus: true, autocomplete: "username", autocapitalize: "none" }),
      ),
      field(
        "Password",
        input("password", { type: "password", required: true, autocomplete: "current-password" }),
      ),
    ),
  );
  return h("main.login", h("div.card", content));
}
