import { h } from "./dom.js";

const COLOURS = ["stage", "floor", "grid", "surface", "text", "muted", "accent", "good", "warn"];
const root = document.documentElement;
const system = matchMedia("(prefers-color-scheme: dark)");

/** The style sheet's colours, for canvases. A new object whenever the theme changes. */
export let palette;

function apply() {
  root.dataset.theme = localStorage.getItem("theme") ?? (system.matches ? "dark" : "light");
  const probe = root.appendChild(h("span"));
  const resolve = (name) => {
    probe.style.color = `var(--${name})`;
    return [name, getComputedStyle(probe).color];
  };
  palette = { ...Object.fromEntries(COLOURS.map(resolve)), font: getComputedStyle(document.body).fontFamily };
  probe.remove();
}

export function toggleTheme() {
  localStorage.setItem("theme", root.dataset.theme === "dark" ? "light" : "dark");
  apply();
}

system.addEventListener("change", apply);
apply();
