import { fill, h } from "../lib/dom.js";
import { verdictBadge } from "../ui/verdicts.js";

export const MOST_TILES = 16;

export const tile = (name, header, stage, footer) =>
  h("section.card.tile", { "aria-label": name }, h("header", header), stage.element, footer);

export const tileGrid = (tiles) =>
  h("div.tiles", { "data-columns": Math.ceil(Math.sqrt(tiles.length)), "data-count": tiles.length }, tiles);

/** The picture's labels again, as text that a screen reader can reach. Null means that there is no picture. */
export function captions() {
  const element = h("footer");
  let shown = "";
  function show(labels) {
    const key = JSON.stringify(labels);
    if (key === shown) return;
    shown = key;
    fill(
      element,
      labels?.length ? labels.map(verdictBadge) : h("small", labels ? "Nobody in view" : "No picture"),
    );
  }
  return { element, show };
}
