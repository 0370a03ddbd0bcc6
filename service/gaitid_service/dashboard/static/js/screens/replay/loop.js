import { h } from "../../lib/dom.js";
import { animate } from "../../lib/timing.js";
import { standing } from "../../lib/verdict.js";
import { Stage } from "../../scene/stage.js";
import { tile } from "../../scene/tiles.js";
import { iconButton, relabel } from "../../ui/buttons.js";
import { badge } from "../../ui/surfaces.js";
import { DELETED_COVER, Footage, loadingCover } from "./footage.js";

const LONGEST_SECONDS = 19;

/** One sighting's skeleton, over and over. */
export function loopedPass(sighting, signal) {
  const stage = new Stage(sighting.sensor, signal);
  const length = Math.max(0.1, Math.min(LONGEST_SECONDS, sighting.end - sighting.start));
  const footage = new Footage({ session_id: sighting.session_id }, sighting.start, sighting.start + length);
  const label = standing(sighting);
  let offset = length / 2;
  let playing;

  const toggle = iconButton("Pause", "pause", () => play(!playing));
  function play(wanted) {
    playing = wanted;
    relabel(toggle, playing ? "Pause" : "Play", playing ? "pause" : "play");
  }
  play(!matchMedia("(prefers-reduced-motion: reduce)").matches);

  function draw(elapsed) {
    const time = sighting.start + offset;
    const ready = footage.prepare(time);
    stage.cover(ready ? null : loadingCover(footage));
    if (ready && playing) offset = (offset + elapsed) % length;
    const walkers = footage
      .walkersAt(sighting.sensor_id, time)
      .filter(({ body }) => body.sighting_id === sighting.id);
    stage.draw(walkers.map((walker) => ({ ...walker, label })));
  }
  if (sighting.recorded) animate(signal, draw);
  else stage.cover(DELETED_COVER);

  const header = [
    h("h2.clip", sighting.sensor),
    badge("Recorded", "neutral", "replay"),
    h("span.health", sighting.recorded && toggle),
  ];
  return h("div.looped", tile("This pass", header, stage));
}
