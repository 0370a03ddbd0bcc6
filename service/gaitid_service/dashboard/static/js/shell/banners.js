// What must be seen from every screen: a lost link, a service that cannot store, open alerts, blocked sound.

import { api } from "../lib/api.js";
import { h, refresh } from "../lib/dom.js";
import { emit, on } from "../lib/events.js";
import { href } from "../lib/router.js";
import { can, checkSession } from "../lib/session.js";
import { clock, moment, now } from "../lib/time.js";
import { coalesce, every, newestOnly } from "../lib/timing.js";
import { acknowledge, alertHref, alertTitle } from "../screens/alerts/parts.js";
import { button } from "../ui/buttons.js";
import { notice } from "../ui/surfaces.js";
import { chime, isMuted, watchForBlock } from "./sound.js";

const MOST_COUNTED = 99;

function urgent(title, text) {
  const element = notice("bad", [h("strong", title), " ", text]);
  element.classList.add("urgent");
  return element;
}

function linkBanner(signal) {
  const slot = h("div", { role: "alert" });
  on("link", signal, (up) => {
    if (up) return refresh(slot);
    checkSession();
    if (!slot.firstChild)
      refresh(
        slot,
        urgent("Connection lost.", `Nothing here has been live since ${clock(now())}. Reconnecting…`),
      );
  });
  return slot;
}

function readinessBanner(signal) {
  const slot = h("div", { role: "alert" });
  async function check() {
    const reply = await fetch("readyz")
      .then((response) => response.json())
      .catch(() => ({}));
    refresh(
      slot,
      reply.ready === false && urgent("The service is not working properly:", `${reply.detail}.`),
    );
  }
  every(5, signal, check);
  check();
  return slot;
}

function alertBanner(signal) {
  const slot = h("div.alarm", { role: "alert" });
  const fetchOpen = newestOnly(() => api.get("/alerts", { acknowledged: false, limit: MOST_COUNTED }));
  let shown;

  function banner(alert, others) {
    const text = [
      h("a", { href: alertHref(alert) }, h("strong", alertTitle(alert))),
      ` · ${alert.sensor} · ${moment(alert.time)}${alert.delayed ? " (delayed)" : ""}`,
      alert.passes > 1 && ` · ${alert.passes} passes`,
      others && [" · ", h("a", { href: href("/alerts") }, others)],
    ];
    return notice(
      "bad",
      text,
      button("Acknowledge", () => acknowledge(alert), { kind: "destructive" }),
    );
  }

  async function update() {
    const { items, next } = await fetchOpen();
    emit("open-alerts", items.length ? `${items.length}${next ? "+" : ""}` : "");
    const key = JSON.stringify([items[0], items.length]);
    if (key === shown || !can("act")) return;
    shown = key;
    slot.replaceChildren(
      items.length ? banner(items[0], items.length > 1 && `${items.length - 1}${next ? "+" : ""} more`) : "",
    );
  }

  const [updateSoon, chimeOnce] = [coalesce(0.15, update), coalesce(0.3, chime)];
  on("link", signal, (up) => up && updateSoon());
  on("alert erasure", signal, ({ change }) => {
    if (can("act") && ["raised", "updated", "escalated"].includes(change)) chimeOnce();
    updateSoon();
  });
  return slot;
}

function soundBanner() {
  const slot = h("div", { role: "status" });
  const text = "The browser is blocking alert sounds.";
  watchForBlock((blocked) =>
    refresh(slot, blocked && !isMuted() && notice("warn", text, button("Turn sound on", chime))),
  );
  return slot;
}

export const banners = (signal) =>
  h(
    "div.banners",
    linkBanner(signal),
    readinessBanner(signal),
    alertBanner(signal),
    can("act") && soundBanner(),
  );
