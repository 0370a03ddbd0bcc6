import { api, download } from "../../lib/api.js";
import { fill, h } from "../../lib/dom.js";
import { duration, plural } from "../../lib/format.js";
import { ERASED } from "../../lib/names.js";
import { href } from "../../lib/router.js";
import { sensors } from "../../lib/sensors.js";
import { clock, dateAndClock } from "../../lib/time.js";
import { animate } from "../../lib/timing.js";
import { Stage } from "../../scene/stage.js";
import { captions, MOST_TILES, tile, tileGrid } from "../../scene/tiles.js";
import { button, iconButton } from "../../ui/buttons.js";
import { select } from "../../ui/fields.js";
import { badge, emptyState, notice, page, simulatedBadge } from "../../ui/surfaces.js";
import { mark } from "../../ui/verdicts.js";
import { DELETED_COVER, Footage, loadingCover } from "./footage.js";
import { labelAt, outcome, overlapping } from "./history.js";
import { lanes, overview } from "./lanes.js";
import { showDifferences } from "./rescoring.js";
import { Transport } from "./transport.js";

const ZOOMS = [
  [15, "15 s"],
  [30, "30 s"],
  [120, "2 min"],
  [600, "10 min"],
];
const OUTAGE_COVER = {
  tone: "bad",
  symbol: "offline",
  title: "Outage",
  text: "The sensor delivered no frames at this time",
};

function replayTile(sensor, { passes, names }, footage, signal) {
  const [stage, caption] = [new Stage(sensor.name, signal), captions()];
  const own = passes.filter(({ sensor_id }) => sensor_id === sensor.id);

  function draw(time, ready) {
    const present = overlapping(own, time - 0.4, time);
    const passOf = ({ track_id, sighting_id }) =>
      present.findLast((pass) =>
        sighting_id ? pass.sighting_id === sighting_id : pass.track_id === track_id,
      );
    const walkers = footage
      .walkersAt(sensor.id, time)
      .map((walker) => ({ ...walker, label: labelAt(passOf(walker.body), time, names) }));
    let cover = null;
    if (!ready) cover = loadingCover(footage);
    else if (!walkers.length && overlapping(sensor.outages, time, time).length) cover = OUTAGE_COVER;
    else if (!walkers.length && present.some((pass) => !pass.recorded)) cover = DELETED_COVER;
    stage.cover(cover);
    stage.draw(walkers);
    caption.show(cover ? null : walkers.map(({ label }) => label));
  }
  const header = [
    h("h2.clip", sensor.name),
    simulatedBadge(sensors.get(sensor.id)),
    h("span.health", badge("Recorded", "neutral", "replay")),
  ];
  return { draw, element: tile(sensor.name, header, stage, caption.element) };
}

function passEntry(pass, names, transport) {
  const shown = outcome(pass, names);
  const detail = [clock(pass.start), plural(pass.cycles.length, "cycle"), `model ${pass.model_version}`];
  return h(
    "li.row.tight",
    h(
      "button.grow",
      { onclick: () => transport.seek(pass.start) },
      mark(shown),
      h(
        "span.lines.grow",
        h("strong.clip", shown.text),
        h("small.clip", detail.join(" · ")),
        pass.review &&
          h(
            "small.clip",
            `Later ${pass.review}`,
            pass.review === "reassigned" && ` to ${names[pass.identity_id] ?? ERASED}`,
          ),
      ),
    ),
    pass.sighting_id && iconButton("Open the sighting", "right", href(`/sightings/${pass.sighting_id}`)),
  );
}

/** The lanes and the list of passes, which turn a page when the playhead leaves them. */
function nearby(timeline, transport) {
  const zoom = select("zoom", ZOOMS, matchMedia("(width > 760px)").matches ? 30 : 15);
  const [drawn, playhead, list] = [h("div"), h("span.playhead"), h("ol")];
  const strip = h("div.lanes", drawn, playhead);
  let [from, to] = [0, 0];

  function follow() {
    const width = Math.min(zoom.value, Math.max(6, timeline.until - timeline.since));
    if (transport.time < from || transport.time > to || Math.abs(to - from - width) > 0.01) {
      from = Math.max(timeline.since, Math.min(transport.time - width / 6, timeline.until - width));
      to = Math.max(from + width, transport.time);
      fill(drawn, lanes(timeline, from, to));
      const entries = overlapping(timeline.passes, from, to).map((pass) =>
        passEntry(pass, timeline.names, transport),
      );
      fill(
        list,
        entries.length ? entries : h("li", emptyState("walk", "Nobody passed", "Press N for the next pass.")),
      );
    }
    playhead.style.left = `${(100 * (transport.time - from)) / (to - from)}%`;
  }

  function scrub(event) {
    const { left, width } = drawn.getBoundingClientRect();
    const share = (event.clientX - left) / width;
    if (event.buttons === 1 && share >= 0 && share <= 1) transport.seek(from + share * (to - from));
  }
  strip.onpointerdown = strip.onpointermove = scrub;
  zoom.ariaLabel = "Timeline span";
  return { follow, zoom, strip, aside: h("aside.card.feed", h("header", h("h2", "Passes nearby")), list) };
}

export default async function player({ query, signal }) {
  const scope = Object.fromEntries(
    ["session_id", "import_id", "since", "until", "sensor"].map((name) => [name, query.getAll(name)]),
  );
  const timeline = await api.get("/replay/timeline", scope);
  const { since, until } = timeline;
  const left = timeline.sensors.splice(MOST_TILES).length;
  const footage = new Footage(
    left ? { ...scope, sensor: timeline.sensors.map(({ id }) => id) } : scope,
    since,
    until,
  );
  const transport = new Transport(timeline, Number(query.get("at")) || since, signal);
  const tiles = timeline.sensors.map((sensor) => replayTile(sensor, timeline, footage, signal));
  const near = nearby(timeline, transport);

  transport.play(query.has("at"));
  animate(signal, (elapsed) => {
    if (footage.prepare(transport.time)) transport.advance(elapsed);
    const ready = footage.prepare(transport.time);
    tiles.forEach(({ draw }) => draw(transport.time, ready));
    near.follow();
  });

  const heading = {
    title: "Replay",
    back: { label: "Recordings", href: href("/replay") },
    lead: `${dateAndClock(since)} · ${duration(until - since)} · ${plural(timeline.passes.length, "pass", "passes")}`,
    actions: [
      button("Rescore", () => showDifferences(scope), { symbol: "refresh" }),
      button("Export bundle", () => download("/replay/export", scope), { symbol: "download" }),
    ],
  };
  const controls = h(
    "section.card.transport",
    h(
      "div.row",
      transport.buttons,
      transport.readout,
      h("span.row.tight.health", transport.speed, near.zoom),
    ),
    h("div.overview", overview(timeline), transport.slider),
    near.strip,
  );
  const element = page(
    heading,
    left > 0 &&
      notice("info", `${plural(left, "more sensor")} cannot be shown at once. Choose sensors to see them.`),
    h("div.live", h("div.screening", tileGrid(tiles.map((each) => each.element)), controls), near.aside),
  );
  element.classList.add("fitted");
  return element;
}
