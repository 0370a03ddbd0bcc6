import { h, refresh } from "../../lib/dom.js";
import { on } from "../../lib/events.js";
import { plural } from "../../lib/format.js";
import { href, redraw } from "../../lib/router.js";
import { sensors } from "../../lib/sensors.js";
import { clock, now } from "../../lib/time.js";
import { clamp, every } from "../../lib/timing.js";
import { verdict } from "../../lib/verdict.js";
import { captions, MOST_TILES, tile, tileGrid } from "../../scene/tiles.js";
import { iconButton } from "../../ui/buttons.js";
import { badge, page, simulatedBadge } from "../../ui/surfaces.js";
import { statusBadge } from "../../ui/verdicts.js";
import { noSensors } from "../sensors/index.js";
import { Camera, runCameras } from "./camera.js";
import { sightingFeed } from "./feed.js";

function liveTile(sensor, signal) {
  const caption = captions();
  const health = h("span.row.tight.health");
  const onLabels = (labels) => caption.show(labels?.map((label) => ({ ...label, detail: "" })));
  const camera = new Camera(sensor, signal, { labelOf: verdict, onLabels });
  const showHealth = () => {
    const current = sensors.get(sensor.id) ?? sensor;
    const rate =
      current.status === "online" && current.fps > 0 && h("small.number", `${Math.round(current.fps)} fps`);
    refresh(health, rate, statusBadge(current));
  };
  on("sensors", signal, showHealth);
  showHealth();
  const title = h("h2.clip", h("a", { href: href("/live", { sensor: sensor.id }) }, sensor.name));
  return {
    camera,
    element: tile(sensor.name, [title, simulatedBadge(sensor), health], camera.stage, caption.element),
  };
}

function summary(signal) {
  const element = h("span.row");
  const show = () => {
    const down = [...sensors.values()].filter(({ status }) => status !== "online").length;
    const fault =
      down > 0 &&
      h("a", { href: href("/sensors") }, badge(`${plural(down, "sensor")} down`, "bad", "warning"));
    refresh(element, fault, h("time.clock", clock(now())));
  };
  every(1, signal, show);
  show();
  return element;
}

function pager(number, pages) {
  const turn = (step) => href("/live", { page: ((number - 1 + step + pages) % pages) + 1 });
  return [
    iconButton("Previous sensors", "left", turn(-1)),
    h("span.number", `${number} of ${pages}`),
    iconButton("Next sensors", "right", turn(1)),
  ];
}

const toggleWall = () =>
  document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();

export default async function live({ query, signal }) {
  const roster = () => [...sensors.values()].map(({ id, name, simulated }) => id + name + simulated).join();
  const built = roster();
  on("sensors", signal, () => roster() === built || redraw());
  if (!sensors.size) return page({ title: "Live" }, h("div.card", noSensors()));

  const only = sensors.get(query.get("sensor"));
  const pages = only ? 1 : Math.ceil(sensors.size / MOST_TILES);
  const number = clamp(Math.floor(query.get("page")) || 1, 1, pages);
  const shown = only ? [only] : [...sensors.values()].slice((number - 1) * MOST_TILES, number * MOST_TILES);
  const tiles = shown.map((sensor) => liveTile(sensor, signal));
  runCameras(
    tiles.map(({ camera }) => camera),
    signal,
  );

  const actions = [
    summary(signal),
    pages > 1 && pager(number, pages),
    document.fullscreenEnabled && iconButton("Full screen", "expand", toggleWall),
  ];
  const element = page(
    { title: "Live", actions, back: only && { label: "All sensors", href: href("/live") } },
    h("div.live", tileGrid(tiles.map((each) => each.element)), await sightingFeed(only?.id, signal)),
  );
  element.classList.add("fitted");
  return element;
}
