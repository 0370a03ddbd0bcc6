import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { on } from "../lib/events.js";
import { sentence } from "../lib/format.js";
import { href } from "../lib/router.js";
import { can, logOut, session } from "../lib/session.js";
import { toggleTheme } from "../lib/theme.js";
import { iconButton, relabel } from "../ui/buttons.js";
import { formDialog } from "../ui/dialog.js";
import { field, input, newPasswordField } from "../ui/fields.js";
import { icon } from "../ui/icons.js";
import { badge, lines } from "../ui/surfaces.js";
import { toast } from "../ui/toast.js";
import { brand } from "./login.js";
import { chime, isMuted, setMuted } from "./sound.js";

async function changePassword() {
  const changed = await formDialog(
    {
      title: "Change your password",
      submit: "Change",
      onSubmit: (values) => api.post("/auth/password", values),
    },
    field(
      "Current password",
      input("current_password", { type: "password", required: true, autocomplete: "current-password" }),
    ),
    newPasswordField("New password", "new_password"),
  );
  if (changed) toast("Password changed");
}

function soundToggle() {
  const show = () =>
    relabel(toggle, isMuted() ? "Unmute alerts" : "Mute alerts", isMuted() ? "mute" : "sound");
  const toggle = iconButton("", "sound", () => {
    setMuted(!isMuted());
    show();
    chime();
  });
  show();
  return toggle;
}

export function sidebar(signal) {
  const count = h("span.count", { title: "Alerts to acknowledge" });
  on("open-alerts", signal, (text) => (count.textContent = text));
  const links = [
    ["/live", "Live", "live"],
    ["/alerts", "Alerts", "bell", count],
    ["/sightings", "Sightings", "walk"],
    ["/people", "People", "people"],
    ["/replay", "Replay", "replay"],
    ["/sensors", "Sensors", "sensor"],
    ["/admin", can("administer") ? "Admin" : "Privacy", can("administer") ? "admin" : "lock"],
  ].map(([path, label, symbol, extra]) => h("a", { href: href(path) }, icon(symbol), label, extra));

  const footer = h(
    "footer",
    h("div.who", lines(h("strong.clip", session.user.name), sentence(session.user.role))),
    h(
      "div.row.tight.spread",
      iconButton("Switch theme", "theme", toggleTheme),
      can("act") && soundToggle(),
      iconButton("Change password", "key", changePassword),
      iconButton("Log out", "leave", logOut),
    ),
  );
  return {
    element: h(
      "aside.sidebar",
      { "aria-label": "Menu" },
      h("div.row.tight", brand(), session.demo && badge("Demo", "info")),
      h("nav", { "aria-label": "Main" }, links),
      footer,
    ),
    markCurrent: (path) =>
      links.forEach((link) => (link.ariaCurrent = href(path).startsWith(link.hash) ? "page" : null)),
  };
}
