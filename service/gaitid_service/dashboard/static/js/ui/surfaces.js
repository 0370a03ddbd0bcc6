// The containers and small read-only parts from which screens are made.

import { h } from "../lib/dom.js";
import { clamp } from "../lib/timing.js";
import { icon } from "./icons.js";

const TONE_ICONS = { good: "check", info: "info", neutral: "info", warn: "warning", bad: "warning" };

export function page({ title, lead, actions, back }, ...children) {
  const heading = h(
    "div.lines",
    back && h("a.back", { href: back.href }, icon("left"), back.label),
    h("h1", title),
    lead && h("div.row.muted", lead),
  );
  return h("div.page.stack", h("header", heading, h("div.row", actions)), children);
}

export const card = ({ title, actions }, ...children) =>
  h("section.card", h("header", h("h2", title), h("div.row", actions)), h("div.stack", children));

export const badge = (text, tone = "neutral", symbol = null) =>
  h(`span.badge.${tone}`, symbol && icon(symbol), h("span.clip", text));

export const simulatedBadge = (thing) => thing?.simulated && badge("Simulated", "info", "flask");

export const notice = (tone, text, ...actions) =>
  h(`div.notice.${tone}`, icon(TONE_ICONS[tone]), h("div.grow", text), actions);

export const emptyState = (symbol, title, text, action) =>
  h("div.empty", icon(symbol), h("h2", title), h("p", text), action);

export const lines = (main, detail) => h("span.lines", main, detail && h("small", detail));

const terms = (pairs) => pairs.filter((pair) => pair && pair[1] != null && pair[1] !== "");

/** Labelled values, one to a line. Those without a value are left out. */
export const facts = (pairs) =>
  h(
    "dl.facts",
    terms(pairs).map(([term, value]) => [h("dt", term), h("dd", value)]),
  );

export const figures = (pairs) =>
  h(
    "dl.figures",
    terms(pairs).map(([term, value]) => h("div", h("dt", term), h("dd", value))),
  );

/** A bar that always stands beside its number, so screen readers skip it. */
export const meter = (share, tone = "info") =>
  h(
    `span.meter.${tone}`,
    { "aria-hidden": "true" },
    h("span", { style: { width: `${clamp(share, 0, 1) * 100}%` } }),
  );

export const tabs = (items, current) =>
  h(
    "nav.tabs",
    items.map(({ label, href }) => h("a", { href, "aria-current": href === current && "page" }, label)),
  );
